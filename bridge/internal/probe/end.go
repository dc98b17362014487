package probe

import (
	"context"
	"fmt"
	"slices"

	"github.com/reprise-live/reprise/handles"
	"github.com/reprise-live/reprise/handles/guard"
	"github.com/reprise-live/reprise/handles/ledger"
	"github.com/reprise-live/reprise/live"
	"github.com/reprise-live/reprise/live/diff"
	"github.com/reprise-live/reprise/live/fault"
)

var editWords = map[diff.Field]string{
	diff.Name: "has been renamed", diff.Clip: "has a clip that has been added or edited", diff.Device: "has a device that has been added",
	diff.Freeze: "has been frozen or grouped", diff.Group: "has been frozen or grouped",
	diff.Mixer: "has a fader, pan or send that has been moved", diff.Parameters: "has a device that has been edited",
}

// edited says what a fully read track holds that the self-test did not put there, or nothing. recordings are its operations that record.
func (r *record) edited(track *live.Track, left knobs, recordings ...*handles.Operation) string {
	made := diff.Made{Facts: left.facts(), MostDevices: new(r.Devices), Owns: func(clip live.Clip) bool {
		if clip.MIDI {
			return clip.NoteCount == len(pitches) && (r.Clip == "" || clip.Digest == r.Clip)
		}
		return slices.ContainsFunc(recordings, func(o *handles.Operation) bool { return ledger.RecordedBy(o, track, clip) })
	}}
	made.Facts[live.FactName] = live.ValueOf(r.Name)
	if track.Kind == live.MIDITrack || len(r.Tracks) == 1 {
		*made.MostDevices += 1 + r.Effects // the instrument; or the first track's template, if there was no time to count it
	}
	if edits := made.Edits(track); len(edits) > 0 {
		return editWords[edits[0]]
	} else if left.mixer == "" {
		return "is not proved to be as the self-test left it"
	}
	return ""
}

// deletion deletes one of the self-test's tracks, if it is still as it was read.
func deletion(set *live.Set, track *live.Track) guard.Write {
	const label = "the self-test's track"
	return guard.Deletion(set, track, label, track.AsRead(label, live.FactTag)...)
}

// own returns the tracks of a Set that are proved to be the self-test's, and notes those that only carry its tags.
func (m *made) own(open *live.Set, proved bool) (tracks []*live.Track) {
	for _, ref := range m.tracks {
		// Find would take a hand-made copy for a track that has been deleted.
		track := open.Track(ref.ID)
		if track == nil && proved && live.EpochOf(ref.ID) != open.Epoch {
			track = handles.ByTag(open, ref.Tag)
		}
		if track != nil {
			tracks = append(tracks, track)
		}
		for _, each := range ref.Carriers(open) {
			if each != track {
				m.leave(each, "is not proved to be the one that the self-test made")
			}
		}
	}
	return tracks
}

func (m *made) leave(track *live.Track, why string) {
	m.Left = append(m.Left, fmt.Sprintf("The track %s %s.", live.Quote(track.Name), why))
}

// End plans the removal of what the latest self-test made.
func (b Bench) End(ctx context.Context) (*guard.Plan, error) {
	m, err := b.load()
	if err != nil || !m.Open {
		return &guard.Plan{Present: true}, err
	}
	if len(m.comparisons)+len(m.captures) > 0 {
		return nil, fault.New(fault.NotEligible, "the self-test's comparison or capture is not finished").WithNext("reprise selftest --clear")
	}
	open, err := b.Observer.Parts(ctx)
	if err != nil {
		return nil, err
	}
	tracks := m.own(open, b.Observer.Relate(m.Set, open).Proved())
	plan := &guard.Plan{Summary: "Remove what the self-test made", Set: handles.RefOf(open), Warnings: slices.Clone(m.Left)}
	var stopping []live.Step
	if open.Epoch == m.Set.Epoch {
		stopping = append(stopping, live.EndLease(m.Focus, "done"))
		// With a clip of the producer's in the Set, the playing may be theirs.
		if len(open.Where(func(t *live.Track) bool { return len(t.Clips) > 0 && !slices.Contains(tracks, t) })) == 0 {
			stopping = append(stopping, live.StopPlaying().If(live.OfSong(live.FactPlaying).Is(true)))
		}
	}
	basis := []string{m.Name}
	for _, track := range tracks {
		basis = append(basis, string(track.ID))
		plan.Steps = append(plan.Steps, fmt.Sprintf("Delete track %d, %s, unless it has been worked on", track.Index+1, live.Quote(track.Name)))
	}
	plan.Steps = append(plan.Steps, "End the self-test")
	plan.Basis, plan.Reading = basis, open
	plan.Run = func(ctx context.Context, run *guard.Run) error {
		if len(stopping) > 0 {
			if _, err := run.Write(guard.Write{Write: live.Write{Steps: stopping}}); err != nil {
				return err
			}
		}
		for step, track := range tracks {
			if err := b.remove(ctx, run, m, track.ID, step); err != nil {
				return err
			}
		}
		m.Open = false
		return run.Local(m.put, len(tracks))
	}
	return plan, nil
}

func (b Bench) remove(ctx context.Context, run *guard.Run, m *made, id live.TrackID, step int) error {
	set, track, err := handles.ReadOwner(ctx, b.Observer, "trackId", id)
	if fault.Is(err, fault.StaleID) {
		return run.Local(nil, step)
	} else if err != nil {
		return err
	}
	var recordings []*handles.Operation
	if track.Kind == live.AudioTrack && len(track.Clips) > 0 {
		if recordings, err = b.recordings(ctx, m); err != nil {
			return err
		}
	}
	if why := m.edited(track, m.knobs[track.Tag], recordings...); why != "" {
		m.leave(track, why)
		return run.Local(nil, step)
	}
	write := deletion(set, track)
	write.Performs = []int{step}
	_, err = run.Write(write)
	return err
}
