package recovery

import (
	"context"

	"github.com/reprise-live/reprise/handles"
	"github.com/reprise-live/reprise/handles/guard"
)

// Request says what to bring back, and where to.
type Request struct {
	// Items are ids or [All]. With none, it is all that a crash took.
	Items []string
	// From names a baseline to return to. Left empty, the items are of lost work.
	From string
	// Directory has them written to files, and Dismiss given up. With neither they go into the open Set.
	Directory string
	Dismiss   bool
}

// Plan reads Live and plans a request. Items that cannot come back are refused, and the plan has the rest.
func (d *Desk) Plan(ctx context.Context, in Request) (*guard.Plan, []Refusal, error) {
	toLive := in.Directory == "" && !in.Dismiss
	look, err := d.Observer.Look(ctx, d.Observer.Whole)
	if err == nil && look.Silence != nil && (toLive || in.From != "") {
		err = look.Silence
	}
	if err != nil {
		return nil, nil, err
	}
	offer, err := d.offerFrom(ctx, look, in.From)
	if err != nil {
		return nil, nil, err
	}
	if toLive {
		return d.planIntoSet(ctx, offer, in.Items)
	}
	return offer.planWithoutLive(in.Items, in.Directory)
}

// offerFrom returns the lost work or, with from, what differs from that baseline.
func (d *Desk) offerFrom(ctx context.Context, look handles.Look, from string) (*Offer, error) {
	if from == "" {
		return d.Lost(ctx, look)
	}
	earlier, err := d.ToReturnTo(ctx, "from", from, look.Set)
	if err != nil {
		return nil, err
	}
	return d.since(earlier, look.Set)
}
