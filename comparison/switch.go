package comparison

import (
	"fmt"
	"slices"
	"time"

	"github.com/reprise-live/reprise/handles"
	"github.com/reprise-live/reprise/handles/guard"
	"github.com/reprise-live/reprise/live"
)

// Switch is a change to which sides are heard. It is stored as the note of its write.
type Switch struct {
	Mutes map[Letter]bool `json:"mutes"`
	// Released are the sides whose mute is handed back to its automation.
	Released []Letter `json:"released,omitempty"`
	// Confirmed is false for a press, which leaves the baseline where it is.
	Confirmed bool       `json:"confirmed,omitempty"`
	Finish    bool       `json:"finish,omitempty"`
	Winner    Letter     `json:"winner,omitempty"`
	Faders    FaderMoves `json:"faders,omitempty"`
}

var noteSwitched = NoteKind("switched", func(_ *handles.Tx, h *Handle, write *handles.Write, change Switch) error {
	change.Settle(h, write)
	return nil
})

// Settle brings a comparison in line with the switch's settled write.
func (c Switch) Settle(h *Handle, write *handles.Write) {
	if c.Faders.Settle(h, write); write.Outcome != live.Applied {
		return
	}
	for letter, mute := range c.Mutes {
		h.Body.Side(letter).Mute = mute
	}
	h.Body.SeenAt = time.Now().UTC()
	if c.Confirmed {
		Accept(h)
	}
	if c.Finish {
		finish(h, c.Winner)
	}
}

// Only returns the mutes with which one side alone is heard.
func (v *View) Only(chosen Letter) map[Letter]bool {
	mutes := map[Letter]bool{}
	for _, side := range v.Bound() {
		mutes[side.Letter] = side.Letter != chosen
	}
	return mutes
}

// Write sets the mutes in one callback, and reads back all that a reply needs. It holds only while the view's ids do.
func (c Switch) Write(v *View) guard.Write {
	c.Faders = c.faders(v)
	write := guard.Write{Note: noteSwitched(c)}
	write.Read = []live.Fact{live.OfSong(live.FactPlaying)}
	if anySolo(v.Set) {
		// This looks at every track. Otherwise the sides themselves show whether a solo has come to matter.
		write.Read = append(write.Read, live.OfSong(live.FactSoloed))
	}
	var unmutes []live.Step
	for _, side := range v.Bound() {
		of := func(name live.Property) live.Fact { return live.FactOf(side.Track.ID, name) }
		write.Guards = append(write.Guards, of(live.FactExists).Is(true))
		write.Read = append(write.Read, of(live.FactMute), of(live.FactName), of(live.FactSolo), of(live.FactMutedViaSolo), of(live.FactPlayingSlot), of(live.FactFiredSlot))
		// Muting comes first, so that two sides never sound together.
		mute := c.Mutes[side.Letter]
		if steps := side.MuteSteps(side.Track.ID, mute); mute {
			write.Steps = append(write.Steps, steps...)
		} else {
			unmutes = append(unmutes, steps...)
		}
		if !c.leavesToLane(side) {
			undone := map[bool]string{true: "%s is no longer muted", false: "%s is muted again"}[mute]
			write.Effects = append(write.Effects, side.Effect(of(live.FactMute).Is(mute).Else(fmt.Sprintf(undone, side))))
		}
	}
	write.Steps = append(write.Steps, unmutes...)
	for _, letter := range c.Released {
		write.Steps = append(write.Steps, live.ReEnable(live.FactOf(v.Side(letter).Track.ID, live.FactMute)))
	}
	for _, side := range v.lost() {
		carriers := live.SortedIDs(side.Ref.Carriers(v.Set))
		write.Guards = append(write.Guards, live.OfSong(live.FactTagged.With(string(side.Ref.Tag))).Is(carriers).
			Else(fmt.Sprintf("%s was missing, and may be back", side)))
	}
	c.Faders.AddTo(&write)
	return write
}

// Steps words what the switch changes.
func (c Switch) Steps(v *View) (steps []string) {
	for _, side := range v.Bound() {
		if mute := c.Mutes[side.Letter]; mute && !side.Track.Mute {
			steps = append(steps, fmt.Sprintf("Mute %s", side))
		} else if !mute && side.Track.Mute {
			steps = append(steps, fmt.Sprintf("Unmute %s", side))
		} else if side.MuteLane != NoLane && muteLaneOf(side.Track) == LanePlayed && !slices.Contains(c.Released, side.Letter) {
			steps = append(steps, fmt.Sprintf("Hold the automated mute of %s as it is", side))
		}
	}
	for _, letter := range c.Released {
		if side := v.Side(letter); side.MuteLane != NoLane && (c.Finish || muteLaneOf(side.Track) != LanePlayed) {
			steps = append(steps, fmt.Sprintf("Let the automation of the mute of %s play again", side))
		}
	}
	return append(steps, c.faders(v).Steps()...)
}

// Release hands the mutes of some sides back to any automation that played before. Where Live hides the lanes it may be there unseen.
func (c *Switch) Release(sides ...*SideView) {
	for _, side := range sides {
		if side.MuteLane == LanePlayed || side.MuteLane == NoLane && side.Track.LanesHidden() {
			c.Released = append(c.Released, side.Letter)
		}
	}
}

func anySolo(set *live.Set) bool {
	return slices.ContainsFunc(set.Tracks, func(t live.Track) bool { return t.Solo || t.MutedViaSolo })
}

// keepSwitched keeps, for the reply, the view that a switch's receipt gives, if it gives a whole one.
func (s *Binder) keepSwitched(r *guard.Run, v *View) {
	writes := r.Operation().Writes
	set := afterSwitch(v, &writes[len(writes)-1])
	h, err := Shelf.Get(s.Store, v.ID)
	switch {
	case err != nil:
		s.Log.Warn("cannot read a comparison after switching it", "comparison", v.ID, "error", err)
	case h.Open && anySolo(set) && !anySolo(v.Set):
		s.readings.Delete(v.ID) // the receipt does not say which tracks have been soloed
	case h.Open:
		s.readings.Store(v.ID, set)
		r.Keep(Bind(h, set))
	default:
		s.readings.Delete(v.ID)
		r.Keep(finished(s.followed(h)))
	}
}

// afterSwitch returns the view's reading with the switches that a receipt gives. It keeps its time, as clips and devices were not read again.
func afterSwitch(v *View, write *handles.Write) *live.Set {
	set := v.Set.Clone()
	Refresh(write, live.TheSong, live.FactPlaying, &set.Song.Playing)
	if solos, ok := ReadBack[[]live.TrackID](write, live.OfSong(live.FactSoloed)); ok {
		for i := range set.Tracks {
			set.Tracks[i].Solo = slices.Contains(solos, set.Tracks[i].ID)
		}
	}
	for _, side := range v.Bound() {
		track := set.Track(side.Track.ID)
		Refresh(write, track.ID, live.FactMute, &track.Mute)
		Refresh(write, track.ID, live.FactName, &track.Name)
		Refresh(write, track.ID, live.FactSolo, &track.Solo)
		Refresh(write, track.ID, live.FactMutedViaSolo, &track.MutedViaSolo)
		Refresh(write, track.ID, live.FactPlayingSlot, &track.PlayingSlot)
		Refresh(write, track.ID, live.FactFiredSlot, &track.FiredSlot)
	}
	return set
}

// Refresh sets a value to the fact that a settled write read back, if it did.
func Refresh[T any](write *handles.Write, of live.TrackID, name live.Property, value *T) {
	if found, ok := ReadBack[T](write, live.FactOf(of, name)); ok {
		*value = found
	}
}
