package recovery

import (
	"fmt"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/reprise-live/reprise/handles/ledger"
	"github.com/reprise-live/reprise/live"
	"github.com/reprise-live/reprise/live/diff"
	"github.com/reprise-live/reprise/live/fault"
	"github.com/reprise-live/reprise/live/link"
)

// runs stands for a store in which a clip with n notes has the first n of one endless run.
type runs struct{}

func (runs) Notes(clip *live.Clip) (notes []live.Note, _ error) {
	for i := range clip.NoteCount {
		notes = append(notes, live.Note{Pitch: 60, Start: live.Beats(i), Duration: 1, Velocity: 100, Probability: 1})
	}
	return notes, nil
}

func (runs) Parameters(*live.Device) ([]live.Parameter, error) { return nil, nil }

func clipOf(name string, slot, notes int) live.Clip {
	digest := live.Digest(fmt.Sprint("notes", notes))
	return live.Clip{
		ID: live.ClipID(name), Name: name, MIDI: true, Slot: &slot, NoteCount: notes, NotesKey: digest, NotesDigest: digest, Digest: digest,
		Timing: live.Timing{Looping: true, LoopEnd: 4, EndMarker: 4, Numerator: 4, Denominator: 4},
	}
}

// opened returns the saved Set in some epoch, after edits to its one track.
func opened(epoch string, edits ...func(*live.Set, *live.Track)) *live.Set {
	set := &live.Set{Epoch: live.Epoch(epoch), Song: live.Song{Path: "song.als", Tempo: 120, Scenes: 4}, Tracks: []live.Track{{
		ID: live.TrackID("track_" + epoch + "_1"), Kind: live.MIDITrack, Name: "Bass", Saved: live.Bound{Line: "l", Identity: "bass"},
		Clips: []live.Clip{clipOf("Verse", 0, 4)}, Content: &live.Content{Unedited: true},
	}}}
	for _, edit := range append([]func(*live.Set, *live.Track){fader(0.85)}, edits...) {
		edit(set, &set.Tracks[0])
	}
	for i := range set.Tracks[0].Clips {
		set.Tracks[0].Clips[i].ID += live.ClipID(epoch)
	}
	return set
}

type edit = func(*live.Set, *live.Track)

func fader(at float64) edit {
	return func(_ *live.Set, t *live.Track) {
		t.Content.Mixer.Volume = live.Level{Value: at, Display: fmt.Sprint(at), Enabled: true}
	}
}

func with(clip live.Clip) edit {
	return func(_ *live.Set, t *live.Track) {
		t.Clips = append(slices.DeleteFunc(t.Clips, func(c live.Clip) bool { return *c.Slot == *clip.Slot }), clip)
	}
}

func unbound(_ *live.Set, t *live.Track) { t.Saved = live.Bound{} }

func crash(was, reopened, now *live.Set) *Source {
	return &Source{Was: was, Reopened: reopened, Now: now, Contents: runs{}, Ending: link.Crashed, Path: "song.als", Begun: map[string]bool{}}
}

func ways(s *Source) (found []string) {
	items, _ := s.Items()
	for _, item := range items {
		found = append(found, fmt.Sprint(item.Name(), " ", item.Way, " ", item.Reason))
	}
	return found
}

func TestWhatTheProducerHasDoneSinceDecidesHowWorkComesBack(t *testing.T) {
	hook := with(clipOf("Hook", 2, 9))
	for name, c := range map[string]struct {
		lost, since edit
		want        []string
	}{
		"an empty slot":          {hook, fader(0.85), []string{"Hook in_place "}},
		"a taken slot":           {hook, with(clipOf("Other", 2, 3)), []string{"Hook beside "}},
		"a frozen track":         {hook, func(_ *live.Set, t *live.Track) { t.Frozen = true }, []string{"Hook beside "}},
		"a deleted track":        {hook, func(_ *live.Set, t *live.Track) { t.Name, t.Kind, t.Saved = "Voice", live.AudioTrack, live.Bound{} }, []string{"Hook beside "}},
		"a track that is likely": {hook, unbound, []string{"Hook beside "}},
		"a clip that is back":    {hook, hook, nil},
		"notes of a saved clip":  {with(clipOf("Verse", 0, 5)), fader(0.85), []string{"Verse beside "}},
		"an untouched fader":     {fader(0.7), fader(0.85), []string{"volume value "}},
		"a moved fader":          {fader(0.7), fader(0.5), []string{"volume by_hand changed_since"}},
		"an unproved fader":      {fader(0.7), unbound, []string{"volume by_hand target_unproved"}},
		"a fader that is back":   {fader(0.7), fader(0.7), nil},
		"a solo":                 {func(_ *live.Set, t *live.Track) { t.Solo = true }, fader(0.85), nil},
		"a metre":                {func(s *live.Set, _ *live.Track) { s.Song.Numerator = 3 }, fader(0.85), []string{"metre by_hand not_writable"}},
	} {
		assert.Equal(t, c.want, ways(crash(opened("a", c.lost), opened("b"), opened("b", c.since))), name)
	}
}

func TestALostTrackIsBackOnlyIfItsLookalikeHoldsItsWork(t *testing.T) {
	idea := func(name string, clips ...live.Clip) edit {
		return func(s *live.Set, _ *live.Track) {
			synth := live.Device{Name: "Drift", ClassName: "Drift", Type: live.Instrument}
			s.Tracks = append(s.Tracks, live.Track{
				ID: live.TrackID("track_" + s.Epoch + "_2"), Kind: live.MIDITrack, Name: name, Index: 1, Clips: clips, Content: &live.Content{Devices: []live.Device{synth}},
			})
		}
	}
	for name, c := range map[string]struct {
		since edit
		want  []string
	}{
		"another idea":          {idea("Other", clipOf("Riff", 1, 2)), []string{"Idea new_track "}},
		"its name on less":      {idea("Idea", clipOf("Hook", 2, 3)), []string{"Idea new_track "}},
		"itself":                {idea("Idea", clipOf("Hook", 2, 9)), nil},
		"itself, a note longer": {idea("Idea", clipOf("Hook", 2, 10)), nil},
	} {
		assert.Equal(t, c.want, ways(crash(opened("a", idea("Idea", clipOf("Hook", 2, 9))), opened("b"), opened("b", c.since))), name)
	}
}

func TestWhatWasSavedIsNotLostWhenALaterSaveChangesIt(t *testing.T) {
	source := crash(opened("a", with(clipOf("Hook", 2, 9))), opened("b", fader(0.5)), opened("b", fader(0.5)))
	source.Saved, source.Late = opened("a"), true
	assert.Equal(t, []string{"Hook in_place "}, ways(source))
}

func TestAnItemKeepsItsIDThroughReopenings(t *testing.T) {
	was := opened("a", with(clipOf("Hook", 2, 9)), fader(0.7))
	ids := func(now *live.Set) (found []string) {
		items, _ := crash(was, opened("b"), now).Items()
		for _, item := range items {
			found = append(found, item.ID)
		}
		return found
	}
	assert.Len(t, ids(nil), 2)
	assert.Equal(t, ids(nil), ids(opened("c", with(clipOf("Other", 2, 3)))))
}

func planned(t *testing.T, s *Source) (notes, clips, tracks int) {
	items, _ := s.Items()
	b, err := writesFor(s.Now, items)
	require.NoError(t, err)
	for _, write := range b.writes {
		carried := 0
		for _, step := range write.Steps {
			carried += len(step.Notes)
			clips += map[bool]int{true: 1}[step.Verb == live.VerbMakeClip]
			tracks += map[bool]int{true: 1}[step.MakesTrack()]
		}
		assert.LessOrEqual(t, carried, live.NotesPerWrite)
		notes += carried
	}
	return notes, clips, tracks
}

func TestAHalfFilledClipGetsOnlyTheRestAndOnlyIfARecoveryBeganIt(t *testing.T) {
	source := crash(opened("a", with(clipOf("Hook", 2, 1000))), opened("b"), opened("b", with(clipOf("Hook", 2, 232))))
	notes, clips, tracks := planned(t, source)
	assert.Equal(t, []int{1000, 1, 1}, []int{notes, clips, tracks}, "the producer's own clip is left alone")
	items, _ := source.Items()
	source.Begun[items[0].ID] = true
	notes, clips, tracks = planned(t, source)
	assert.Equal(t, []int{768, 0, 0}, []int{notes, clips, tracks})
}

func TestATrackThatRecoveryMadeIsFoundAgain(t *testing.T) {
	was := opened("a", with(clipOf("Verse", 0, 5)))
	source := crash(was, opened("b"), opened("c"))
	source.Now.Tracks = append(source.Now.Tracks, live.Track{ID: "made", Kind: live.MIDITrack, Index: 1, Tag: source.tag(&was.Tracks[0]), Content: &live.Content{}})
	notes, clips, tracks := planned(t, source)
	assert.Equal(t, []int{5, 1, 0}, []int{notes, clips, tracks})
	source.Now.Tracks[1].Clips = []live.Clip{clipOf("Verse", 0, 5)}
	assert.Empty(t, ways(source))
}

func TestTheProducersClipOnARecoveredTrackIsNotTheLostOne(t *testing.T) {
	was := opened("a", with(clipOf("Verse", 0, 5)))
	source := crash(was, opened("b"), opened("c"))
	add := func(tag live.Tag, clip live.Clip) {
		source.Now.Tracks = append(source.Now.Tracks, live.Track{ID: live.TrackID(tag), Kind: live.MIDITrack, Tag: tag, Clips: []live.Clip{clip}, Content: &live.Content{}})
	}
	add(source.tag(&was.Tracks[0]), clipOf("Mine", 0, 2))
	notes, clips, tracks := planned(t, source)
	assert.Equal(t, []int{5, 1, 1}, []int{notes, clips, tracks})
	items, _ := source.Items()
	add(items[0].tag, clipOf("Edited since", 0, 7))
	source.Made = map[string]bool{items[0].ID: true}
	assert.Empty(t, ways(source))
}

func TestLostScenesGoBackBetweenTheirNeighbours(t *testing.T) {
	source := &Source{Was: opened("a"), rows: []int{0, -1, -1, 1, -1}}
	steps, rows := source.withLostScenes()
	assert.Equal(t, []live.Step{live.InsertScene(1, ""), live.InsertScene(2, ""), live.InsertScene(4, "")}, steps)
	assert.Equal(t, []int{0, 1, 2, 3, 4}, rows)
}

func offerOf(s *Source) *Offer {
	items, _ := s.Items()
	return &Offer{Open: s.Now, Items: items}
}

func TestOnlyACrashLetsEverythingBeTakenUnnamed(t *testing.T) {
	source := crash(opened("a", fader(0.7)), opened("b"), opened("b"))
	picked, _, err := offerOf(source).pick(nil, false)
	require.NoError(t, err)
	assert.Len(t, picked, 1)
	source.Ending = link.Closed
	_, _, err = offerOf(source).pick(nil, false)
	assert.True(t, fault.Is(err, fault.InvalidArgument), err)
	assert.Empty(t, offerOf(source).Undecided())
}

func TestReturningRefusesAValueThatChangedAfterItWasListedAndKeepsTheRest(t *testing.T) {
	since := func(edits ...edit) *Offer {
		now := opened("a", append(edits, func(s *live.Set, _ *live.Track) { s.Song.Tempo = 99 })...)
		return offerOf(&Source{Was: opened("a"), Reopened: now, Now: now, Contents: runs{}})
	}
	listed := since(fader(0.7)).Items
	picked, refused, err := since(fader(0.5)).pick([]string{listed[0].ID, listed[1].ID, "item_nonsense"}, false)
	require.NoError(t, err)
	require.Len(t, picked, 1)
	require.Len(t, refused, 2)
	assert.Equal(t, []any{"tempo", ChangedSince, NoSuchItem}, []any{picked[0].Name(), refused[0].Reason, refused[1].Reason})
	assert.Contains(t, refused[0].Message.Full, `volume of "Bass"`)
}

func TestLostWorkIsNoOutsideEditButWhatWasDoneSinceIs(t *testing.T) {
	was := opened("a", with(clipOf("Hook", 2, 9)), fader(0.7))
	source := crash(was, opened("b"), opened("b", fader(0.5)))
	var entries []ledger.Entry
	for _, c := range source.compare(source.Now).changes {
		entries = append(entries, ledger.Entry{Change: c})
	}
	outside := offerOf(source).WithoutLosses(entries)
	require.Len(t, entries, 2)
	require.Len(t, outside, 1)
	assert.Equal(t, diff.Volume, outside[0].Field)
}

func TestWorkThatTwoCrashesTookIsOfferedOnce(t *testing.T) {
	hook := with(clipOf("Hook", 2, 9))
	now := opened("c")
	kept, repeats := withoutRepeats(slices.Concat(offerOf(crash(opened("b", hook), now, now)).Items, offerOf(crash(opened("a", hook), opened("b"), now)).Items))
	require.Len(t, kept, 1)
	assert.Len(t, repeats[kept[0]], 1)
}

func TestAnEditBeforeTheFirstSightIsNeitherLostNorOverwritten(t *testing.T) {
	quick := opened("b", fader(0.5), with(clipOf("Verse", 0, 7)))
	source := crash(opened("a", fader(0.7)), quick, quick)
	source.File = opened("saved")
	assert.Equal(t, []string{"volume by_hand changed_since"}, ways(source))
}

func TestAValueThatTheFileDoesNotShowComesBackOnlyOverTheOneFromBeforeTheSave(t *testing.T) {
	for want, reopened := range map[string]*live.Set{"volume value ": opened("b"), "volume by_hand changed_since": opened("b", fader(0.5))} {
		source := crash(opened("a", fader(0.7)), reopened, reopened)
		source.Before, source.Saved = opened("a"), opened("a", fader(0.7))
		assert.Equal(t, []string{want}, ways(source))
	}
}

func TestOfTwoLostClipsOfOneSlotTheLaterGetsIt(t *testing.T) {
	now := opened("c")
	later, earlier := crash(opened("b", with(clipOf("New", 2, 3))), now, now), crash(opened("a", with(clipOf("Hook", 2, 9))), opened("b"), now)
	kept, _ := withoutRepeats(slices.Concat(offerOf(later).Items, offerOf(earlier).Items))
	require.Len(t, kept, 2)
	assert.Equal(t, []Way{InPlace, Beside}, []Way{kept[0].Way, kept[1].Way})
}

func TestAHalfFilledClipThatIsLostAgainIsOfferedOnlyWhole(t *testing.T) {
	now := opened("c")
	later, earlier := crash(opened("b", with(clipOf("Hook", 2, 232))), now, now), crash(opened("a", with(clipOf("Hook", 2, 1000))), opened("b"), now)
	whole := offerOf(earlier).Items
	earlier.Begun[whole[0].ID] = true
	kept, _ := withoutRepeats(slices.Concat(offerOf(later).Items, whole))
	assert.Equal(t, whole, kept)
	assert.Equal(t, InPlace, kept[0].Way)
}

func TestAnEditThatWasSavedBeforeItWasSeenIsNoLoss(t *testing.T) {
	source := crash(opened("a", with(clipOf("Hook", 2, 9))), opened("b", fader(0.5)), opened("b", fader(0.5)))
	source.Before, source.File = opened("a"), opened("saved", fader(0.5))
	assert.Equal(t, []string{"Hook in_place "}, ways(source))
}
