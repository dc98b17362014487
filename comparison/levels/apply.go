package levels

import (
	"errors"
	"fmt"
	"time"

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

var noteTrimmed = comparison.NoteKind("trims", func(_ *handles.Tx, h *comparison.Handle, write *handles.Write, change trimmed) error {
	change.Faders.Settle(h, write)
	switch levels := &h.Body.Levels; {
	case write.Outcome != live.Applied:
		return nil
	case change.Match == nil:
		noteTrimsRemoved(h)
	case change.Match.Together:
		*levels = comparison.Levels{Match: change.Match}
	default:
		levels.Match, levels.Pending = change.Match, nil
	}
	// No earlier reading may be taken for a sight of the faders.
	h.Body.SeenAt = time.Now().UTC()
	return nil
})

// A daemon of format 1 may have left a write of trims unsettled. Its faders are kept, and its takes are left pending.
var _ = comparison.NoteKind("trimmed", func(_ *handles.Tx, h *comparison.Handle, write *handles.Write, change struct{ Faders comparison.FaderMoves }) error {
	for i, move := range change.Faders {
		change.Faders[i].Trim = h.Body.Side(move.Letter).Trim.Then(move.Trim.Cut)
	}
	change.Faders.Settle(h, write)
	return nil
})

// trimsBy returns the match of the sides that count, from a recording that has a measured take of each.
func trimsBy(v *comparison.View, recording comparison.Recording) (trimmed, error) {
	recording.Takes = takesThatCount(v, &recording)
	var sounds []sound
	for _, take := range recording.Takes {
		sounds = append(sounds, sound{v.Side(take.Letter).String(), take.Kept.Loudness, take.Fader.From})
	}
	found, err := toQuietest(sounds)
	if err != nil {
		return trimmed{}, err
	}
	change := trimmed{Match: &comparison.Match{Recording: recording, Target: found.target, Warnings: found.warnings}}
	if recording.Apart != "" {
		change.Match.Warnings = append(change.Match.Warnings, apartWarning(recording.Apart))
	}
	for i, cut := range found.cuts {
		take := &change.Match.Takes[i]
		take.Fader, change.Faders = cut, append(change.Faders, v.Side(take.Letter).TrimFader(cut))
	}
	return change, nil
}

// trimWrite moves all the faders in one callback, provided that the sides are as the view saw them.
func trimWrite(v *comparison.View, change trimmed) guard.Write {
	write := guard.Write{Note: noteTrimmed(change)}
	change.Faders.AddTo(&write)
	if change.Match == nil {
		return write
	}
	for _, move := range change.Faders {
		side := v.Side(move.Letter)
		write.Guards = append(write.Guards,
			live.FactOf(move.Track, live.FactDevices).Is(side.Track.Content.DevicesDigest).Else(fmt.Sprintf("the sound of %s has changed since it was recorded", side)),
			live.FactOf(move.Track, live.FactMixer).Is(side.Track.Content.Mixer.Digest).Else(fmt.Sprintf("the mixer of %s has changed since it was recorded", side)))
	}
	write.Commit = v.StillOpen
	return write
}

// planTrimming makes a plan of one write, which moves faders.
func (m Matcher) planTrimming(plan *guard.Plan, v *comparison.View, change trimmed) {
	plan.Set, plan.Reading, plan.Writes = v.Body.Set, v.Set, []guard.Write{trimWrite(v, change)}
	plan.Run = m.WriteAndObserve(v.ID)
}

// apply trims the sides by their measured takes, as one step of a run.
func apply(r *guard.Run, v *comparison.View, recording comparison.Recording, step int) error {
	change, err := trimsBy(v, recording)
	if err != nil {
		// The takes stay, so that rejecting the quiet side needs no new recording.
		return errors.Join(err, r.Fail(nil, step))
	}
	write := trimWrite(v, change)
	write.Performs = []int{step}
	_, err = r.Write(write)
	return err
}
