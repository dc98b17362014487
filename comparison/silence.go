package comparison

import (
	"slices"

	"github.com/reprise-live/reprise/live/say"
)

// A track whose mute is automated stays muted only while that is overridden, which ends with Re-Enable Automation or
// with the Set being opened again. No script can delete a lane, so a finish also turns the fader of such a side right down.

// holds reports whether the switch leaves a side muted against its automation.
func (c Switch) holds(side *SideView) bool {
	return side.MuteLane != NoLane && c.Mutes[side.Letter] && !slices.Contains(c.Released, side.Letter)
}

// leavesToLane reports whether automation may move the side's mute afterwards with nothing undone by that.
func (c Switch) leavesToLane(side *SideView) bool {
	return side.MuteLane != NoLane && slices.Contains(c.Released, side.Letter) ||
		slices.ContainsFunc(c.Faders, func(move FaderMove) bool { return move.Letter == side.Letter && move.To == 0 })
}

// Silence turns down the sides that a finish holds muted, less any that are to be deleted, and returns what to warn of.
func (c *Switch) Silence(v *View, going []*SideView) (warnings []say.Text) {
	var silenced, exposed []*SideView
	for _, side := range v.Bound() {
		asFound := side.MuteLane == LaneOverridden && side.RestoreMute && !side.Made && !side.FoundSilenced
		switch content := side.Track.Content; {
		case !c.holds(side) || asFound || slices.Contains(going, side):
		case content == nil || content.Mixer.Volume.Moves():
			exposed = append(exposed, side)
		case content.Mixer.Volume.Value > 0:
			move := side.MoveFader(side.Trim.Own(content.Mixer.Volume.Value))
			move.To, move.Trim.Silenced, move.release = 0, move.To, false
			c.Faders = append(slices.DeleteFunc(c.Faders, func(other FaderMove) bool { return other.Letter == side.Letter }), move)
			silenced = append(silenced, side)
		}
	}
	if len(silenced) > 0 {
		warnings = append(warnings, say.F("The mute of %s is automated, and would open again with Re-Enable Automation or when the Set is reopened, "+
			"so the fader goes right down too. Keeping or comparing that side later brings it back up.", LettersOf(silenced)))
	}
	if len(exposed) > 0 {
		warnings = append(warnings, say.F("The mute and the fader of %s are automated, so it stays silent only while that is overridden. Delete the track "+
			"or its automation, or it will sound again once Re-Enable Automation is pressed or the Set is opened again.", LettersOf(exposed)))
	}
	return warnings
}

// faders returns the switch's moves, with those that bring up a side which an earlier finish silenced.
func (c Switch) faders(v *View) FaderMoves {
	moves := slices.Clip(c.Faders)
	for _, side := range v.Bound() {
		if side.Trim.silences(side.Track) && !c.Faders.has(side.Letter) && (!c.Finish || !c.holds(side)) {
			moves = append(moves, side.MoveFader(side.Trim.Silenced))
		}
	}
	return moves
}

// StillMuffled says why a side will not be heard once it is unmuted, and a switch has brought up what an earlier finish silenced.
func (v *View) StillMuffled(side *SideView) (reasons []say.Text) {
	for _, each := range v.silencers(side) {
		if each.Cause != FaderDown || !side.Trim.silences(side.Track) {
			reasons = append(reasons, say.F("%s", each.Message))
		}
	}
	return reasons
}
