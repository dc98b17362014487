package capture

import (
	"context"
	"fmt"
	"strings"
	"unicode"

	"github.com/reprise-live/reprise/handles"
	"github.com/reprise-live/reprise/handles/guard"
	"github.com/reprise-live/reprise/handles/section"
	"github.com/reprise-live/reprise/live"
	"github.com/reprise-live/reprise/live/fault"
)

const (
	maxBeats   = 256
	maxSeconds = 300
	// likenessesNamed bounds the warnings about other captures.
	likenessesNamed = 5
)

// Request says what to record.
type Request struct {
	Name string
	// Beats may be zero with a Section, for the whole of that.
	Beats   live.Beats
	Section section.Request
	// Track is the one track to record. With none, it is Live's output.
	Track        live.TrackID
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
	case q.Beats == 0 && !q.Section.Given():
		return fault.New(fault.InvalidArgument, "is required, unless a section is given").WithField("beats")
	case !(q.Beats >= 0 && q.Beats <= maxBeats):
		return fault.New(fault.InvalidArgument, "must be above 0 and at most %d", maxBeats).WithField("beats")
	}
	return q.Section.Check()
}

// Record plans a capture.
func (d *Deck) Record(ctx context.Context, writes *guard.Guard, request Request) (*guard.Plan, error) {
	if err := request.check(); err != nil {
		return nil, err
	}
	now, unseen := d.read(ctx, request)
	open := now.open
	if unseen == nil {
		if err := writes.Unresolved(Kind, open); err != nil {
			return nil, err
		}
	} else if !fault.Unanswered(unseen) {
		return nil, unseen
	}
	unreleased, err := Shelf.Open(d.Store)
	if err != nil {
		return nil, err
	}
	for _, h := range unreleased {
		if h.Body.Set = d.Observer.Follow(h.Body.Set); h.Body.holdsName(request.Name, open) {
			return alreadyCaptured(h, request, now), nil
		}
	}
	if unseen != nil {
		return nil, unseen
	}
	conn, err := d.Link.Current()
	if err != nil {
		return nil, err
	}
	if now.sides, err = d.Sides(open); err != nil {
		return nil, err
	}
	now.instance, now.unreleased = conn.Instance, unreleased
	return planCapture(now, request)
}

// holdsName reports whether asking for a capture of a name is asking for this one again. open is nil if Live gave no answer.
func (c *Capture) holdsName(name string, open *live.Set) bool {
	if c.Name != name || c.judge().Status == Failed {
		return false
	}
	if open == nil {
		return c.Track.ID != "" // until its track is known to have been made, a handle may yet be dropped
	}
	return c.Set.Relate(open) >= handles.SamePath || len(c.Track.Carriers(open)) > 0
}

// alreadyCaptured answers a request whose name is taken, and says how that capture differs from what was asked.
func alreadyCaptured(h *Handle, request Request, now situation) *guard.Plan {
	plan := &guard.Plan{Present: true, Kind: Kind, Handle: h.ID, Warnings: []string{fmt.Sprintf(
		"Nothing new is recorded: this is the capture of that name from %s. To record again, finish it or choose another name.",
		h.CreatedAt.Local().Format("2 Jan 2006, 15:04"))}}
	differs := func(when bool, how string, args ...any) {
		if when {
			plan.Warnings = append(plan.Warnings, "It "+fmt.Sprintf(how, args...)+".")
		}
	}
	status := h.Body.judge().Status
	differs(now.source != nil && now.source.Name != h.Body.Source || request.Track == "" && h.Body.Source != "", "is of %s", h.Body.subject())
	differs(now.section != nil && now.section.String() != h.Body.Section, "is not of that section")
	differs(request.Beats != 0 && h.Body.Beats != request.Beats, "is of %g beats, not %g", h.Body.Beats, request.Beats)
	differs(status == Interrupted || status == Partial || status == Cancelled, "has the status %s", status)
	return plan
}
