package ledger

import (
	"log/slog"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/reprise-live/reprise/handles"
	"github.com/reprise-live/reprise/live"
	"github.com/reprise-live/reprise/live/diff"
	"github.com/reprise-live/reprise/live/link"
)

const songPath = "/songs/Night.als"

func solo(track string, tag live.Tag) live.Hold {
	return live.Hold{Fact: live.FactOf(idOf(first, track), live.FactSolo), Held: live.ValueOf(true), Back: live.ValueOf(false), TrackName: track, Tag: tag}
}

// matching is an operation whose lease soloed Reverb, and was to delete the track that it made.
func matching(state live.LeaseState) *handles.Operation {
	o := applied("op_match", first, live.CreateAudioTrack("copy", "temp"))
	o.Name, o.Handle, o.Set = "match", "comparison_1", handles.SetRef{Epoch: first, Tag: "set", Path: songPath}
	write := &o.Writes[0]
	write.Request.Leases = []live.Lease{{ID: "lease_1", After: []live.Step{live.DeleteTrack("copy")}}}
	for _, fact := range diff.MadeFacts {
		value, _ := setOf(first, "Other").Tracks[0].Value(fact)
		write.Request.Read, write.Receipt.Values = append(write.Request.Read, live.FactOf("copy", fact)), append(write.Receipt.Values, live.ValueOf(value))
	}
	state.ID = "lease_1"
	o.Leases = []handles.Lease{{LeaseState: state, TakenAt: o.StartedAt}}
	return o
}

func lost() *handles.Operation {
	return matching(live.LeaseState{Phase: live.Lost, Holds: []live.Hold{solo("Reverb", "r")}})
}

func cleanlyEnded() *handles.Operation {
	ended := live.UnixTime(noon.Add(2 * time.Minute).Unix())
	return matching(live.LeaseState{Phase: live.Ended, EndedAt: ended, PutBack: []live.Hold{solo("Reverb", "r")}})
}

// savedUnderLease is the Set as it was saved while the lease held, and opened again.
func savedUnderLease() *live.Set {
	set := setOf(second, "Other#temp", "Reverb#r")
	set.At, set.Song = noon.Add(time.Hour), live.Song{Path: songPath, Tag: "set", Marks: "lease_1/r/solo"}
	set.Tracks[1].Kind, set.Tracks[1].Solo = live.ReturnTrack, true
	return set
}

func searched(o *handles.Operation, open *live.Set, savedAt time.Time) *search {
	s := &search{loan: new(loanOf(o, &o.Leases[0])), set: o.Set, open: open, file: &handles.SetFile{ModTime: savedAt}}
	s.run()
	return s
}

func words(left []Leftover) (texts []string) {
	for _, each := range left {
		texts = append(texts, each.String())
	}
	return texts
}

func TestAFileSavedUnderALeaseShowsItsLeftoversHoweverTheLeaseEnded(t *testing.T) {
	for _, o := range []*handles.Operation{lost(), cleanlyEnded()} {
		s := searched(o, savedUnderLease(), noon.Add(90*time.Second))
		require.Equal(t, []string{`the temporary track "Other" is still there`, `"Reverb" is still soloed`}, words(s.found))
		assert.Equal(t, string(idOf(second, "Reverb")), s.found[1].Of)
		assert.False(t, s.settle())
	}
}

func TestWhatTheProducerHasSetOrEditedIsNoLeftover(t *testing.T) {
	open := savedUnderLease()
	open.Song.Marks, open.Tracks[0].Name = "", "Mine"
	assert.Empty(t, searched(lost(), open, noon).found)
}

func TestALikenessIsReportedButNeverProved(t *testing.T) {
	recovered := setOf(second, "Reverb")
	recovered.Song.Path, recovered.Tracks[0].Solo = songPath, true
	s := searched(lost(), recovered, noon)
	assert.Equal(t, []string{`"Reverb" may still be soloed`}, words(s.found))

	s.found, s.loan.Dismissed = nil, true
	s.run()
	assert.Empty(t, s.found)
}

func TestWithLiveClosedOnlyWhatMayHaveOutlivedItsLeaseIsReported(t *testing.T) {
	assert.Len(t, searched(lost(), nil, time.Time{}).found, 2)
	assert.Empty(t, searched(cleanlyEnded(), nil, noon).found)
	assert.Len(t, searched(cleanlyEnded(), nil, noon.Add(90*time.Second)).found, 2)
}

func TestAFileThatCanBeReadKeepsALoanOnlyIfItHoldsSomeOfIt(t *testing.T) {
	during, after := noon.Add(90*time.Second), noon.Add(time.Hour)
	marked := setOf(second)
	marked.Song.Marks = "lease_1/r/solo"
	for name, c := range map[string]struct {
		saved *live.Set
		at    time.Time
		keeps bool
	}{
		"a mark":                             {marked, during, true},
		"a temporary track":                  {setOf(second, "Other#temp"), during, true},
		"a track that the producer has kept": {setOf(second, "Mine#temp"), after, false},
		"neither":                            {setOf(second, "Reverb#r"), during, false},
	} {
		s := searched(cleanlyEnded(), nil, c.at)
		s.file.Current, s.file.Set, s.file.WrittenAt = true, c.saved, c.at
		assert.Equal(t, c.keeps, s.inFile(), name)
	}
}

func TestALoanStaysOpenUntilTheFileIsFreeOfItToo(t *testing.T) {
	cleared := savedUnderLease()
	cleared.Tracks, cleared.Song.Marks = nil, ""
	s := searched(lost(), cleared, noon.Add(90*time.Second))
	assert.False(t, s.settle(), "opening the file again would bring it back")
	s.file.ModTime = cleared.At.Add(time.Second)
	assert.True(t, s.settle())

	assert.True(t, searched(lost(), cleared, noon).settle(), "the file is older than the lease")
	assert.False(t, searched(lost(), setOf(third), noon).settle(), "another Set says nothing")
}

func TestLeftoversNeedNoOperationInTheJournal(t *testing.T) {
	store, err := handles.Open(t.TempDir(), func(string, string) {})
	require.NoError(t, err)
	defer store.Close()
	o := lost()
	require.NoError(t, store.Update(func(tx *handles.Tx) error { return NoteLease(tx, o, &o.Leases[0]) }))
	left, err := Ledger{store, observerOf(t, store)}.Leftovers(savedUnderLease())
	require.NoError(t, err)
	assert.Len(t, left.Of(o.ID), 2)
	assert.Len(t, left.Of(o.Handle), 2)
	assert.Empty(t, left.Of("op_other"))
}

func TestAJournalWithoutLoansGivesThemOnceAndRemembersWhatWasCleared(t *testing.T) {
	store, err := handles.Open(t.TempDir(), func(string, string) {})
	require.NoError(t, err)
	defer store.Close()
	book := Ledger{store, observerOf(t, store)}
	clearing := &handles.Operation{ID: "op_clear", Name: "clear_leftovers", Handle: "op_match", Outcome: live.Applied}
	for _, each := range []struct {
		journal []*handles.Operation
		want    int
	}{{[]*handles.Operation{lost()}, 2}, {[]*handles.Operation{clearing}, 0}} {
		require.NoError(t, store.Update(func(tx *handles.Tx) error {
			require.NoError(t, tx.Drop(loans.Kind, "lease_1"))
			require.NoError(t, tx.PutOperation(each.journal[0]))
			require.NoError(t, deriveLoans(tx))
			return deriveLoans(tx)
		}))
		left, err := book.Leftovers(nil)
		require.NoError(t, err)
		assert.Len(t, left.Leftovers, each.want)
	}
}

func observerOf(t *testing.T, store *handles.Store) *handles.Observer {
	log := slog.New(slog.DiscardHandler)
	lives := link.Open(link.Config{Home: t.TempDir(), Log: log, Chose: func(link.Choice) {}, Changed: func() {}})
	t.Cleanup(lives.Close)
	observer, err := handles.NewObserver(store, lives, log)
	require.NoError(t, err)
	return observer
}
