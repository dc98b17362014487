package probe

import (
	"context"
	"slices"
	"strings"

	"github.com/reprise-live/reprise/handles/guard"
	"github.com/reprise-live/reprise/live"
	"github.com/reprise-live/reprise/live/fault"
)

// rounds is the least number of times that the transport is timed, and of calls of update_display that the Timer is counted against.
const rounds = 3

// ticks checks the version, the first selection, and how often and how soon Live calls back.
func (t *trial) ticks(ctx context.Context) error {
	f, edition := t.Findings, t.conn.Edition
	version := t.conn.LiveVersion
	f.noteAs("version", slices.Compare(version[:], []int{12, 0, 5}) >= 0, map[int]string{12: "live-12-0"}[version[0]], "%s", version)
	if f.noteAs("edition", edition != "Lite" && edition != "Intro", strings.ToLower(edition), "%s", edition); edition == "" {
		f.skip("this version does not tell", "edition")
	}
	t.main = t.planned.Tracks[len(t.planned.Tracks)-1].ID
	t.touched = []string{string(t.main)}
	first, err := t.write(guard.Write{Write: live.Write{
		Guards: stillEmpty(t.planned),
		Steps:  []live.Step{live.SelectTrack(t.main), live.Put(live.OfSong(live.FactTag), t.Set.Tag).If(live.OfSong(live.FactTag).Is(""))},
		Read:   []live.Fact{live.OfSong(live.FactSelectedTrack)},
	}})
	if err != nil {
		return err
	}
	f.note("select", value[live.TrackID](first, live.OfSong(live.FactSelectedTrack)) == t.main, "")
	if t.planned.Song.SelectedTrackID == t.main {
		f.skip("the main track was selected already", "select")
	}

	var slowest, span pulse
	for round := 0; round < rounds || span.Displays < rounds; round++ {
		started, stopped, err := t.startAndStop(ctx)
		if err != nil {
			return err
		}
		took := stopped.since(started)
		slowest = pulse{Timers: max(slowest.Timers, took.Timers), Seconds: max(slowest.Seconds, took.Seconds)}
		span = stopped.since(value[pulse](first, live.OfSong(live.FactPulse)))
	}
	f.note("timer", span.Timers > 0, "Timer %.0f a second, update_display %.1f",
		float64(span.Timers)/span.Seconds, float64(span.Displays)/span.Seconds)
	f.note("later-tick", slowest.Timers <= 1, "at most %d calls, %.0f ms", slowest.Timers, slowest.Seconds*1000)
	if f.differs("timer") {
		f.skip("there is no Timer to count by", "later-tick")
	}
	return nil
}

// startAndStop tells when the transport was seen to start, and to stop. The script stops it in the tick in which
// it sees it start: a change that waits for update_display would look prompt if it were made just before one.
func (t *trial) startAndStop(ctx context.Context) (started, stopped pulse, err error) {
	playing := live.OfSong(live.FactPlaying)
	start, stop := watch(playing.Is(false), patience), watch(playing.Is(true).OnceStarted(), patience)
	start.Cleanup = []live.Step{live.StopPlaying().To("stop playback")}
	stop.Start, stop.StartWithin = new(playing.Is(true)), patience.Seconds()
	a, err := t.write(guard.Write{
		Write:    live.Write{Steps: []live.Step{live.StartPlaying()}, Leases: []live.Lease{stop, start}},
		Purposes: map[live.LeaseID]string{start.ID: "Stop playback"},
	})
	if err != nil {
		return started, stopped, err
	}
	var at [2]pulse
	for i, lease := range []live.Lease{start, stop} {
		seen, err := t.watched(ctx, a, lease)
		if err != nil {
			return started, stopped, err
		} else if !seen.changed {
			return started, stopped, fault.New(fault.WriteFailed, "Live's transport did not respond")
		}
		at[i] = seen.at
	}
	return at[0], at[1], nil
}

func (t *trial) stop(ctx context.Context) error {
	if _, err := t.write(guard.Write{Write: live.Write{Steps: []live.Step{live.StopPlaying()}}}); err != nil {
		return err
	}
	return t.run.Await(ctx, patience, live.OfSong(live.FactPlaying).Is(false).Else("Live did not stop"))
}

// launch checks what stopping does to a clip, and hands the selection back.
func (t *trial) launch(ctx context.Context) error {
	clip := t.Part.ClipID
	playing := live.FactOf(clip, live.FactPlaying)
	if _, err := t.write(guard.Write{Write: live.Write{Steps: []live.Step{live.FireOn(clip, live.Unquantized)}}}); err != nil {
		return err
	}
	if err := t.run.Await(ctx, patience, playing.Is(true).Else("the clip did not start"), live.OfSong(live.FactPlaying).Is(true).Else("Live did not play")); err != nil {
		return err
	}
	if err := t.stop(ctx); err != nil {
		return err
	}
	values, err := t.conn.Facts(ctx, playing)
	if err != nil {
		return err
	}
	t.Findings.note("stop-keeps-clips", values[0].Equals(true), "")
	if _, err := t.run.Write(guard.Write{Write: live.Write{
		Steps: []live.Step{live.StopClip(clip), live.Put(live.FactOf(t.part, live.FactMute), false), live.EndLease(t.Focus, "done")},
	}}); err != nil {
		return err
	}
	_, err = t.ended(ctx, t.Focus)
	return err
}
