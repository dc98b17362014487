package comparison

import (
	"context"
	"fmt"

	"github.com/reprise-live/reprise/handles"
	"github.com/reprise-live/reprise/handles/guard"
	"github.com/reprise-live/reprise/live"
	"github.com/reprise-live/reprise/live/fault"
	"github.com/reprise-live/reprise/live/link"
)

// Present returns the plan for what already holds.
func Present(v *View, warnings ...string) *guard.Plan {
	return &guard.Plan{Present: true, Kind: Kind, Handle: v.ID, Warnings: warnings}
}

// asGuard words, for a confirmation, the refusal of ids that were good when the plan was made.
func asGuard(err error) error {
	if fault.Is(err, fault.StaleID, fault.InvalidArgument) {
		return fault.New(fault.GuardFailed, "what this was planned for has been deleted or moved since (%v)", err).WithNext("list_tracks")
	}
	return err
}

// replanned returns the Recheck of a plan that can simply be made again. A side that has become ineligible is a failed guard.
func replanned(planner guard.Planner) guard.Planner {
	return func(ctx context.Context) (*guard.Plan, error) {
		plan, err := planner(ctx)
		if fault.Is(err, fault.NotEligible) {
			return nil, fault.New(fault.GuardFailed, "this has changed since it was planned: %v", err).WithNext("get_instrument_comparison")
		}
		return plan, err
	}
}

// asRead returns guards that the named facts of a side's track are as they were read.
func (s *SideView) asRead(names ...live.Property) []live.Check {
	track := s.Track
	values := map[live.Property]any{
		live.FactName: track.Name, live.FactMute: track.Mute, live.FactFrozen: track.Frozen, live.FactEnvelopes: hasEnvelopes(track),
		live.FactClips: track.Content.ClipsDigest, live.FactDevices: track.Content.DevicesDigest, live.FactMixer: track.Content.Mixer.Digest,
	}
	guards := make([]live.Check, len(names))
	for i, name := range names {
		guards[i] = live.FactOf(track.ID, name).Is(values[name]).Else(fmt.Sprintf("%s has changed since this was planned (%s)", s, name))
	}
	return guards
}

// ForWriting returns the view's handle as the store has it, which must be open, or else the new one that the view holds.
func (v *View) ForWriting(tx *handles.Tx) (*Handle, error) {
	if v.CreatedAt.IsZero() {
		return cloned(v.Handle), nil
	}
	h, err := Shelf.Get(tx, v.ID)
	if err == nil && !h.Open {
		err = finished(h).Refusal()
	}
	return h, err
}

// StillOpen is the Commit of a write that stores nothing before it is sent.
func (v *View) StillOpen(tx *handles.Tx) error {
	_, err := v.ForWriting(tx)
	return err
}

// ObserveAfter makes Live as an operation leaves it the comparison's baseline observation, and keeps that view for the reply.
// The journal has the digests that each write left, so nothing is lost if Live cannot be read.
func (s *Binder) ObserveAfter(ctx context.Context, r *guard.Run, id string) {
	v, err := s.Attached(link.Impatient(ctx), id)
	if err == nil {
		r.Keep(v)
		err = s.Store.Update(func(tx *handles.Tx) error {
			return Shelf.Change(tx, id, func(h *Handle) error { return observe(tx, h, v.Set) })
		})
	}
	if err != nil {
		s.Log.Info("a comparison keeps its earlier observation", "comparison", id, "error", err)
	}
}
