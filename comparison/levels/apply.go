package levels

import (
	"errors"
	"fmt"

	"github.com/reprise-live/reprise/comparison"
	"github.com/reprise-live/reprise/handles"
	"github.com/reprise-live/reprise/handles/guard"
	"github.com/reprise-live/reprise/live"
)

// trimmed is the note of a write that moves faders. It has no Match when the trims are being removed.
type trimmed struct {
	Faders comparison.FaderMoves `json:"faders"`
	Match  *comparison.Match     `json:"match,omitempty"`
}

var noteTrimmed = comparison.NoteKind("trimmed", func(tx *handles.Tx, h *comparison.Handle, write *handles.Write, change trimmed) error {
	change.Faders.Settle(h, write)
	if write.Outcome != live.Applied {
		return nil
	}
	if change.Match == nil {
		h.Body.Levels.Remove()
	} else {
		h.Body.Levels = comparison.Levels{Match: change.Match}
		for _, move := range change.Faders {
			voicing := &comparison.TakeOf(change.Match.Takes, move.Letter).Voicing
			voicing.Fader = move.To
			comparison.Refresh(write, move.Track, live.FactMixer, &voicing.Mixer)
		}
	}
	if !h.Open {
		return nil
	}
	comparison.Accept(h)
	return comparison.Amend(tx, h, func(set *live.Set) {
		for _, move := range change.Faders {
			if track := set.Track(move.Track); track != nil && track.Content != nil {
				content := *track.Content
				content.Mixer.Volume.Value, track.Content = move.To, &content
				comparison.Refresh(write, move.Track, live.FactVolumeDisplay, &content.Mixer.Volume.Display)
				comparison.Refresh(write, move.Track, live.FactMixer, &content.Mixer.Digest)
			}
		}
	})
})

// trimWrite moves all the faders in one callback, provided that each is where the view saw it.
func trimWrite(v *comparison.View, change trimmed) guard.Write {
	write := guard.Write{Note: noteTrimmed(change)}
	change.Faders.AddTo(&write)
	write.Commit = func(tx *handles.Tx) error {
		if !v.Open {
			return nil
		}
		h, err := v.ForWriting(tx)
		if err == nil {
			err = comparison.Propose(tx, h, v.Set)
		}
		if err != nil {
			return err
		}
		return comparison.Shelf.Put(tx, h)
	}
	return write
}

// applyMatch trims the sides by their measured takes, as one step of a run.
func (s Matcher) applyMatch(r *guard.Run, v *comparison.View, recording *comparison.Recording, step int) error {
	var sounds []Sound
	for _, take := range recording.Takes {
		side := v.Side(take.Letter)
		sounds = append(sounds, Sound{Name: side.String(), Loudness: take.Kept.Loudness, Fader: take.Voicing.Fader, Trim: side.Trim})
	}
	found, err := ToQuietest(sounds)
	if err != nil {
		// The takes stay, so that discarding the quiet side needs no new recording.
		return errors.Join(err, r.Fail(nil, step))
	}
	change := trimmed{Match: &comparison.Match{
		Takes: recording.Takes, Beats: recording.Beats, Target: found.Target, MeasuredAt: recording.At, Warnings: found.Warnings,
	}}
	var unchanged []live.Check
	for i, to := range found.Trims {
		take := &change.Match.Takes[i]
		side := v.Side(take.Letter)
		take.Trim, change.Faders = live.VolumeDB(to.To)-live.VolumeDB(to.From), append(change.Faders, side.TrimFader(to))
		unchanged = append(unchanged,
			live.FactOf(side.Track.ID, live.FactDevices).Is(take.Voicing.Devices).Else(fmt.Sprintf("the sound of %s has changed since it was recorded", side)),
			live.FactOf(side.Clip.ID, live.FactContent).Is(take.Voicing.Clip).Else(fmt.Sprintf("the clip of %s has changed since it was recorded", side)))
	}
	write := trimWrite(v, change)
	write.Guards, write.Performs = append(write.Guards, unchanged...), []int{step}
	_, err = r.Write(write)
	return err
}
