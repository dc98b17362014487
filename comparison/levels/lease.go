package levels

import (
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/reprise-live/reprise/capture"
	"github.com/reprise-live/reprise/live"
)

const (
	// graceSeconds is how long the script waits for a daemon that is late before it restores the mix.
	graceSeconds = 8
	// attendedSeconds is how long it waits for one that has gone silent, however long the take.
	attendedSeconds = 3.5
	// routingSeconds outlasts the recorder's wait for Live to list a new track's inputs.
	routingSeconds = 35

	trackEdited = "the temporary track was edited"
	// nobody stands for the turn before the first part's.
	nobody = -1
)

// firstLease is taken out with the track. It knows the track only as it is once that write has run.
func (a *Audition) firstLease() live.Lease {
	var untouched []live.Check
	for _, fact := range fingerprint(capture.Added) {
		untouched = append(untouched, fact.Stays())
	}
	return live.Lease{
		ID: a.Lease, Start: new(live.FactOf(capture.Added, live.FactCanResample).Is(true)), StartWithin: routingSeconds, Seconds: graceSeconds,
		Attended: attendedSeconds,
		After:    []live.Step{remove(capture.Added, untouched, live.FactOf(capture.Added, live.FactClipCount).Is(0))},
	}
}

// fingerprint lists what must be as it was for the temporary track to count as unedited.
func fingerprint[T ~string](track T) []live.Fact {
	var facts []live.Fact
	for _, name := range []live.Property{live.FactName, live.FactMute, live.FactMixer, live.FactDevices, live.FactFrozen} {
		facts = append(facts, live.FactOf(track, name))
	}
	return facts
}

func remove[T ~string](track T, untouched []live.Check, holds ...live.Check) live.Step {
	return live.DeleteTrack(track).If(slices.Concat(untouched, holds)...).To("delete the temporary track")
}

// lease returns the terms while it is a part's turn, built on the recorder's own, which stop the take and disarm its track.
func (a *Audition) lease(turn int, seconds float64) live.Lease {
	lease, track := a.recorder.Arm(a.Lease).Leases[0], a.recorder.Track.ID
	lease.Seconds, lease.Attended, lease.Strict, lease.While = seconds+graceSeconds, attendedSeconds, true, a.conditions(turn)
	clips := live.FactOf(track, live.FactClipCount)
	ours := []live.Check{clips.Is(1)}
	if a.take != "" {
		ours = append(ours, live.FactOf(a.take, live.FactTrack).Is(track))
	}
	// At most one of the two runs, as nothing holds of a deleted track.
	lease.After = []live.Step{remove(track, a.untouched, ours...), remove(track, a.untouched, clips.Is(0))}
	for _, part := range a.idle {
		// Stopping a clip cancels whatever is queued on its track. A launch of the producer's ends the clip anyway.
		last := live.FactOf(part.Clip.ID, live.FactLaunchedLast)
		lease.Cleanup = append(lease.Cleanup, live.StopClip(part.Clip.ID).If(last.Is(true)).To("stop "+part.Name))
		lease.Quiet = append(lease.Quiet, last.Is(false).Else(part.Name+" did not stop"))
	}
	if !a.set.Song.Playing {
		lease.After = append(lease.After, a.stopPlaying())
	}
	return lease
}

// stopPlaying returns the step that stops Live again, unless the producer has since launched or begun to record anything.
func (a *Audition) stopPlaying() live.Step {
	known := []string{fmt.Sprintf("%s=0", a.recorder.Track.ID)}
	// A stopped Live keeps its clips launched, and they sound again when it starts.
	for _, track := range a.set.Where(func(t *live.Track) bool { return t.PlayingSlot != nil && *t.PlayingSlot >= 0 }) {
		known = append(known, fmt.Sprintf("%s=%d", track.ID, *track.PlayingSlot))
	}
	for _, part := range a.idle {
		known = append(known, fmt.Sprintf("%s=%d", part.Track.ID, *part.Clip.Slot))
	}
	return live.StopPlaying().
		If(song(live.FactPlaying).Is(true), song(live.FactSceneTriggered).Is(false), song(live.FactInUseBesides.With(strings.Join(known, ","))).Is(false)).
		To("stop playback")
}

// conditions are what the script watches on every tick of a turn. The first to fail gives the reason, so causes come before effects.
func (a *Audition) conditions(turn int) []live.Check {
	of := func(name live.Property) live.Fact { return live.FactOf(a.recorder.Track.ID, name) }
	checks := slices.Concat([]live.Check{
		of(live.FactExists).Is(true).Else("the temporary track was deleted or moved"),
		song(live.FactTagged.With(string(a.recorder.Track.Tag))).Is([]live.TrackID{a.recorder.Track.ID}).
			Else("the temporary track was duplicated, and its copy may still be armed"),
		song(live.FactPlaying).Is(true).Else("playback was stopped").OnceStarted(),
		song(live.FactSceneTriggered).Is(false).Else("a scene was launched"),
		of(live.FactOthersRecording).IsNot(true).Else("Live began to record on another track"),
		of(live.FactName).Is(trackName).Else(trackEdited), of(live.FactMute).Is(true).Else(trackEdited), of(live.FactFrozen).Is(false).Else(trackEdited),
		of(live.FactInput).Is(live.Resampling).Else(trackEdited), of(live.FactArm).Is(true).Else("the temporary track was disarmed"),
	}, a.mix(turn))
	if turn == nobody {
		return checks
	}
	for _, part := range a.parts {
		if a.stretch.arranged {
			checks = append(checks, live.FactOf(part.Track.ID, live.FactPlayingSlot).Is(part.Track.PlayingSlot).Else("a Session clip took over from "+part.Name))
		} else {
			checks = append(checks, live.FactOf(part.Clip.ID, live.FactPlaying).Is(true).Else(part.Name+" stopped playing its clip"))
		}
	}
	return append(checks, of(live.FactRecording).Is(true).Else("the recording was stopped"))
}

// mix returns the tempo, loop, solos, mutes and faders that hold during a turn.
func (a *Audition) mix(turn int) []live.Check {
	now := a.set.Song
	checks := []live.Check{song(live.FactTempo).Is(now.Tempo).Else("the tempo changed")}
	if a.stretch.arranged {
		const moved = "Live's loop was changed"
		checks = append(checks, song(live.FactLoop).Is(true).Else(moved),
			song(live.FactLoopStart).Is(now.LoopStartBeats).Else(moved), song(live.FactLoopLength).Is(now.LoopLengthBeats).Else(moved))
	}
	for name, track := range a.tracks() {
		of := func(fact live.Property) live.Fact { return live.FactOf(track.ID, fact) }
		checks = append(checks, of(live.FactExists).Is(true).Else(name+" was deleted or moved"))
		if track.Kind != live.MainTrack {
			checks = append(checks, of(live.FactMute).Is(a.muted(track, turn)).Else(name+" was muted or unmuted"))
		}
		if fader := track.Content.Mixer.Volume; !fader.Moves() {
			checks = append(checks, of(live.FactVolume).Is(fader.Value).Else(fmt.Sprintf("the fader of %s was moved", name)))
		}
	}
	soloed := []live.TrackID{}
	for _, track := range a.soloedIn(turn) {
		soloed = append(soloed, track.ID)
	}
	slices.Sort(soloed)
	return append(checks, song(live.FactSoloed).Is(soloed).Else("a solo was changed"))
}

// sounds returns what costs too much to watch on every tick, and so is guarded at each switch.
func (a *Audition) sounds() []live.Check {
	var checks []live.Check
	for name, track := range a.tracks() {
		checks = append(checks,
			live.FactOf(track.ID, live.FactDevices).Is(track.Content.DevicesDigest).Else(fmt.Sprintf("a device of %s was changed", name)),
			live.FactOf(track.ID, live.FactMixer).Is(track.Content.Mixer.Digest).Else(fmt.Sprintf("the mixer of %s was changed", name)))
	}
	for _, part := range a.parts {
		checks = append(checks, live.FactOf(part.Clip.ID, live.FactContent).Is(part.Clip.Digest).Else(fmt.Sprintf("the clip of %s was edited", part.Name)))
	}
	return checks
}

// tracks yields each track that shapes a take, under its name for a person.
func (a *Audition) tracks() iter.Seq2[string, *live.Track] {
	return func(yield func(string, *live.Track) bool) {
		for _, part := range a.parts {
			if !yield(part.Name, part.Track) {
				return
			}
		}
		for _, track := range a.downstream() {
			if !yield(fmt.Sprintf("%q", track.Name), track) {
				return
			}
		}
	}
}

func (a *Audition) muted(track *live.Track, turn int) bool {
	heard := turn != nobody && (a.parts[turn].Track == track || slices.Contains(a.parts[turn].Downstream, track))
	return track.Mute && !heard
}

func (a *Audition) soloedIn(turn int) []*live.Track {
	if turn == nobody {
		return a.soloed()
	}
	return []*live.Track{a.parts[turn].Track}
}

// handOver returns the steps from one turn to the next. The new solo comes first, so that the whole Set never blares between two.
func (a *Audition) handOver(turn int) []live.Step {
	next := a.parts[turn].Track
	steps := []live.Step{live.Put(live.FactOf(next.ID, live.FactSolo), true).Under(a.Lease)}
	for _, track := range a.soloedIn(turn - 1) {
		if track != next {
			steps = append(steps, live.Put(live.FactOf(track.ID, live.FactSolo), false).Under(a.Lease))
		}
	}
	for _, track := range a.tracks() {
		if mute := a.muted(track, turn); mute != a.muted(track, turn-1) {
			steps = append(steps, live.Put(live.FactOf(track.ID, live.FactMute), mute).Under(a.Lease))
		}
	}
	return steps
}
