package probe

import (
	"context"
	"slices"

	"github.com/reprise-live/reprise/handles"
	"github.com/reprise-live/reprise/handles/guard"
	"github.com/reprise-live/reprise/live"
)

const (
	// remade is what a write's steps call the clip that it makes.
	remade live.ClipID = "remade"
	// arrangedAt is where in the song that clip goes.
	arrangedAt live.Beats = 8
)

// briefly makes a change to the part, tells whether the checks held then, and takes the change back.
// All of it is one write, so no crash of the daemon's leaves the part looking edited.
func (t *trial) briefly(change []live.Step, back live.Step, checks ...live.Check) (bool, error) {
	scratch, held := live.FactOf(t.part, live.FactScratch), handles.NewTag()
	a, err := t.write(guard.Write{Write: live.Write{
		Steps: append(slices.Clone(change), live.Put(scratch, held).If(checks...), back), Read: []live.Fact{scratch},
	}})
	return value[live.Tag](a, scratch) == held, err
}

// material writes the part's clip again, as recovering and syncing do, and tries a name that Live numbers.
func (t *trial) material(ctx context.Context) error {
	name, numbered := live.FactOf(t.part, live.FactName), "# "+t.Name
	asTyped, err := t.briefly([]live.Step{live.Put(name, numbered)}, live.Put(name, t.Name), name.Is(numbered))
	if err != nil {
		return err
	}
	t.Findings.note("hash-name", !asTyped, "")

	_, track, err := handles.ReadOwner(ctx, t.Observer, "trackId", t.part)
	if err != nil {
		return err
	}
	values, err := t.conn.Facts(ctx, live.OfSong(live.FactSceneCount), live.FactOf(t.Part.ClipID, live.FactNotes), live.FactOf(t.Part.ClipID, live.FactTiming))
	if err != nil {
		return err
	}
	if scenes, _ := live.As[int](values[0]); scenes < 2 || len(track.Clips) != 1 {
		t.Findings.skip("the track has no free slot", "clip-session", "clip-arrangement")
		return nil
	}
	clip := track.Clips[0]
	notes, err := t.Store.Notes(&clip)
	if err != nil {
		return err
	}
	clip.StartBeats, clip.EndBeats = arrangedAt, arrangedAt+clip.LengthBeats
	for _, place := range []struct {
		check string
		slot  *int
	}{{"clip-session", new(1)}, {"clip-arrangement", nil}} {
		same, err := t.briefly([]live.Step{live.MakeClip(t.part, &clip, place.slot, string(remade)), live.AddNotes(remade, notes)}, live.DeleteClip(remade),
			live.FactOf(remade, live.FactNotes).Is(values[1]), live.FactOf(remade, live.FactTiming).Is(values[2]))
		if err != nil {
			return err
		}
		t.Findings.note(place.check, same, "")
	}
	return nil
}
