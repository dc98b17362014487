package levels

import (
	"fmt"
	"iter"
	"slices"

	"github.com/reprise-live/reprise/capture/take"
	"github.com/reprise-live/reprise/handles/guard"
	"github.com/reprise-live/reprise/live"
)

const (
	// graceSeconds is how long the script waits for a daemon that is late before it restores the mix.
	graceSeconds = 8
	// attendedSeconds is how long it waits for one that has gone silent, however long the take.
	attendedSeconds = 3.5

	trackEdited = "the temporary track was edited"
	// nobody stands for the turn before the first part's.
	nobody = -1
)

// create returns the write that makes the temporary tracks, with the lease's first terms: to delete them again.
func (a *audition) create() guard.Write {
	write := a.recorder.Create()
	write.Guards = slices.Concat(write.Guards, a.mix(nobody), a.sounds(),
		[]live.Check{live.OfSong(live.FactPlaying).Is(a.set.Song.Playing).Else("Live has been started or stopped since this was planned")})
	lease := live.Lease{ID: a.lease, Seconds: take.RoutingWait.Seconds() + graceSeconds, Attended: attendedSeconds}
	for _, track := range a.recorder.Tracks {
		lease.After = append(lease.After, track.Removal(track.Fact(live.FactClipCount).Is(0)))
	}
	write.Leases, write.Performs = append(write.Leases, lease), a.performs(stepCreate)
	write.Purposes = map[live.LeaseID]string{a.lease: a.steps[len(a.steps)-1]}
	return write
}

// terms returns the lease during a turn, built on the recorder's own, which stops the takes and disarms their tracks.
func (a *audition) terms(turn int, seconds float64) live.Lease {
	lease := a.recorder.WindDown(a.lease)
	lease.Seconds, lease.Attended, lease.Strict, lease.While = seconds+graceSeconds, attendedSeconds, true, a.conditions(turn)
	if !a.set.Song.Playing {
		lease.After = append(lease.After, a.recorder.StopPlaying(a.set, a.launched()))
	}
	for _, track := range a.recorder.Tracks {
		clips := track.Fact(live.FactClipCount)
		ours := []live.Check{clips.Is(1)}
		if clip := a.clips[track]; clip != "" {
			ours = append(ours, live.FactOf(clip, live.FactTrack).Is(track.ID))
		}
		// At most one of the two runs, as nothing holds of a deleted track.
		lease.After = append(lease.After, track.Removal(ours...), track.Removal(clips.Is(0)))
	}
	for _, part := range a.idle {
		// Stopping a clip cancels whatever is queued on its track. A launch of the producer's ends the clip anyway.
		last := live.FactOf(part.Clip.ID, live.FactLaunchedLast)
		lease.Cleanup = append(lease.Cleanup, live.StopClip(part.Clip.ID).If(last.Is(true)).To("stop "+part.Name))
		lease.Quiet = append(lease.Quiet, last.Is(false).Else(part.Name+" did not stop"))
	}
	return lease
}

// launched returns the slots that the audition fires.
func (a *audition) launched() map[live.TrackID]int {
	if a.cue != nil {
		return take.Launched(a.cue.planned, a.cue.Section)
	}
	launched := map[live.TrackID]int{}
	for _, each := range a.idle {
		launched[each.Track.ID] = *each.Clip.Slot
	}
	return launched
}

// conditions are what the script watches on every tick of a turn. The first to fail gives the reason, so causes come before effects.
func (a *audition) conditions(turn int) []live.Check {
	var present, unedited, recording []live.Check
	for _, track := range a.recorder.Tracks {
		of := track.Fact
		present = append(present, of(live.FactExists).Is(true).Else("the temporary track was deleted or moved"))
		// This looks at every track, which is too much to do for several. A copy that records is noticed all the same.
		if !a.together {
			present = append(present, live.OfSong(live.FactTagged.With(track.Tag)).Is([]live.TrackID{track.ID}).
				Else("the temporary track was duplicated, and its copy may still be armed"))
		}
		for _, check := range append(track.Routed(), of(live.FactName).Is(track.Name), of(live.FactFrozen).Is(false)) {
			unedited = append(unedited, check.Else(trackEdited))
		}
		unedited = append(unedited, of(live.FactArm).Is(true).Else("the temporary track was disarmed"))
		recording = append(recording, of(live.FactRecording).Is(true).Else("the recording was stopped"))
	}
	noScene := live.OfSong(live.FactSceneTriggered).Is(false).Else("a scene was launched")
	if a.cue != nil && a.cue.Slot != nil {
		noScene = noScene.OnceStarted()
	}
	checks := slices.Concat(present, []live.Check{
		live.OfSong(live.FactPlaying).Is(true).Else("playback was stopped").OnceStarted(),
		noScene,
		a.recorder.Alone().Else("Live began to record on another track"),
	}, a.mix(turn), unedited)
	if turn == nobody {
		return checks
	}
	for _, part := range a.parts {
		if a.stretch.arranged {
			checks = append(checks, live.FactOf(part.Track.ID, live.FactPlayingSlot).Is(followsArrangement).Else("a Session clip took over from "+part.Name))
		} else if !a.stretch.once {
			checks = append(checks, live.FactOf(part.Clip.ID, live.FactPlaying).Is(true).Else(part.Name+" stopped playing its clip"))
		}
	}
	return append(checks, recording...)
}

// mix returns the tempo, loop, solos, mutes and faders that hold during a turn. Post FX comes before solos and mutes, which are then free.
func (a *audition) mix(turn int) []live.Check {
	now := a.set.Song
	var checks []live.Check
	// A cue sets the tempo or the loop itself. Its lease holds the loop.
	if a.cue == nil || turn != nobody {
		checks = append(checks, live.OfSong(live.FactTempo).Is(a.stretch.tempo).Else("the tempo changed"))
	}
	if a.stretch.arranged && a.cue == nil {
		const moved = "Live's loop was changed"
		checks = append(checks, live.OfSong(live.FactLoop).Is(true).Else(moved),
			live.OfSong(live.FactLoopStart).Is(now.LoopStartBeats).Else(moved), live.OfSong(live.FactLoopLength).Is(now.LoopLengthBeats).Else(moved))
	}
	for name, track := range a.tracks() {
		of := func(fact live.Property) live.Fact { return live.FactOf(track.ID, fact) }
		checks = append(checks, of(live.FactExists).Is(true).Else(name+" was deleted or moved"))
		if track.Kind != live.MainTrack && !a.together {
			checks = append(checks, of(live.FactMute).Is(a.muted(track, turn)).Else(name+" was muted or unmuted"))
		}
		if fader := track.Content.Mixer.Volume; !fader.Moves() {
			checks = append(checks, of(live.FactVolume).Is(fader.Value).Else(fmt.Sprintf("the fader of %s was moved", name)))
		}
	}
	if a.together {
		return checks
	}
	return append(checks, live.OfSong(live.FactSoloed).Is(live.SortedIDs(a.soloedIn(turn))).Else("a solo was changed"))
}

// sounds returns what costs too much to watch on every tick, and so is guarded at each switch.
func (a *audition) sounds() []live.Check {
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
func (a *audition) tracks() iter.Seq2[string, *live.Track] {
	return func(yield func(string, *live.Track) bool) {
		for _, part := range a.parts {
			if !yield(part.Name, part.Track) {
				return
			}
		}
		for _, track := range a.downstream() {
			if !yield(live.Quote(track.Name), track) {
				return
			}
		}
	}
}

func (a *audition) muted(track *live.Track, turn int) bool {
	heard := turn != nobody && (a.parts[turn].Track == track || slices.Contains(a.parts[turn].Downstream, track))
	return track.Mute && !heard
}

func (a *audition) soloedIn(turn int) []*live.Track {
	if turn == nobody {
		return a.soloed()
	}
	return []*live.Track{a.parts[turn].Track}
}

// handOver returns the steps from one turn to the next. The new solo comes first, so that the whole Set never blares between two.
func (a *audition) handOver(turn int) []live.Step {
	if a.together {
		return []live.Step{}
	}
	next := a.parts[turn].Track
	steps := []live.Step{live.Put(live.FactOf(next.ID, live.FactSolo), true).Under(a.lease)}
	for _, track := range a.soloedIn(turn - 1) {
		if track != next {
			steps = append(steps, live.Put(live.FactOf(track.ID, live.FactSolo), false).Under(a.lease))
		}
	}
	for _, track := range a.tracks() {
		if mute := a.muted(track, turn); mute != a.muted(track, turn-1) {
			steps = append(steps, live.Put(live.FactOf(track.ID, live.FactMute), mute).Under(a.lease))
		}
	}
	return steps
}
