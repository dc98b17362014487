package capture

import (
	"context"

	"github.com/reprise-live/reprise/capture/take"
	"github.com/reprise-live/reprise/handles"
	"github.com/reprise-live/reprise/handles/guard"
	"github.com/reprise-live/reprise/handles/section"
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

// The places of the lease's notes. One for each of the capture's Sides follows them.
const (
	noteTake = iota
	noteStart
	noteFirstSide
)

// launch is a planned capture: it makes the track, routes it, and fires the take.
type launch struct {
	recorder *take.Recorder
	handle   *Handle
	planned  *live.Set
	// section is started with the take, if there is one. parts reads the Set for that.
	section *section.Section
	parts   func(context.Context) (*live.Set, error)
}

// ready guards both the first write and the last.
func (l *launch) ready() []live.Check {
	playing := live.OfSong(live.FactPlaying).Is(true).Ineligible("Live is no longer playing")
	if !l.planned.Song.Playing {
		playing = live.OfSong(live.FactPlaying).Is(false).Else("Live has been started since this was planned")
	}
	return []live.Check{
		playing,
		live.OfSong(live.FactTempo).Is(l.planned.Song.Tempo).Else("the tempo has changed since this was planned"),
		live.OfSong(live.FactSceneTriggered).Is(false).Ineligible("a scene is about to launch, which would stop the take"),
	}
}

// create returns the write that makes the track, and stores the capture.
func (l *launch) create() guard.Write {
	write, track := l.recorder.Create(), l.recorder.Tracks[0]
	write.Guards, write.Performs, write.Opens = append(write.Guards, l.ready()...), []int{0}, true
	write.Effects = []live.Effect{{
		Check: track.Fact(live.FactMute).Is(true).Else("the track " + live.Quote(track.Name) + " is no longer muted"), Tag: track.Tag,
	}}
	write.Commit = func(tx *handles.Tx) (err error) {
		if l.handle.Reading, err = tx.PutReading(l.planned); err != nil {
			return err
		}
		return Shelf.Put(tx, l.handle)
	}
	return write
}

func (l *launch) run(ctx context.Context, run *guard.Run) error {
	l.handle.Body.OperationID = run.Operation().ID
	created, err := run.Write(l.create())
	if err != nil {
		return err
	}
	if err := l.recorder.Route(ctx, run, created, 1); err != nil {
		return err
	}
	write := l.arm()
	on := live.Unquantized
	if l.section != nil {
		if on, err = l.cue(ctx, &write); err != nil {
			return err
		}
	}
	write.Steps = append(write.Steps, l.recorder.Record(l.handle.Body.Beats, on)...)
	_, err = run.Write(write)
	return err
}

// cue has the write start the section, and returns the quantization on which the take begins with it.
func (l *launch) cue(ctx context.Context, write *guard.Write) (live.Quantization, error) {
	now, err := l.parts(ctx)
	if err != nil {
		return 0, err
	}
	lease := &write.Leases[0]
	start := l.section.Start(now, section.Options{Lease: lease.ID})
	write.Guards, write.Steps = append(write.Guards, start.Guards...), append(write.Steps, start.Steps...)
	if lease.StartWithin += take.LaunchWait(now.Song); !l.planned.Song.Playing {
		lease.After = append(lease.After, l.recorder.StopPlaying(now, take.Launched(now, *l.section)))
	}
	return start.On, nil
}

// arm returns the write that arms the track, under the lease that ends the take whatever happens.
func (l *launch) arm() guard.Write {
	c, track := &l.handle.Body, l.recorder.Tracks[0]
	write := l.recorder.Arm(c.Lease)
	write.Guards, write.Performs = append(write.Guards, l.ready()...), []int{2}
	write.Effects = []live.Effect{{Check: track.Fact(live.FactTake).IsNot(nil).Else("the track holds no take"), Tag: track.Tag, Later: true}}

	lease := &write.Leases[0]
	lease.Start, lease.StartWithin = new(track.Fact(live.FactTakeBegun).Is(true)), startSeconds
	lease.Seconds, lease.While = c.Seconds()+overrunSeconds, l.conditions()
	// A note keeps the last value that its fact had, so these hold even if no daemon hears of them in time.
	lease.Notes = append(lease.Notes, track.Fact(live.FactTakeStart))
	for _, side := range c.Sides {
		lease.Notes = append(lease.Notes, live.FactOf(side.Track, live.FactSounding))
	}
	return write
}

// conditions are what ends the take. The first to fail gives the reason, so causes come before what they bring about.
func (l *launch) conditions() (conditions []live.Check) {
	c, track := &l.handle.Body, l.recorder.Tracks[0]
	of := track.Fact
	ends := func(reason Reason, checks ...live.Check) {
		for _, check := range checks {
			conditions = append(conditions, check.Else(string(reason)))
		}
	}
	ends(trackDeleted, live.OfSong(live.FactTagged.With(track.Tag)).IsNot([]string{}))
	if track.Source != "" {
		ends(sourceDeleted, live.FactOf(track.Source, live.FactExists).Is(true))
	}
	// Moving a track may make it a new object, which has the tag but none of the old one's facts.
	ends(trackMoved, of(live.FactIndex).Stays())
	playing, noScene, tempo := live.OfSong(live.FactPlaying).Is(true), live.OfSong(live.FactSceneTriggered).Is(false), live.OfSong(live.FactTempo).Stays()
	// Starting a section brings these about, so they count only once the take has begun.
	if !l.planned.Song.Playing {
		playing = playing.OnceStarted()
	}
	if l.section != nil && l.section.Slot != nil {
		noScene, tempo = noScene.OnceStarted(), live.OfSong(live.FactTempo).Is(c.Tempo).OnceStarted()
	}
	ends(playbackStopped, playing)
	ends(sceneLaunched, noScene, of(live.FactCutByScene.With(c.Beats)).IsNot(true).OnceStarted())
	ends(tempoChanged, tempo)
	ends(otherRecording, l.recorder.Alone())
	ends(trackEdited, track.Routed()...)
	ends(trackEdited, of(live.FactArm).Is(true), of(live.FactName).Stays(), of(live.FactSolo).Stays(), of(live.FactMixer).Stays(),
		of(live.FactDeviceCount).Stays(), of(live.FactClipCount).Is(1).OnceStarted())
	ends(ranOut, of(live.FactRecording).Is(true).OnceStarted())
	return conditions
}
