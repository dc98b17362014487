package capture

import (
	"context"

	"github.com/reprise-live/reprise/handles"
	"github.com/reprise-live/reprise/handles/guard"
	"github.com/reprise-live/reprise/live"
)

const (
	// overrunSeconds is how long a take may outlast its length before the lease stops it.
	overrunSeconds = 3
	// startSeconds is how long Live gets to begin recording.
	startSeconds = 5
	// ranOut is the lease's reason when the take ends by itself.
	ranOut = "recorded"
)

// record makes the track, routes it and launches the take, in three writes.
func record(ctx context.Context, run *guard.Run, recorder *Recorder, h *Handle, planned *live.Set) error {
	playing := []live.Check{
		song(live.FactPlaying).Is(true).Ineligible("Live is no longer playing"),
		song(live.FactTempo).Is(h.Body.Tempo).Else("the tempo has changed since this was planned"),
		song(live.FactSceneTriggered).Is(false).Ineligible("a scene is about to launch, which would stop the take"),
	}
	create := recorder.Create()
	create.Guards, create.Performs, create.Opens = append(create.Guards, playing...), []int{0}, true
	create.Commit = func(tx *handles.Tx) (err error) {
		if h.Observation, err = tx.PutReading(planned); err != nil {
			return err
		}
		return Shelf.Put(tx, h)
	}
	created, err := run.Write(create)
	if err != nil {
		return err
	}
	if err := recorder.Route(ctx, run, created, 1); err != nil {
		return err
	}
	launch := launchWrite(recorder, &h.Body)
	launch.Guards, launch.Performs = append(launch.Guards, playing...), []int{2}
	_, err = run.Write(launch)
	return err
}

// launchWrite arms the recorder and fires its first slot, under the lease that ends the take whatever happens.
func launchWrite(r *Recorder, c *Capture) guard.Write {
	write := r.Arm(c.Lease)
	write.Guards = append(write.Guards, r.fact(live.FactClipCount).Is(0).Else("a clip has been put on the new track"))
	write.Steps = append(write.Steps, live.Record(r.Track.ID, c.Beats, live.Unquantized))
	write.Effects = []handles.Effect{{Check: r.fact(live.FactTake).IsNot(nil).Else("the track holds no take"), Tag: r.Track.Tag, Later: true}}

	lease := &write.Leases[0]
	lease.Start, lease.StartWithin = new(r.fact(live.FactTakeBegun).Is(true)), startSeconds
	lease.Seconds = c.Seconds() + overrunSeconds
	ends := func(reason Reason, checks ...live.Check) {
		for _, check := range checks {
			lease.While = append(lease.While, check.Else(string(reason)))
		}
	}
	// The first to fail gives the reason, so causes come before what they bring about.
	ends(trackDeleted, song(live.FactTagged.With(string(r.Track.Tag))).IsNot([]string{}))
	// Moving a track may make it a new object, which has the tag but none of the old one's facts.
	ends(trackMoved, r.fact(live.FactIndex).Stays())
	ends(playbackStopped, song(live.FactPlaying).Is(true))
	ends(sceneLaunched, song(live.FactSceneTriggered).Is(false), r.fact(live.FactCutByScene.With(c.Beats)).IsNot(true).OnceStarted())
	ends(tempoChanged, song(live.FactTempo).Stays())
	ends(otherRecording, r.fact(live.FactOthersRecording).IsNot(true))
	ends(trackEdited, r.routed()...)
	ends(trackEdited, r.fact(live.FactArm).Is(true), r.fact(live.FactName).Stays(), r.fact(live.FactSolo).Stays(), r.fact(live.FactMixer).Stays(),
		r.fact(live.FactDeviceCount).Stays(), r.fact(live.FactClipCount).Is(1).OnceStarted())
	ends(ranOut, r.fact(live.FactRecording).Is(true).OnceStarted())
	return write
}
