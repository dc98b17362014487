package comparison

import (
	"errors"
	"fmt"

	"github.com/reprise-live/reprise/comparison/trim"
	"github.com/reprise-live/reprise/handles"
	"github.com/reprise-live/reprise/handles/guard"
	"github.com/reprise-live/reprise/live"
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
			if mixer, ok := readBack[live.Digest](write, live.FactOf(move.Track, live.FactMixer)); ok && side.Baseline.Mixer == move.Mixer {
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
			refresh(write, move.Track, live.FactMixer, &voicing.Mixer)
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
				refresh(write, move.Track, live.FactVolumeDisplay, &content.Mixer.Volume.Display)
				refresh(write, move.Track, live.FactMixer, &content.Mixer.Digest)
			}
		}
	})
})

func moveFader(side *SideView, to trim.Trim) faderMove {
	mixer := side.Track.Content.Mixer
	return faderMove{Letter: side.Letter, Track: side.Track.ID, Trim: to, Was: mixer.Volume.Value, Mixer: mixer.Digest}
}

// trimWrite moves all the faders in one callback, provided that each is where the view saw it.
func trimWrite(v *View, change trimmed) guard.Write {
	write := guard.Write{Note: noteTrimmed(change)}
	for _, move := range change.Faders {
		side := v.Side(move.Letter)
		of := func(name live.Property) live.Fact { return live.FactOf(move.Track, name) }
		write.Guards = append(write.Guards,
			of(live.FactVolumeAutomated).Is(false).Ineligible(fmt.Sprintf("the fader of %s has been automated", side)),
			of(live.FactVolume).Is(move.Was).Else(fmt.Sprintf("the fader of %s has been moved since this was planned", side)),
			of(live.FactMixer).Is(move.Mixer).Else(fmt.Sprintf("the mixer of %s has changed since this was planned", side)))
		write.Steps = append(write.Steps, live.Put(of(live.FactVolume), move.Trim.To))
		write.Read = append(write.Read, of(live.FactMixer), of(live.FactVolumeDisplay))
		write.Effects = append(write.Effects, side.effect(of(live.FactVolume).Is(move.Trim.To).Else(fmt.Sprintf("the fader of %s has been moved", side))))
	}
	write.Guards = append(write.Guards, live.FactOf(live.TheSong, live.FactRecording).Is(false).Ineligible("Live is recording, and could write the trims as automation"))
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
			live.FactOf(side.Track.ID, live.FactDevices).Is(take.Voicing.Devices).Else(fmt.Sprintf("the sound of %s has changed since it was recorded", side)),
			live.FactOf(side.Clip.ID, live.FactContent).Is(take.Voicing.Clip).Else(fmt.Sprintf("the clip of %s has changed since it was recorded", side)))
	}
	write := trimWrite(v, change)
	write.Guards, write.Performs = append(write.Guards, unchanged...), []int{step}
	_, err = r.Write(write)
	return err
}
