package comparison

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/reprise-live/reprise/comparison/trim"
	"github.com/reprise-live/reprise/handles"
	"github.com/reprise-live/reprise/handles/guard"
	"github.com/reprise-live/reprise/live"
	"github.com/reprise-live/reprise/live/fault"
)

// trimmed is the note of a write that moves faders, one to a step. It has no Match when the trims are being removed.
type trimmed struct {
	Faders []faderMove `json:"faders"`
	Match  *Match      `json:"match,omitempty"`
}

type faderMove struct {
	Letter Letter       `json:"letter"`
	Track  live.TrackID `json:"track"`
	Trim   trim.Trim    `json:"trim"`
	// Was and Mixer are the fader and the mixer's digest before the write.
	Was   float64     `json:"was"`
	Mixer live.Digest `json:"mixer"`
}

var noteTrimmed = noteKind("trimmed", func(tx *handles.Tx, h *Handle, write *handles.Write, change trimmed) error {
	for i, move := range change.Faders {
		side := h.Body.Side(move.Letter)
		switch {
		case write.Outcome == live.Unknown:
			side.Trim, side.Trim.Or = move.Trim, move.Was
		case i < write.Receipt.Done:
			side.Trim = move.Trim
			// A trim is not the producer's edit, but neither does it hide one that was made before.
			if mixer, ok := readBack[live.Digest](write, live.FactOf(move.Track, "mixer")); ok && side.Baseline.Mixer == move.Mixer {
				side.Baseline.Mixer = mixer
			}
		}
	}
	if write.Outcome != live.Applied {
		return nil
	}
	if change.Match == nil {
		dropTrims(h)
	} else {
		h.Body.Levels = Levels{Match: change.Match}
		for _, move := range change.Faders {
			voicing := &takeOf(change.Match.Takes, move.Letter).Voicing
			voicing.Fader = move.Trim.To
			refresh(write, move.Track, "mixer", &voicing.Mixer)
		}
	}
	if !h.Open {
		return nil
	}
	accept(h)
	return amend(tx, h, func(set *live.Set) {
		for _, move := range change.Faders {
			if track := set.Track(move.Track); track != nil && track.Content != nil {
				content := *track.Content
				content.Mixer.Volume.Value, track.Content = move.Trim.To, &content
				refresh(write, move.Track, "volume_display", &content.Mixer.Volume.Display)
				refresh(write, move.Track, "mixer", &content.Mixer.Digest)
			}
		}
	})
})

// dropTrims records that no trim is wanted any more. A missing side keeps its own, to be removed should its track come back.
func dropTrims(h *Handle) {
	for i := range h.Body.Sides {
		if side := &h.Body.Sides[i]; !side.Missing {
			side.Trim = trim.Trim{}
		}
	}
	if h.Body.Levels.Pending = nil; h.Body.Levels.Match != nil {
		h.Body.Levels.Match.Removed = true
	}
}

func moveFader(side *SideView, to trim.Trim) faderMove {
	mixer := side.Track.Content.Mixer
	return faderMove{Letter: side.Letter, Track: side.Track.ID, Trim: to, Was: mixer.Volume.Value, Mixer: mixer.Digest}
}

// trimWrite moves all the faders in one callback, provided that each is where the view saw it.
func trimWrite(v *View, change trimmed) guard.Write {
	write := guard.Write{Note: noteTrimmed(change)}
	for _, move := range change.Faders {
		side := v.Side(move.Letter)
		of := func(name string) live.Fact { return live.FactOf(move.Track, name) }
		write.Guards = append(write.Guards,
			of("volume_automated").Is(false).Ineligible(fmt.Sprintf("the fader of %s has been automated", side)),
			of("volume").Is(move.Was).Else(fmt.Sprintf("the fader of %s has been moved since this was planned", side)),
			of("mixer").Is(move.Mixer).Else(fmt.Sprintf("the mixer of %s has changed since this was planned", side)))
		write.Steps = append(write.Steps, live.Put(of("volume"), move.Trim.To))
		write.Read = append(write.Read, of("mixer"), of("volume_display"))
		write.Effects = append(write.Effects, side.effect(of("volume").Is(move.Trim.To).Else(fmt.Sprintf("the fader of %s has been moved", side))))
	}
	write.Guards = append(write.Guards, live.FactOf(live.TheSong, "recording").Is(false).Ineligible("Live is recording, and could write the trims as automation"))
	write.Commit = func(tx *handles.Tx) error {
		if !v.Open {
			return nil
		}
		h, err := v.forWriting(tx)
		if err == nil {
			err = propose(tx, h, v.Set)
		}
		if err != nil {
			return err
		}
		return Shelf.Put(tx, h)
	}
	return write
}

// applyMatch trims the sides by their measured takes, as one step of a run.
func (s *Service) applyMatch(r *guard.Run, v *View, recording *Recording, step int) error {
	var sounds []trim.Sound
	for _, take := range recording.Takes {
		side := v.Side(take.Letter)
		sounds = append(sounds, trim.Sound{Name: side.String(), Loudness: take.Kept.Loudness, Fader: take.Voicing.Fader, Trim: side.Trim})
	}
	found, err := trim.ToQuietest(sounds)
	if err != nil {
		// The takes stay, so that discarding the quiet side needs no new recording.
		return errors.Join(err, r.Fail(nil, step))
	}
	change := trimmed{Match: &Match{
		Takes: recording.Takes, Beats: recording.Beats, Target: found.Target, MeasuredAt: recording.At, Warnings: found.Warnings,
	}}
	var unchanged []live.Check
	for i, to := range found.Trims {
		take := &change.Match.Takes[i]
		side := v.Side(take.Letter)
		take.Trim, change.Faders = to.InForce(to.To), append(change.Faders, moveFader(side, to))
		unchanged = append(unchanged,
			live.FactOf(side.Track.ID, "devices").Is(take.Voicing.Devices).Else(fmt.Sprintf("the sound of %s has changed since it was recorded", side)),
			live.FactOf(side.Clip.ID, "content").Is(take.Voicing.Clip).Else(fmt.Sprintf("the clip of %s has changed since it was recorded", side)))
	}
	write := trimWrite(v, change)
	write.Guards, write.Performs = append(write.Guards, unchanged...), []int{step}
	_, err = r.Write(write)
	return err
}

// RemoveTrims plans to put each trimmed fader back where the producer had it. One that they have moved since is left alone.
// It works on a finished comparison too, for as long as its tracks can be proved.
func (s *Service) RemoveTrims(ctx context.Context, id string) (*guard.Plan, error) {
	v, err := s.withTracks(ctx, id)
	if err != nil {
		return nil, err
	}
	plan := &guard.Plan{Summary: "Remove the level trims", Kind: Kind, Handle: id}
	var change trimmed
	for i := range v.Sides {
		side := &v.Sides[i]
		if side.Trim.To == side.Trim.From && side.Trim.Or == 0 || side.Discarded {
			continue
		} else if side.Track == nil {
			plan.Warnings = append(plan.Warnings, fmt.Sprintf("%s is missing, and is left out.", side))
			continue
		}
		fader := side.Track.Content.Mixer.Volume
		if own := side.Trim.Own(fader.Value); own != fader.Value && !fader.Moves() {
			change.Faders = append(change.Faders, moveFader(side, trim.Trim{From: own, To: own}))
			plan.Steps = append(plan.Steps, fmt.Sprintf("Put the fader of %s back from %.1f dB to %.1f dB", side, live.VolumeDB(fader.Value), live.VolumeDB(own)))
		} else {
			plan.Warnings = append(plan.Warnings, fmt.Sprintf("The fader of %s has been moved or automated since it was trimmed, and is left alone.", side))
		}
	}
	plan.Recheck = func(ctx context.Context) (*guard.Plan, error) { return s.RemoveTrims(ctx, id) }
	switch levels := v.Body.Levels; {
	case len(change.Faders) > 0:
		write := trimWrite(v, change)
		for step := range plan.Steps {
			write.Performs = append(write.Performs, step)
		}
		plan.Set, plan.Run = v.Body.Set, func(_ context.Context, r *guard.Run) error {
			_, err := r.Write(write)
			return err
		}
	case levels.Pending == nil && (levels.Match == nil || levels.Match.Removed):
		return present(v, plan.Warnings...), nil
	default:
		plan.Steps = []string{"Forget the level match, moving no fader"}
		plan.Run = func(_ context.Context, r *guard.Run) error {
			return r.Local(func(tx *handles.Tx) error {
				return Shelf.Change(tx, id, func(h *Handle) error {
					if !slices.EqualFunc(h.Body.Sides, v.Body.Sides, func(a, b Side) bool { return a.Trim == b.Trim }) {
						return fault.New(fault.GuardFailed, "the trims have changed since this was planned; plan again")
					}
					dropTrims(h)
					return nil
				})
			}, 0)
		}
	}
	return plan, nil
}

// withTracks returns a comparison that is attached, or that would be had it not been finished.
func (s *Service) withTracks(ctx context.Context, id string) (*View, error) {
	h, err := Shelf.Get(s.store, id)
	if err != nil {
		return nil, err
	} else if h.Open || h.Body.ReplacedBy != "" {
		return s.Attached(ctx, id)
	}
	set, err := s.observer.Read(ctx, func(set *live.Set) ([]*live.Track, error) { return bind(s.followed(h), set).needs(), nil })
	if err != nil {
		return nil, err
	}
	v := bind(s.followed(h), set)
	if v.Status != Attached {
		return nil, fault.New(fault.NotEligible, "the tracks of this finished comparison cannot be proved to be in the open Set; set their faders by hand").
			WithNext("set_track")
	}
	return v, nil
}

// trimsStay warns, as a comparison is finished, of faders that are still turned down.
func trimsStay(v *View) []string {
	var warnings []string
	for _, side := range v.Bound() {
		if cut := side.Trimmed(); cut != nil && *cut != 0 {
			warnings = append(warnings, fmt.Sprintf("%s stays turned down by %.1f dB; %s with remove puts its fader back, also after finishing.",
				side, -*cut, levelsOperation))
		}
	}
	return warnings
}
