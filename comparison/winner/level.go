package winner

import (
	"fmt"
	"slices"

	"github.com/reprise-live/reprise/comparison"
	"github.com/reprise-live/reprise/live"
)

// Level says how loud a winner is left.
type Level string

// The levels. The zero value is AsOriginal.
const (
	// AsOriginal is as loud as the original was at the producer's own fader. It needs a level match.
	AsOriginal Level = "original"
	// AsMatched leaves the fader where the match put it.
	AsMatched Level = "matched"
	// Own takes the trim off.
	Own Level = "own"
)

// faders returns the moves that take every trim off the sides that stay and set the winner's level, and where that leaves its fader.
func (s situation) faders(d *draft, chosen *comparison.SideView, level Level, going []*comparison.SideView) (comparison.FaderMoves, float64) {
	moves, warnings := s.view.TrimsOff("")
	now := chosen.Track.Content.Mixer.Volume
	moves = slices.DeleteFunc(moves, func(move comparison.FaderMove) bool {
		return move.Letter == chosen.Letter && !now.Moves() || slices.Contains(going, s.view.Side(move.Letter))
	})
	position, warning := s.fader(chosen, level)
	if d.Warn(warnings...); warning != "" {
		d.Warnings = append(d.Warnings, warning)
	}
	// A trim that stays becomes the producer's own fader, so that removing the trims leaves the song as it was kept.
	if comparison.LookAlike(position, now.Value) {
		position = now.Value
	}
	if !now.Moves() && (!comparison.SameFader(position, now.Value) || chosen.Trim.InForce(now.Value) != 0) {
		moves = append(moves, chosen.MoveFader(position))
	}
	return moves, position
}

// fader returns the position that gives the winner a level, and why that is not quite the level that was asked for.
func (s situation) fader(chosen *comparison.SideView, level Level) (position float64, warning string) {
	v, now := s.view, chosen.Track.Content.Mixer.Volume
	own := chosen.Trim.Own(now.Value)
	switch kept := v.Body.Kept; {
	case now.Moves():
		return now.Value, fmt.Sprintf("The fader of %s is automated, so its level is left to that.", chosen)
	case kept != nil && kept.Letter == chosen.Letter && s.renamed():
		return kept.Fader, "" // an earlier attempt has moved it, or may have
	case chosen.Letter == comparison.Original || level == Own || level == AsMatched && now.Value == 0:
		return own, ""
	case level == AsMatched:
		return now.Value, ""
	}
	wanted, originalKnown := v.Loudness(comparison.Original)
	measured, known := v.Loudness(chosen.Letter)
	if v.Body.Levels.Match == nil {
		return own, ""
	} else if !known || !originalKnown {
		return own, fmt.Sprintf("The level match no longer holds for %s and the original, so its fader goes where you had it. Match levels again to keep it as loud as the original.", chosen)
	}
	target, top := live.VolumeDB(own)+live.Decibels(wanted-measured), live.VolumeDB(1)
	if target > top {
		return 1, fmt.Sprintf("Even with its fader at the top, %s is %.1f dB quieter than the original was.", chosen, target-top)
	}
	return live.FaderAt(max(target, live.QuietestVolume)), ""
}
