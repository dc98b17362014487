package scenario

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/reprise-live/reprise/bridge/api"
)

// reopenSet gives the simulator a command that starts a new epoch, and waits until the daemon reads that one.
func (r *rig) reopenSet(command string) {
	r.t.Helper()
	before := r.part("Drums").TrackID
	r.live.Command(command)
	r.until("the new epoch", func() bool {
		listed := call(r, api.ListTracks, api.None{})
		return listed.Live == api.Connected && epochIn(listed.Tracks[0].TrackID) != epochIn(before)
	})
}

func epochIn(id api.TrackID) string { return strings.Split(string(id), "_")[1] }

// crashLiveInto kills Live, and starts another on a saved Set.
func (r *rig) crashLiveInto(file string) {
	r.t.Helper()
	r.live.Kill()
	r.startLive(file)
	r.connected()
}

// boundTo asserts that a comparison is attached to the first clips of these tracks, in the order of its letters.
func (r *rig) boundTo(id string, names ...string) *api.Comparison {
	r.t.Helper()
	c := r.compared(id)
	require.Equal(r.t, "attached", c.Status, c.Reason)
	sides := append([]api.Side{c.Original}, c.Alternatives...)
	require.Len(r.t, sides, len(names))
	for i, side := range sides {
		part := r.part(names[i])
		assert.Equal(r.t, &part.TrackID, side.TrackID, side.Letter)
		assert.Equal(r.t, &part.ClipID, side.ClipID, side.Letter)
	}
	return c
}

// unbound asserts a status in which the comparison cannot be switched.
func (r *rig) unbound(id, status string) *api.Comparison {
	r.t.Helper()
	c := r.compared(id)
	require.Equal(r.t, status, c.Status, c.Reason)
	refused(r, api.CodeNotEligible, api.SelectInstrumentComparison, choosing(id, "B"))
	refused(r, api.CodeNotEligible, api.Press, api.PressInput{ComparisonID: id, Choice: "B"})
	return c
}

func bestLikeness(t *testing.T, side api.Side) string {
	t.Helper()
	assert.Nil(t, side.TrackID, "a likeness binds nothing")
	require.NotEmpty(t, side.LikelyTracks)
	return side.LikelyTracks[0].Name + ": " + strings.Join(side.LikelyTracks[0].Evidence, ", ")
}

// underQuirks runs a test once for each group of quirks, on a comparison of Bass with Other.
func underQuirks(t *testing.T, groups []string, test func(t *testing.T, r *rig, id string)) {
	t.Parallel()
	for _, quirks := range groups {
		t.Run(quirks, func(t *testing.T) {
			r := start(t, strings.Fields(quirks)...)
			test(t, r, r.pair().ComparisonID)
		})
	}
}

func TestASavedComparisonComesBackByItself(t *testing.T) {
	underQuirks(t, []string{"", "live-11 copy-drops-data copy-renumbers-notes", "slow-open listeners-silent"}, func(t *testing.T, r *rig, id string) {
		song := r.path("song.json")
		assert.Contains(t, r.compared(id).SaveNotice, "never been saved")
		r.live.ByHand("song.create_midi_track(0).mute = True; track('Other').name = 'Keeper'")
		r.live.Command("save " + song)
		assert.Empty(t, r.compared(id).SaveNotice)
		for _, command := range []string{"reload", "open " + song} {
			r.reopenSet(command)
			r.boundTo(id, "Bass", "Keeper")
		}
		r.pressSide(id, "B")
		assert.Contains(t, r.compared(id).SaveNotice, "older")
		r.pressSide(id, "A")
		r.pressSide(id, "B")

		r.live.Kill()
		r.until("offline", func() bool { return r.compared(id).Status == "offline" })
		r.restartDaemon()
		last := r.compared(id)
		assert.Equal(t, []any{"offline", "Keeper", new("B")}, []any{last.Status, last.Alternatives[0].Name, last.Selected})
		assert.NotNil(t, last.ObservedAt)
		refused(r, api.CodeLiveOffline, api.SelectInstrumentComparison, choosing(id, "A"))

		r.startLive(song)
		r.connected()
		assert.Equal(t, new("A"), r.boundTo(id, "Bass", "Keeper").Selected, "the press was not saved")
		do(r, api.SelectInstrumentComparison, choosing(id, "B"))
		assert.Equal(t, []string{"Keeper"}, r.unmuted())
	})
}

func TestAnUnsavedSetIsNotProvedAfterAReload(t *testing.T) {
	r := start(t)
	id := r.pair().ComparisonID
	r.reopenSet("reload")
	c := r.unbound(id, "detached")
	assert.Equal(t, "Other: same tag, same name, same notes, same devices", bestLikeness(t, c.Alternatives[0]))
	assert.Contains(t, fmt.Sprint(plan(r, api.PrepareInstrumentComparison, r.copyOfBass()).Warnings), id)

	in := r.adopting(id, "Bass", "Other")
	carried := do(r, api.AdoptInstrumentComparison, in).Comparison
	r.boundTo(carried.ComparisonID, "Bass", "Other")
	old := r.compared(id)
	assert.Equal(t, []string{"finished", carried.ComparisonID, id}, []string{old.Status, old.ReplacedBy, carried.Replaces})
	assert.True(t, call(r, api.AdoptInstrumentComparison, in).AlreadyPresent)
}

func TestWorkThatWasNotSavedIsDetachedAndCanBeFinishedWithoutWriting(t *testing.T) {
	r := start(t)
	song := r.path("song.json")
	// The Set has a tag from earlier work, which proves nothing of this.
	do(r, api.PrepareInstrumentComparison, api.PrepareComparisonInput{Part: r.part("Chords"), Name: "Keys"})
	r.live.Command("save " + song)
	out := do(r, api.PrepareInstrumentComparison, r.copyOfBass())
	id := out.Comparison.ComparisonID
	assert.Contains(t, out.Comparison.SaveNotice, "older")
	r.crashLiveInto(song)

	assert.Equal(t, "Bass: same name, same notes, same devices", bestLikeness(t, r.unbound(id, "detached").Original))
	assert.Equal(t, api.Changed, r.settled(out.Operation.OperationID).Readback)
	before := r.touches()
	ended := do(r, api.SelectInstrumentComparison, api.SelectComparisonInput{ComparisonID: id, Choice: "restore", Finish: true})
	assert.Equal(t, "finished", ended.Comparison.Status)
	assert.Nil(t, ended.Comparison.Winner)
	assert.Equal(t, before, r.touches())
}

func TestAComparisonCanBeFinishedWithLiveClosed(t *testing.T) {
	r := start(t)
	id := r.pair().ComparisonID
	r.live.Kill()
	r.until("offline", func() bool { return r.compared(id).Status == "offline" })
	ended := do(r, api.SelectInstrumentComparison, api.SelectComparisonInput{ComparisonID: id, Choice: "B", Finish: true}).Comparison
	assert.Equal(t, []any{"finished", new("B"), new("A")}, []any{ended.Status, ended.Winner, ended.Selected})
}

func TestADeletedSideIsMissingUntilUndoBringsItBack(t *testing.T) {
	groups := []string{"", "unique-pointers dead-objects-differ", "dead-pointer-readable", "undo-loses-data"}
	underQuirks(t, groups, func(t *testing.T, r *rig, id string) {
		do(r, api.SelectInstrumentComparison, choosing(id, "B"))
		r.live.ByHand("song.begin_undo_step(); song.delete_track(index('Other')); song.end_undo_step()")
		c := r.compared(id)
		assert.Equal(t, "attached", c.Status)
		assert.True(t, c.Alternatives[0].Missing)
		assert.Contains(t, fmt.Sprint(c.ReadinessErrors), "missing")
		refused(r, api.CodeNotEligible, api.SelectInstrumentComparison, choosing(id, "B"))
		stale := plan(r, api.SelectInstrumentComparison, choosing(id, "A"))

		r.live.ByHand("song.undo()")
		if len(r.quirks) > 0 && r.quirks[0] == "undo-loses-data" {
			assert.Equal(t, "Other: same name, same notes, same devices", bestLikeness(t, r.compared(id).Alternatives[0]))
			id = do(r, api.AdoptInstrumentComparison, r.adopting(id, "Bass", "Other")).Comparison.ComparisonID
		} else {
			stale.refused(api.CodeGuardFailed)
		}
		r.boundTo(id, "Bass", "Other")
		do(r, api.SelectInstrumentComparison, choosing(id, "A"))
		assert.Equal(t, []string{"Bass"}, r.unmuted())
	})
}

func TestSaveAsTakesTheHandleAlongEvenWithNoDaemon(t *testing.T) {
	underQuirks(t, []string{"", "timer-dead listeners-silent"}, func(t *testing.T, r *rig, id string) {
		first, second := r.path("first.json"), r.path("second.json")
		r.killDaemon()
		r.live.Command("save " + first)
		r.live.Command("save " + second)
		r.live.Command("open " + second)
		r.startDaemon()
		r.connected()
		assert.Equal(t, second, r.boundTo(id, "Bass", "Other").SetPath)
		r.reopenSet("open " + first)
		r.unbound(id, "detached")
		r.reopenSet("open " + second)
		r.boundTo(id, "Bass", "Other")
	})
}

func TestACopyOfTheFileIsDetachedUntilAdoptedWithAllItsAlternatives(t *testing.T) {
	r := start(t)
	r.live.ByHand(byHandCopy + "; song.duplicate_track(index('Mine')); song.tracks[index('Mine') + 1].name = 'Third'")
	id := do(r, api.AdoptInstrumentComparison, r.adopting("", "Bass", "Mine", "Third")).Comparison.ComparisonID
	song, moved := r.path("song.json"), r.path("moved.json")
	r.live.Command("save " + song)
	text, err := os.ReadFile(song)
	require.NoError(t, err)
	require.NoError(t, os.WriteFile(moved, text, 0o600))
	r.reopenSet("open " + moved)
	assert.Contains(t, r.unbound(id, "detached").Reason, "copy")

	carried := do(r, api.AdoptInstrumentComparison, r.adopting(id, "Bass", "Third")).Comparison.ComparisonID
	assert.Equal(t, moved, r.boundTo(carried, "Bass", "Mine", "Third").SetPath)
	r.live.Command("save " + moved)
	r.reopenSet("open " + moved)
	r.boundTo(carried, "Bass", "Mine", "Third")
}

func TestAnotherSetWithTheSameNamesIsNeverBound(t *testing.T) {
	r := start(t)
	song, other := r.path("song.json"), r.path("other.json")
	r.live.ByHand(byHandCopy + "; track('Mine').name = 'Other'")
	r.live.Command("save " + other)
	r.live.Command("save " + song)
	id := do(r, api.AdoptInstrumentComparison, r.adopting("", "Bass", "Other")).Comparison.ComparisonID
	r.live.Command("save " + song)
	before := r.touches()
	r.reopenSet("open " + other)
	assert.Equal(t, "Other: same name, same notes, same devices", bestLikeness(t, r.unbound(id, "other_set").Alternatives[0]))
	refused(r, api.CodeNotEligible, api.AdoptInstrumentComparison, r.adopting(id, "Bass", "Other"))
	r.reopenSet("open " + song)
	r.boundTo(id, "Bass", "Other")
	assert.Equal(t, before, r.touches())
}

func TestAHandMadeDuplicateIsAmbiguousOnlyOnceIdsAreGone(t *testing.T) {
	underQuirks(t, []string{"", "copy-drops-data"}, func(t *testing.T, r *rig, id string) {
		song := r.path("song.json")
		r.live.ByHand("song.duplicate_track(index('Other')); song.tracks[index('Other') + 1].name = 'Twin'")
		r.boundTo(id, "Bass", "Other")
		r.live.Command("save " + song)
		r.reopenSet("open " + song)
		if len(r.quirks) > 0 {
			r.boundTo(id, "Bass", "Other")
			return
		}
		side := r.unbound(id, "ambiguous").Alternatives[0]
		assert.Equal(t, "Other: same tag, same name, same notes, same devices", bestLikeness(t, side))
		assert.Equal(t, "Twin", side.LikelyTracks[1].Name)
		refused(r, api.CodeNotEligible, api.PrepareInstrumentComparison, api.PrepareComparisonInput{Part: r.part("Other"), Name: "More"})

		id = do(r, api.AdoptInstrumentComparison, r.adopting(id, "Bass", "Twin")).Comparison.ComparisonID
		r.live.Command("save " + song)
		r.reopenSet("open " + song)
		r.boundTo(id, "Bass", "Twin")
	})
}

func TestAClipIsFoundAgainByItsContentOrElseItsPlace(t *testing.T) {
	r := start(t)
	id, song := r.pair().ComparisonID, r.path("song.json")
	r.live.ByHand("track('Bass')" + extraNote)
	call(r, api.GetClip, api.GetClipInput{ClipID: r.part("Bass").ClipID})
	r.live.ByHand("s = track('Bass').clip_slots; s[0].duplicate_clip_to(s[3]); s[1].duplicate_clip_to(s[0]); s[3].clip.name = 'Moved'")
	call(r, api.GetTrack, api.GetTrackInput{TrackID: r.track("Bass").TrackID}) // as the timeline may, once the clip has left the track
	r.live.ByHand("track('Other')" + extraNote)
	r.live.Command("save " + song)
	r.reopenSet("open " + song)

	c, clips := r.compared(id), r.track("Bass").Clips
	assert.Equal(t, "attached", c.Status)
	assert.Equal(t, &clips[len(clips)-1].ClipID, c.Original.ClipID)
	assert.NotNil(t, c.Alternatives[0].TrackID)
	assert.Equal(t, new(r.part("Other").ClipID), c.Alternatives[0].ClipID, "one that was edited unseen is played from its slot")
	do(r, api.SelectInstrumentComparison, choosing(id, "B"))
}
