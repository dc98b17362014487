// Package probe is the daemon's part of a self-test: it tries out, on tracks of its own in an empty Set,
// the behaviours of Live that the simulator assumes, and removes those tracks again.
//
// A track's tag is on disk before the track is made, so any later daemon can remove it. Only a track that
// is proved to be the self-test's, and has gained no clip, note, device or name and had no knob moved, is deleted.
// Each behaviour is tried once or a few times, so a finding says what happened then, not what always does.
package probe

import (
	"context"
	"slices"
	"time"

	"github.com/reprise-live/reprise/capture"
	"github.com/reprise-live/reprise/comparison"
	"github.com/reprise-live/reprise/handles"
	"github.com/reprise-live/reprise/handles/guard"
	"github.com/reprise-live/reprise/live"
	"github.com/reprise-live/reprise/live/fault"
	"github.com/reprise-live/reprise/live/link"
)

const lookEvery = 50 * time.Millisecond

var setting = handles.DeclaredSetting[record]("selftest")

// Bench is what a self-test works with.
type Bench struct {
	Store    *handles.Store
	Link     *link.Link
	Observer *handles.Observer
}

// record is what is kept of the latest self-test. Its JSON is part of the stored format.
type record struct {
	Open bool `json:"open"`
	// Name is that of every track that the self-test makes. Its random end tells the capture from any other.
	Name  string         `json:"name"`
	Set   handles.SetRef `json:"set"`
	Focus live.LeaseID   `json:"focus"`
	// A track has no ID until it is known to exist.
	Tracks []handles.TrackRef `json:"tracks,omitempty"`
	Part   *Part              `json:"part,omitempty"`
	Clip   live.Digest        `json:"clip,omitempty"`
	// Devices is the most that a new track came with.
	Devices int `json:"devices,omitempty"`
	// Effects is how many have been loaded onto the part.
	Effects  int      `json:"effects,omitempty"`
	Findings findings `json:"findings,omitempty"`
	Left     []string `json:"left,omitempty"`
}

func (r *record) put(tx *handles.Tx) error { return tx.PutSetting(setting, r) }

// made is a record with what the ordinary operations have made from it.
type made struct {
	record
	tracks                []handles.TrackRef
	comparisons, captures []string
	knobs                 map[live.Tag]knobs
	// recorders are the ids of the operations that may have recorded a take.
	recorders []string
}

func (b Bench) load() (*made, error) {
	m := &made{}
	if _, err := handles.Setting(b.Store, setting, &m.record); err != nil || !m.Open {
		return m, err
	}
	m.tracks = slices.Clone(m.Tracks)
	trials, err := handles.Operations(b.Store, handles.Query{Name: beginOperation, Epoch: m.Set.Epoch})
	if err != nil {
		return nil, err
	}
	m.knobs = knobsIn(trials...)
	for _, trial := range trials {
		m.recorders = append(m.recorders, trial.ID)
	}
	comparisons, err := comparison.Shelf.List(b.Store, 0, 0)
	if err != nil {
		return nil, err
	}
	for _, h := range comparisons {
		if h.Body.Name != m.Name || h.Body.Set.Tag != m.Set.Tag {
			continue
		}
		if h.Open {
			m.comparisons = append(m.comparisons, h.ID)
		}
		for _, side := range h.Body.Sides {
			if side.Made {
				m.tracks = append(m.tracks, side.Ref)
				var left knobs
				if made, err := handles.Reading(b.Store, side.Baseline.Reading); err == nil {
					left.mixer = made.Tracks[0].Content.Mixer.Digest
				}
				if side.Awaits == "" {
					left.devices = side.Baseline.Devices
				}
				m.knobs[side.Ref.Tag] = left
			}
		}
	}
	captures, err := capture.Shelf.List(b.Store, 0, 0)
	for _, h := range captures {
		if h.Body.Name != m.Name || h.Body.Set.Tag != m.Set.Tag {
			continue
		}
		if h.Open {
			m.captures = append(m.captures, h.ID)
		}
		m.tracks, m.recorders = append(m.tracks, h.Body.Track), append(m.recorders, h.Body.OperationID)
		if len(m.Tracks) > 0 {
			// Like the trial's first track, it is a new audio track as Live makes them.
			m.knobs[h.Body.Track.Tag] = m.knobs[m.Tracks[0].Tag]
		}
	}
	return m, err
}

// recordings reads the operations that may have recorded a take. After a restart their leases may have yet to tell
// of it, so it waits for those that are open, except the one that keeps the selection.
func (b Bench) recordings(ctx context.Context, m *made) (found []*handles.Operation, _ error) {
	open := func(lease handles.Lease) bool { return !lease.Over() && lease.ID != m.Focus }
	for _, id := range m.recorders {
		operation, err := handles.GetOperation(b.Store, id)
		for err == nil && slices.ContainsFunc(operation.Leases, open) {
			if !guard.Pause(ctx, lookEvery) {
				return nil, context.Cause(ctx)
			}
			operation, err = handles.GetOperation(b.Store, id)
		}
		if err == nil {
			found = append(found, operation)
		} else if !fault.Is(err, fault.NotFound) { // one that has been pruned proves nothing
			return nil, err
		}
	}
	return found, nil
}

// beginOperation is what the journal calls the start of a self-test.
const beginOperation = "begin_selftest"

// Part is the self-test's own track and clip.
type Part struct {
	TrackID live.TrackID `json:"trackId"`
	ClipID  live.ClipID  `json:"clipId"`
}

// Report is how a self-test stands. Its ids are those of its handles that are still open.
type Report struct {
	Unfinished                bool
	Name                      string
	Part                      *Part
	ComparisonIDs, CaptureIDs []string
	Findings                  []Finding
	Left                      []string
}

// Latest reports on the latest self-test.
func (b Bench) Latest() (Report, error) {
	m, err := b.load()
	if err != nil {
		return Report{}, err
	}
	return Report{
		Unfinished: m.Open, Name: m.Name, Part: m.Part, ComparisonIDs: m.comparisons, CaptureIDs: m.captures,
		Findings: m.Findings.list(), Left: m.Left,
	}, nil
}
