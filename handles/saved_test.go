package handles

import (
	"errors"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/reprise-live/reprise/live"
)

func TestWorkIsSavedWhenItIsFoundInTheFile(t *testing.T) {
	done := time.Unix(1000, 0)
	before, after := done.Add(-time.Minute), done.Add(time.Minute)
	effect := func(of string, fact live.Property, value any) []live.Effect {
		return []live.Effect{{Check: live.FactOf(of, fact).Is(value)}}
	}
	knob := effect("device", live.FactParameter.With("Cutoff"), 0.5)
	for name, each := range map[string]struct {
		effects            []live.Effect
		written, savedHere time.Time
		want               Saving
	}{
		"a fader that the file has":      {effect("bass", live.FactVolume, 0.7005), after, after, Saving{Answer: Yes}},
		"the same, by a clock set back":  {effect("bass", live.FactVolume, 0.7), before, before, Saving{Answer: Yes}},
		"a fader set since":              {effect("bass", live.FactVolume, 0.5), before, before, Saving{Answer: No, Cause: FileOlder}},
		"a newer file without it":        {effect("bass", live.FactMute, true), after, after, Saving{Answer: No, Cause: NotInFile}},
		"a track that is not in it":      {[]live.Effect{{Check: live.FactOf("copy", live.FactExists).Is(true), Tag: "t"}}, after, after, Saving{Answer: No, Cause: NotInFile}},
		"a deletion":                     {[]live.Effect{{Check: live.FactOf("copy", live.FactExists).Is(true), Tag: "t", Absent: true}}, after, after, Saving{Answer: Yes}},
		"a knob, saved by that Live":     {knob, after, after, Saving{Answer: Yes}},
		"a knob, saved after a crash":    {knob, after, before, Saving{Answer: Unknown, Cause: FileSilent}},
		"a track that was never in view": {effect("other", live.FactMute, true), after, before, Saving{Answer: Unknown, Cause: FileSilent}},
	} {
		saved := fileOf(20, 10, "Bass")
		saved.At, saved.Tracks[0].Content.Mixer.Volume.Value = each.written, 0.7
		file := setFileOf(saved)
		bound := binding{SavedAt: each.savedHere, Tracks: map[live.TrackID]live.Bound{"bass": file.Bound().Tracks[0].Saved}}
		assert.Equal(t, each.want, judgeSaved(Work{At: done, Effects: each.effects}, file, bound), name)

		file.Trouble, file.Current = errors.New("cut short"), false
		assert.Equal(t, Unknown, judgeSaved(Work{At: done, Effects: each.effects}, file, bound).Answer, name)
	}
}

func TestTheLastWorkOutlastsAnyNumberOfPlaysAndOtherSets(t *testing.T) {
	o := observe(t, t.TempDir())
	did := func(id string, set SetRef, of string, fact live.Property) *Operation {
		write := Write{Outcome: live.Applied, Receipt: &live.Receipt{}, Effects: []live.Effect{{Check: live.FactOf(of, fact).Is(true)}}}
		return &Operation{ID: id, Outcome: live.Applied, Set: set, Writes: []Write{write}}
	}
	song, reloaded := SetRef{Epoch: "b", Path: "/song.als"}, SetRef{Epoch: "c", Path: "/song.als"}
	require.NoError(t, o.store.Update(func(tx *Tx) error {
		err := errors.Join(tx.PutOperation(did("earlier", song, "bass", live.FactSolo)), tx.PutOperation(did("mute", song, "bass", live.FactMute)),
			tx.PutOperation(did("elsewhere", SetRef{Epoch: "a", Path: "/other.als"}, "bass", live.FactMute)))
		for range 100 {
			err = errors.Join(err, tx.PutOperation(did(NewID("play"), reloaded, live.TheSong, live.FactLoop)))
		}
		return err
	}))
	last, err := o.LastWork(&live.Set{Epoch: "c", Song: live.Song{Path: "/song.als"}})
	require.NoError(t, err)
	assert.Equal(t, "mute", last.ID)
	last, err = o.LastWork(&live.Set{Epoch: "d", Song: live.Song{Path: "/third.als"}})
	require.NoError(t, err)
	assert.Nil(t, last)
}
