package probe

import (
	"cmp"
	"context"
	"time"

	"github.com/reprise-live/reprise/capture/audio"
	"github.com/reprise-live/reprise/capture/take"
	"github.com/reprise-live/reprise/handles"
	"github.com/reprise-live/reprise/handles/guard"
	"github.com/reprise-live/reprise/live"
	"github.com/reprise-live/reprise/live/fault"
)

const (
	// tapPhase is how long the part is recorded before a solo elsewhere, and again after. Half of each is listened to.
	tapPhase = 800 * time.Millisecond
	// tapBeats outlasts any such take, which its lease ends.
	tapBeats = 1024
	// attendedSeconds is how long that take goes on with no daemon.
	attendedSeconds = 3.5
)

var tapChecks = []string{"post-fx-muted", "post-fx-solo"}

// tap records the muted part at Post FX, as level matching does, and deletes the recording track.
func (t *trial) tap(ctx context.Context) error {
	f := t.Findings
	if f.differs("audio-device") || f["take-lock"].Result != asAssumedResult || f["load-shows"].Result == notObservedResult {
		f.skip("there is no instrument, or no take that can be listened to", append(tapChecks, "channel-list", "channel-labels", "copy-input")...)
		return nil
	}
	track, err := t.addTap(ctx)
	if err != nil {
		return err
	}
	if err := t.copyTap(ctx, track); err != nil {
		return err
	}
	recorded, err := t.recordTap(ctx, track)
	if err != nil {
		return err
	}
	f.tapped(ctx, recorded)
	if err := t.stop(ctx); err != nil {
		return err
	}
	return t.remove(ctx, track)
}

// recorderOn returns the recorder of a track that is there already, so that no edition's limit applies.
func (t *trial) recorderOn(ctx context.Context, track, source live.TrackID) (*take.Recorder, *live.Set, error) {
	open, err := t.Observer.Outline(ctx)
	if err != nil {
		return nil, nil, err
	}
	recorder, err := take.NewRecorder(open, "", true, take.Input{Name: t.Name, Source: source})
	if err == nil {
		recorder.Tracks[0].ID = track
	}
	return recorder, open, err
}

// addTap adds an audio track that listens to the part.
func (t *trial) addTap(ctx context.Context) (live.TrackID, error) {
	tag := handles.NewTag()
	a, err := t.add(tag, live.Write{Steps: []live.Step{
		live.CreateAudioTrack(fresh, tag), live.Put(live.FactOf(fresh, live.FactName), t.Name), live.Put(live.FactOf(fresh, live.FactMute), true),
		live.SelectTrack(t.main),
	}})
	if err != nil {
		return "", err
	}
	recorder, _, err := t.recorderOn(ctx, a.made, t.part)
	if err != nil {
		return "", err
	}
	err = recorder.Connect(ctx, t.run)
	if died, unread := take.TapCrashed(t.Store); unread == nil && (err == nil || died) {
		t.Findings.note("channel-list", !died, "")
		err = cmp.Or(err, t.run.Local(t.put))
	}
	if err != nil {
		return "", err
	}
	values, err := t.conn.Facts(ctx, live.FactOf(a.made, live.FactInputChannel))
	if err == nil {
		t.Findings.note("channel-labels", values[0].Equals(live.PostFX), "")
	}
	return a.made, err
}

// copyTap checks what a copy of an audio track listens to, and deletes the copy.
func (t *trial) copyTap(ctx context.Context, track live.TrackID) error {
	tag, source := handles.NewTag(), live.FactOf(fresh, live.FactSource)
	a, err := t.add(tag, live.Write{Steps: []live.Step{live.DuplicateTrack(track, fresh, tag)}, Read: []live.Fact{source}})
	if err != nil {
		return err
	}
	t.Findings.note("copy-input", value[live.TrackID](a, source) == t.part, "")
	return t.remove(ctx, a.made)
}

// recordTap plays the part into a take, half of which has another track soloed.
func (t *trial) recordTap(ctx context.Context, track live.TrackID) (live.Take, error) {
	recorder, open, err := t.recorderOn(ctx, track, t.part)
	if err != nil {
		return live.Take{}, err
	}
	id, clip := guard.NewLease(), t.Part.ClipID
	w := recorder.Arm(id)
	w.Steps = append(append(w.Steps, live.FireOn(clip, live.Unquantized)), recorder.Record(tapBeats, live.Unquantized)...)
	lease := &w.Leases[0]
	lease.Seconds, lease.Attended = patience.Seconds(), attendedSeconds
	lease.Cleanup = append(lease.Cleanup, live.StopClip(clip).To("stop the clip"))
	lease.After = append(lease.After, live.StopPlaying().To("stop playback"))
	if _, err := t.write(w); err != nil {
		return live.Take{}, err
	}
	if err := t.run.Await(ctx, patience, live.FactOf(track, live.FactRecording).Is(true).Else("Live did not begin to record")); err != nil {
		return live.Take{}, err
	}
	for _, step := range []live.Step{live.Put(live.FactOf(open.Tracks[0].ID, live.FactSolo), true).Under(id), live.EndLease(id, "recorded")} {
		if !guard.Pause(ctx, tapPhase) {
			return live.Take{}, context.Cause(ctx)
		}
		if _, err := t.write(guard.Write{Write: live.Write{Steps: []live.Step{step}, Holding: []live.LeaseID{id}}}); err != nil {
			return live.Take{}, err
		}
	}
	state, err := t.ended(ctx, id)
	if err != nil {
		return live.Take{}, err
	} else if len(state.Notes) == 0 {
		return live.Take{}, fault.New(fault.WriteFailed, "Live did not say where it put the take")
	}
	recorded, _ := live.As[live.Take](state.Notes[0])
	return recorded, nil
}

// tapped judges a take by whether its beginning and its end have any sound.
func (f findings) tapped(ctx context.Context, recorded live.Take) {
	if recorded.StartFrame == nil {
		f.skip("Live does not tell where the take begins", tapChecks...)
		return
	}
	file, err := audio.Open(recorded.Path)
	if err != nil {
		f.skip("the take cannot be read", tapChecks...)
		return
	}
	defer file.Close()
	format := file.Format()
	frames := int64(tapPhase.Seconds() / 2 * float64(format.SampleRate))
	first, errFirst := file.Analyze(ctx, audio.Window{Start: int64(*recorded.StartFrame), Frames: frames}, audio.Options{})
	last, errLast := file.Analyze(ctx, audio.Window{Start: min(format.Frames, recorded.Frames) - frames*3/2, Frames: frames}, audio.Options{})
	if errFirst != nil || errLast != nil {
		f.skip("the take is too short", tapChecks...)
		return
	}
	f.note("post-fx-muted", !first.Silent, "")
	if f.note("post-fx-solo", !last.Silent, ""); first.Silent {
		f.skip("a muted track is silent there anyway", "post-fx-solo")
	}
}
