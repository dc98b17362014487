package comparison

import (
	"context"
	"fmt"
	"slices"

	"github.com/reprise-live/reprise/handles"
	"github.com/reprise-live/reprise/handles/guard"
	"github.com/reprise-live/reprise/live"
	"github.com/reprise-live/reprise/live/fault"
)

// synced is the note of a write that gives a side the original's notes.
type synced struct {
	Letter Letter       `json:"letter"`
	Track  live.TrackID `json:"track"`
	Clip   live.ClipID  `json:"clip"`
	Timing live.Timing  `json:"timing"`
}

var noteSynced = NoteKind("synced", func(_ *handles.Tx, h *Handle, write *handles.Write, news synced) error {
	side := h.Body.Side(news.Letter)
	notes, read := ReadBack[live.Digest](write, live.FactOf(news.Clip, live.FactNotes))
	if write.Outcome != live.Applied || !read {
		return nil
	}
	side.Baseline.Clips, _ = ReadBack[live.Digest](write, live.FactOf(news.Track, live.FactClips))
	side.Baseline.Notes, side.Baseline.Timing, side.Baseline.Synced = notes, news.Timing, true
	// Should the Set be opened again before any reading, only this content can find the clip.
	content, _ := ReadBack[live.Digest](write, live.FactOf(news.Clip, live.FactContent))
	side.Part.Versions = slices.Insert(side.Part.Versions, 0, ClipVersion{content, notes})
	return nil
})

// Sync plans to copy the original's notes, loop and markers to the sides with these letters, or to every ready one.
func (s *Binder) Sync(ctx context.Context, id string, letters, overwrite []string) (*guard.Plan, error) {
	v, err := s.Attached(ctx, id)
	if err != nil {
		return nil, err
	}
	sides, warnings, err := outOfSync(v, letters, overwrite)
	if err != nil {
		return nil, err
	} else if len(sides) == 0 {
		return Present(v, warnings...), nil
	}
	source := v.Sides[0].Clip
	timing, err := s.Observer.Facts(ctx, v.Set.Epoch, live.FactOf(source.ID, live.FactTiming))
	if err != nil {
		return nil, err
	}
	plan := &guard.Plan{
		Summary: fmt.Sprintf("Copy the notes of %s to %s", v.Sides[0].Side, lettersOf(sides)), Warnings: warnings, Set: v.Body.Set, Kind: Kind, Handle: id,
		Recheck: replanned(func(ctx context.Context) (*guard.Plan, error) { return s.Sync(ctx, id, letters, overwrite) }),
	}
	for _, side := range sides {
		plan.Steps = append(plan.Steps, fmt.Sprintf("Replace the %d notes of %s with the original's %d, and copy the loop and markers",
			side.Clip.NoteCount, side, source.NoteCount))
	}
	plan.Run = func(ctx context.Context, r *guard.Run) error {
		for step, side := range sides {
			if _, err := r.Write(syncWrite(v, side, timing[0], step)); err != nil {
				return err
			}
		}
		s.ObserveAfter(ctx, r, id)
		return nil
	}
	return plan, nil
}

// outOfSync returns the sides whose part differs from the original's, provided that all of them may be overwritten.
func outOfSync(v *View, letters, overwrite []string) (sides []*SideView, warnings []string, _ error) {
	original := &v.Sides[0]
	named, err := v.NamedAll("letters", letters)
	if err != nil {
		return nil, nil, err
	}
	agreed, err := consentOf(v, overwrite)
	switch {
	case err != nil:
		return nil, nil, err
	case slices.Contains(named, original):
		return nil, nil, fault.New(fault.InvalidArgument, "A is the original, which the notes are copied from").WithField("letters")
	case original.Clip == nil:
		return nil, nil, fault.New(fault.NotEligible, "the compared clip of %s is no longer found", original).WithNext("adopt_instrument_comparison")
	case original.Clip.Recording || !original.Clip.MIDI:
		return nil, nil, fault.New(fault.NotEligible, "the notes of %s cannot be copied while it is being recorded or is frozen", original)
	case original.Clip.NotesUnread:
		return nil, nil, fault.New(fault.LimitExceeded, "%s has too many notes to be read, so they cannot be copied", original)
	case len(letters) == 0:
		named = slices.DeleteFunc(v.Playable(), func(side *SideView) bool { return side == original })
	}
	for _, side := range named {
		var why string
		switch {
		case side.Track == nil:
			why = side.Obstacle()
		case side.Clip == nil:
			why = fmt.Sprintf("the compared clip is no longer found on %s", side)
		case side.Clip.NotesDigest == original.Clip.NotesDigest && sameLoop(side.Clip.Timing, original.Clip.Timing):
			continue
		case side.Track.Frozen:
			why = fmt.Sprintf("%s is frozen", side)
		case side.Clip.Recording:
			why = fmt.Sprintf("%s is being recorded", side)
		default:
			agreed.weigh(side, noteDoubts(side, original.Baseline))
			sides = append(sides, side)
			continue
		}
		if len(letters) > 0 {
			return nil, nil, fault.New(fault.NotEligible, "%s", why).WithField("letters").WithNext("get_instrument_comparison")
		}
		warnings = append(warnings, "Left out: "+why+".")
	}
	if len(sides) > 0 && original.Clip.HasEnvelopes {
		warnings = append(warnings, "The original's clip has envelopes, which cannot be read and are not copied.")
	}
	return sides, append(warnings, agreed.warnings...), agreed.Refusal("sync_comparison_notes")
}

// syncWrite takes the "timing" fact of the original's clip.
func syncWrite(v *View, side *SideView, timing live.Value, step int) guard.Write {
	source, target := v.Sides[0].Clip, side.Clip
	news := synced{side.Letter, side.Track.ID, target.ID, source.Timing}
	news.Timing.Muted = target.Timing.Muted
	write := guard.Write{
		Write: live.Write{
			Guards: append(side.asRead(live.FactFrozen),
				live.FactOf(source.ID, live.FactContent).Is(source.Digest).Else("the original's clip has changed since this was planned"),
				live.FactOf(target.ID, live.FactContent).Is(target.Digest).Else(fmt.Sprintf("the clip of %s has changed since this was planned", side)),
				live.FactOf(target.ID, live.FactTrack).Is(side.Track.ID).Else(fmt.Sprintf("the clip of %s has been moved to another track", side)),
			),
			Steps: []live.Step{live.CopyNotes(source.ID, target.ID)},
			Read:  []live.Fact{live.FactOf(target.ID, live.FactContent)},
		},
		Performs: []int{step}, Note: noteSynced(news),
		Commit: v.StillOpen,
	}
	onClip := func(name live.Property, value any, undone string) handles.Effect {
		return handles.Effect{Check: live.FactOf(target.ID, name).Is(value).Else(fmt.Sprintf(undone, side)), Within: side.Ref.Tag, Replaceable: true}
	}
	// A clip has no tag, so in another epoch only the track can show that the sync was lost.
	onTrack := side.Effect(live.FactOf(side.Track.ID, live.FactClips).IsNot(side.Track.Content.ClipsDigest).Else(fmt.Sprintf("%s has its earlier notes", side)))
	onTrack.Replaceable = true
	write.Effects = []handles.Effect{onTrack, onClip(live.FactNotes, source.NotesDigest, "the notes of %s are not those that were copied")}
	if news.Timing == source.Timing {
		write.Effects = append(write.Effects, onClip(live.FactTiming, timing, "the loop of %s is not the one that was copied"))
	}
	return write
}
