package parts

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/reprise-live/reprise/comparison"
	"github.com/reprise-live/reprise/comparison/internal/fixture"
	"github.com/reprise-live/reprise/comparison/internal/fixture/compared"
	"github.com/reprise-live/reprise/handles/guard"
	"github.com/reprise-live/reprise/live"
)

// song has two Session clips and two in the Arrangement on each side.
func song() *compared.Work {
	w := compared.Of("Warm")
	for i := range w.Set.Tracks {
		fixture.AddClip(w.Track(i), "Fill", "fill", new(1), 0)
		fixture.AddClip(w.Track(i), "Verse", "verse", nil, 0)
		fixture.AddClip(w.Track(i), "Chorus", "chorus", nil, 4)
	}
	w.Settle()
	return w
}

func verbs(plan *guard.Plan) string {
	var words []string
	for _, write := range plan.Writes {
		for _, step := range write.Steps {
			words = append(words, step.Verb.String())
		}
	}
	return strings.Join(words, " ")
}

func TestASyncMendsEveryClipAndDeletesBeforeItCopies(t *testing.T) {
	for name, c := range map[string]struct {
		edit func(*live.Track)
		want string
	}{
		"nothing":             {func(*live.Track) {}, ""},
		"a name":              {func(a *live.Track) { a.Clips[1].Name = "Mine" }, ""},
		"notes in both views": {func(a *live.Track) { fixture.SetNotes(a, 1, "x"); fixture.SetNotes(a, 3, "y") }, "copy_notes copy_notes"},
		"a loop":              {func(a *live.Track) { a.Clips[1].Timing.LoopEnd = 2 }, "copy_notes"},
		"a new clip":          {func(a *live.Track) { fixture.AddClip(a, "New", "new", new(4), 0) }, "copy_clip"},
		"a deleted clip":      {func(a *live.Track) { a.Clips = a.Clips[:3] }, "delete_clip"},
		"a deactivated clip":  {func(a *live.Track) { a.Clips[1].Timing.Muted = true }, "delete_clip copy_clip"},
		"two that changed places": {func(a *live.Track) {
			a.Clips[2].StartBeats, a.Clips[2].EndBeats, a.Clips[3].StartBeats, a.Clips[3].EndBeats = 4, 8, 0, 4
		}, "delete_clip delete_clip copy_clip copy_clip"},
	} {
		w := song()
		c.edit(w.Track(0))
		plan, err := planSync(w.View(), fixture.Contents{}, w.Edits, nil, nil)
		require.NoError(t, err, name)
		assert.Equal(t, c.want, verbs(plan), name)
		assert.Equal(t, c.want == "", plan.Present, name)

		v := w.View()
		mending, err := Mend(fixture.Contents{}, &v.Sides[0], &v.Sides[1])
		require.NoError(t, err, name)
		w.Track(1).Clips = mended(w.Track(1).Clips, mending.repairs)
		assert.Empty(t, comparison.PartDifferences(fixture.Contents{}, w.Track(0), w.Track(1)), name)
	}
}

func TestACandidatesOwnClipsAreOverwrittenOnlyByLetter(t *testing.T) {
	w := song()
	fixture.AddClip(w.Track(1), "Idea", "idea", nil, 32)
	_, err := planSync(w.View(), fixture.Contents{}, w.Edits, nil, nil)
	assert.ErrorContains(t, err, `overwrite: ["B"]`)
	plan, err := planSync(w.View(), fixture.Contents{}, w.Edits, nil, []string{"b"})
	require.NoError(t, err)
	assert.Equal(t, "delete_clip", verbs(plan))
	assert.Contains(t, fmt.Sprint(plan.Warnings), "overwritten as asked")
}

func TestALongSyncIsSpreadOverCallbacks(t *testing.T) {
	w := song()
	for i := range 20 {
		fixture.AddClip(w.Track(0), "More", live.Digest(fmt.Sprint(i)), nil, live.Beats(8+4*i))
	}
	plan, err := planSync(w.View(), fixture.Contents{}, w.Edits, nil, nil)
	require.NoError(t, err)
	require.Len(t, plan.Writes, 3)
	assert.Equal(t, [][]int{nil, nil, {0}}, [][]int{plan.Writes[0].Performs, plan.Writes[1].Performs, plan.Writes[2].Performs})
}
