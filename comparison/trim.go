package comparison

import (
	"fmt"
	"math"
	"slices"

	"github.com/reprise-live/reprise/handles"
	"github.com/reprise-live/reprise/handles/guard"
	"github.com/reprise-live/reprise/live"
	"github.com/reprise-live/reprise/live/say"
)

// faderGrain is the float32 rounding of a fader's position.
const faderGrain = 1e-6

// SameFader reports whether two fader positions are one.
func SameFader(a, b float64) bool { return math.Abs(a-b) <= faderGrain }

// LookAlike reports whether Live shows two fader positions as one level.
func LookAlike(a, b float64) bool { return shownLevel(a) == shownLevel(b) }

func shownLevel(position float64) string { return live.FactVolume.Show(live.ValueOf(position)) }

// Cut is one turning down of a fader: From where the producer had it, To where Reprise put it.
type Cut struct {
	From float64 `json:"from"`
	To   float64 `json:"to"`
}

// Decibels returns how far down the cut is: zero or less.
func (c Cut) Decibels() live.Decibels {
	if SameFader(c.From, c.To) {
		return 0
	}
	return live.VolumeDB(c.To) - live.VolumeDB(c.From)
}

// Trim is what Reprise has done to a side's fader. Its JSON is part of the stored format.
//
// The fader's position alone tells whether it is trimmed. No cut is ever forgotten, as an
// undo, or a file that was saved meanwhile, can bring its position back at any time.
type Trim struct {
	// Cut is the latest. It is zero once that has been taken off.
	Cut
	Earlier []Cut `json:"earlier,omitempty"`
	// Silenced is where the producer had a fader that a finish has turned right down. That is no cut, and outlasts removing the trims.
	Silenced float64 `json:"silenced,omitempty"`
}

// silences reports whether a track's fader is seen to be right down by Reprise's doing.
func (t Trim) silences(track *live.Track) bool {
	return t.Silenced > 0 && track.Content != nil && track.Content.Mixer.Volume.Value == 0 && !track.Content.Mixer.Volume.Moves()
}

// Own returns where the producer has a fader that now stands at a position. Once they move it, that is the position itself.
func (t Trim) Own(position float64) float64 {
	if position == 0 {
		return t.Silenced
	}
	for _, cut := range slices.Backward(t.cuts()) {
		if cut.To > 0 && SameFader(position, cut.To) {
			return cut.From
		}
	}
	return position
}

// InForce returns how much of a fader's position is a cut of Reprise's: zero or less.
func (t Trim) InForce(position float64) live.Decibels {
	if position == 0 {
		return 0
	}
	return Cut{t.Own(position), position}.Decibels()
}

// At returns the trim with the cut that a fader stands at as its latest, if that is an earlier one that has come back.
func (t Trim) At(position float64) Trim {
	if t.InForce(position) == 0 || SameFader(position, t.To) {
		return t
	}
	return t.Then(Cut{t.Own(position), position})
}

// Then returns the trim after one more cut, whose From is the producer's own from now on.
func (t Trim) Then(cut Cut) Trim {
	earlier := slices.DeleteFunc(t.cuts(), func(old Cut) bool {
		return SameFader(old.From, old.To) || SameFader(old.To, cut.From) || SameFader(old.To, cut.To)
	})
	if len(earlier) == 0 {
		earlier = nil
	}
	if cut.To > 0 {
		t.Silenced = 0
	}
	return Trim{cut, earlier, t.Silenced}
}

func (t Trim) cuts() []Cut { return append(slices.Clone(t.Earlier), t.Cut) }

// Trimmed returns the trim that is on the side's fader, or was when it was written if the fader cannot be seen.
// It is nil for a side that has not been matched, and once the producer has moved the fader.
func (s *SideView) Trimmed() *live.Decibels {
	position := s.Trim.To
	if s.Track != nil && s.Track.Content != nil {
		position = s.Track.Content.Mixer.Volume.Value
	}
	if cut := s.Trim.InForce(position); cut != 0 || s.Trim.To > 0 && SameFader(position, s.Trim.To) {
		return &cut
	}
	return nil
}

// FaderMove is a change to one side's fader. Its JSON is stored in the note of its write.
type FaderMove struct {
	Letter Letter       `json:"letter"`
	Track  live.TrackID `json:"track"`
	Was    float64      `json:"was"`
	To     float64      `json:"to"`
	// Trim is the side's once the move is made.
	Trim Trim `json:"trim"`

	side *Side
	// automated is true of a fader that is seen to have automation, and release if any that it has is to play again.
	automated, release bool
}

// TrimFader returns the move that makes a cut. The side's track has been read in full.
func (s *SideView) TrimFader(cut Cut) FaderMove {
	return FaderMove{Letter: s.Letter, Track: s.Track.ID, Was: s.Track.Content.Mixer.Volume.Value, To: cut.To, Trim: s.Trim.Then(cut), side: s.Side}
}

// MoveFader returns the move to a position that is the producer's own from then on, with no trim left.
// A trim that was made while Live hid the lanes may have overridden one, which then plays again.
func (s *SideView) MoveFader(position float64) FaderMove {
	move := s.TrimFader(Cut{position, position})
	move.Trim.Cut, move.automated = Cut{}, s.Track.Content.Mixer.Volume.Automated
	move.release = move.automated || s.Track.LanesHidden()
	return move
}

// FaderMoves are made together, by one write.
type FaderMoves []FaderMove

func (m FaderMoves) has(letter Letter) bool {
	return slices.ContainsFunc(m, func(move FaderMove) bool { return move.Letter == letter })
}

// withRemove tells a caller how trims are removed.
var withRemove = say.Aside("%s with remove", LevelsOperation)

// TrimsOff returns the moves that take the trim off the original, and off every side unless a candidate has won.
// Its warnings name the trims that it cannot take off.
func (v *View) TrimsOff(winner Letter) (moves FaderMoves, warnings []say.Text) {
	for i := range v.Sides {
		side := &v.Sides[i]
		if side.Discarded || side.keepsTrim(winner) {
			continue
		}
		cut := side.Trim.Decibels() != 0
		if side.Track == nil || side.Track.Content == nil {
			if cut {
				warnings = append(warnings, say.F("The track of %s is not found, so its trim stays. "+
					"Removing the trims%s puts its fader back once it is.", side, withRemove))
			}
		} else if fader := side.Track.Content.Mixer.Volume; side.Trim.InForce(fader.Value) != 0 && (!fader.Moves() || fader.Overridden) {
			moves = append(moves, side.MoveFader(side.Trim.Own(fader.Value)))
		} else if cut && !SameFader(fader.Value, side.Trim.From) {
			warnings = append(warnings, say.F("The fader of %s has been moved or automated since it was trimmed, and is left alone.", side))
		}
	}
	return moves, warnings
}

// keepsTrim reports whether finishing leaves the side's trim on, so that the winner sounds as it was chosen.
func (s *Side) keepsTrim(winner Letter) bool {
	return winner != "" && winner != Original && s.Letter != Original
}

// trimsStaying warns of the trims that a finish leaves on.
func (c Switch) trimsStaying(v *View) (warnings []say.Text) {
	for _, side := range v.Bound() {
		if cut := side.Trimmed(); cut != nil && *cut != 0 && side.keepsTrim(c.Winner) && !c.Faders.has(side.Letter) {
			warnings = append(warnings, say.F("%s stays turned down by %.1f dB. Removing the trims%s puts its fader back, also after finishing.",
				side, -*cut, withRemove))
		}
	}
	return warnings
}

// Steps words the moves for a plan, one to a step. A move that Live would not show gets none.
func (m FaderMoves) Steps() []string {
	var steps []string
	for _, move := range m {
		if move.automated {
			steps = append(steps, fmt.Sprintf("Take the trim off the fader of %s, and let its automation play again", move.side))
		} else if !LookAlike(move.Was, move.To) {
			steps = append(steps, fmt.Sprintf("Move the fader of %s from %s to %s", move.side, shownLevel(move.Was), shownLevel(move.To)))
		}
	}
	return steps
}

// AddTo has a write make the moves, provided that each fader is still where it was seen.
func (m FaderMoves) AddTo(write *guard.Write) {
	for _, move := range m {
		volume := live.FactOf(move.Track, live.FactVolume)
		write.Guards = append(write.Guards,
			live.FactOf(move.Track, live.FactVolumeAutomated).Is(move.automated).Ineligible(fmt.Sprintf("the automation of the fader of %s has changed", move.side)),
			volume.Is(move.Was).Else(fmt.Sprintf("the fader of %s has been moved since this was planned", move.side)))
		write.Steps = append(write.Steps, live.Put(volume, move.To))
		write.Read = append(write.Read, live.FactOf(move.Track, live.FactVolumeDisplay))
		if move.release {
			write.Steps = append(write.Steps, live.ReEnable(volume))
		}
		if !move.automated {
			write.Effects = append(write.Effects, move.side.Effect(volume.Is(move.To).Else(fmt.Sprintf("the fader of %s has been moved", move.side))))
		}
	}
	if len(m) > 0 {
		write.Guards = append(write.Guards,
			live.OfSong(live.FactRecording).Is(false).Ineligible("Live is recording, and could write the faders' moves as automation"))
	}
}

// Settle records the moves that a settled write made, or may have made.
func (m FaderMoves) Settle(h *Handle, write *handles.Write) {
	for _, move := range m {
		at := slices.IndexFunc(write.Request.Steps, func(step live.Step) bool { return step.Of == string(move.Track) && step.Fact == live.FactVolume })
		if write.Outcome == live.Unknown || write.Receipt != nil && at < write.Receipt.Done {
			h.Body.Side(move.Letter).Trim = move.Trim
		}
	}
}
