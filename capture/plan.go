package capture

import (
	"context"
	"fmt"
	"strings"
	"unicode"

	"github.com/reprise-live/reprise/handles"
	"github.com/reprise-live/reprise/handles/guard"
	"github.com/reprise-live/reprise/live"
	"github.com/reprise-live/reprise/live/fault"
	"github.com/reprise-live/reprise/live/link"
)

const (
	maxBeats   = 256
	maxSeconds = 300
	// likenessesNamed bounds the warnings about other captures.
	likenessesNamed = 5
)

// Request says what to record.
type Request struct {
	Name         string
	Beats        live.Beats
	DisarmOthers bool
}

func (q *Request) check() error {
	// Live trims a track's name, and gives an empty one a name of its own.
	q.Name = strings.TrimSpace(q.Name)
	switch {
	case q.Name == "":
		return fault.New(fault.InvalidArgument, "must not be blank").WithField("name")
	case strings.ContainsFunc(q.Name, unicode.IsControl):
		return fault.New(fault.InvalidArgument, "must not hold control characters").WithField("name")
	case !(q.Beats > 0 && q.Beats <= maxBeats):
		return fault.New(fault.InvalidArgument, "must be above 0 and at most %d", maxBeats).WithField("beats")
	}
	return nil
}

// Record returns the planner of a capture.
func (d *Deck) Record(writes *guard.Guard, request Request) guard.Planner {
	var planner guard.Planner
	planner = func(ctx context.Context) (*guard.Plan, error) {
		request := request
		if err := request.check(); err != nil {
			return nil, err
		}
		open, unseen := d.Observer.Outline(ctx)
		if unseen == nil {
			if err := writes.Unresolved(Kind, open); err != nil {
				return nil, err
			}
		}
		unreleased, err := Shelf.Open(d.Store)
		if err != nil {
			return nil, err
		}
		for _, h := range unreleased {
			h.Body.Set = d.Observer.Follow(h.Body.Set)
			// Until its track is known to have been made, a handle may yet be dropped.
			if h.Body.Name == request.Name && (unseen == nil || h.Body.Track.ID != "") {
				return present(h, request, open), nil
			}
		}
		if unseen != nil {
			return nil, unseen
		}
		conn, err := d.Link.Current()
		if err != nil {
			return nil, err
		}
		plan, err := planCapture(open, conn.Instance, unreleased, request)
		if err == nil {
			plan.Recheck = planner
		}
		return plan, err
	}
	return planner
}

// present answers a request whose name is taken, and says how that capture differs from what was asked.
func present(h *Handle, request Request, open *live.Set) *guard.Plan {
	plan := &guard.Plan{Present: true, Kind: Kind, Handle: h.ID}
	differs := func(when bool, how string, args ...any) {
		if when {
			plan.Warnings = append(plan.Warnings, fmt.Sprintf("The capture of this name %s. To record again, finish it or choose another name.",
				fmt.Sprintf(how, args...)))
		}
	}
	status := h.Body.judge().Status
	differs(open != nil && !h.Body.Set.MayBe(open), "was made in another Set")
	differs(h.Body.Beats != request.Beats, "is of %g beats, not %g", h.Body.Beats, request.Beats)
	differs(status == Failed || status == Interrupted || status == Partial || status == Cancelled, "has the status %s", status)
	return plan
}

func planCapture(open *live.Set, instance link.Instance, unreleased []*Handle, request Request) (*guard.Plan, error) {
	tempo := open.Song.Tempo
	seconds := request.Beats.Seconds(tempo)
	if seconds > maxSeconds+coverSeconds {
		return nil, fault.New(fault.LimitExceeded, "%g beats last %.0f s at %.5g BPM, and a capture is at most 5 minutes (%d beats)",
			request.Beats, seconds, tempo, int(maxSeconds*tempo/60)).WithField("beats")
	}
	for _, h := range unreleased {
		if h.Body.underWay() && h.Body.Set.Epoch == open.Epoch {
			return nil, fault.New(fault.NotEligible, "the capture %q (`%s`) is still recording", h.Body.Name, h.ID).WithNext(Shelf.Lister)
		}
	}
	if !open.Song.Playing {
		return nil, fault.New(fault.NotEligible, "Live is not playing, so there is nothing to record").WithNext("play")
	}
	recorder, err := NewRecorder(open, instance.Edition, request.Name, request.DisarmOthers)
	if err != nil {
		return nil, err
	}
	id := handles.NewID(Kind)
	capture := Capture{
		Name: request.Name, Set: recorder.Set, Process: instance.Process, Track: recorder.Track,
		Beats: request.Beats, Tempo: tempo, Lease: guard.NewLease(), Stage: preparing,
	}
	launch := fmt.Sprintf("Arm it and record %g beats (%.2f s) into its first slot; then Live stops the take and disarms it", request.Beats, seconds)
	if others := recorder.Others(); others != "" {
		launch = fmt.Sprintf("Disarm %s. %s, and arms %s again", others, launch, others)
	}
	return &guard.Plan{
		Summary: fmt.Sprintf("Record %g beats of Live's output onto a new muted track %q", request.Beats, request.Name),
		Steps: []string{
			fmt.Sprintf("Add a muted audio track %q at the end of the Set", request.Name),
			"Set its input to Resampling and its monitoring to off",
			launch,
		},
		Warnings: warnings(open, unreleased, request), Set: recorder.Set, Kind: Kind, Handle: id,
		Run: func(ctx context.Context, run *guard.Run) error {
			capture.OperationID = run.Operation().ID
			return record(ctx, run, recorder, &Handle{ID: id, Open: true, Body: capture}, open)
		},
	}, nil
}

func warnings(open *live.Set, unreleased []*Handle, request Request) []string {
	var found []string
	for _, h := range unreleased {
		if c := &h.Body; c.Set.MayBe(open) && len(found) < likenessesNamed {
			found = append(found, fmt.Sprintf("The earlier capture %q (`%s`) may be the same work (%g beats, %s). Finish it once it has served.",
				c.Name, h.ID, c.Beats, c.judge().Status))
		}
	}
	if len(open.Where(func(t *live.Track) bool { return t.Name == request.Name })) > 0 {
		found = append(found, fmt.Sprintf("The Set already has a track called %q; it is left alone, and a second one is added.", request.Name))
	}
	for _, track := range open.Where(func(t *live.Track) bool { return t.Solo }) {
		found = append(found, fmt.Sprintf("%q is soloed, so tracks that are not will be missing from the capture.", track.Name))
	}
	return found
}
