package levels

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/reprise-live/reprise/comparison"
	"github.com/reprise-live/reprise/handles"
	"github.com/reprise-live/reprise/handles/guard"
	"github.com/reprise-live/reprise/handles/section"
	"github.com/reprise-live/reprise/live"
	"github.com/reprise-live/reprise/live/fault"
	"github.com/reprise-live/reprise/live/say"
)

const (
	// restoreWait is how long a plan waits for the script to restore the mix after an interrupted match.
	restoreWait   = 9 * time.Second
	restorePoll   = 50 * time.Millisecond
	measureWords  = "Keep a copy of each take, and measure its loudness"
	fallbackWords = ". If they prove silent or clipped, record the sides again one at a time"
	trimWords     = "Turn the louder sides down to the quietest; no fader goes above where you had it"
)

// Request asks for a comparison's sides to be made equally loud.
type Request struct {
	ID string
	// Beats is the length of each take. Zero means one loop.
	Beats live.Beats
	// Section is what to play, if not the compared clip.
	Section section.Request
	// Method is empty for whichever suits.
	Method       Method
	DisarmOthers bool
	// Again records afresh, although nothing can be seen to have changed.
	Again bool
}

// Match plans to record the sides and trim the louder ones, or to trim them by takes that are already recorded.
func (m Matcher) Match(ctx context.Context, request Request) (*guard.Plan, error) {
	if err := cmp.Or(request.Section.Check(), m.mixRestored(ctx)); err != nil {
		return nil, err
	}
	v, err := m.Attached(ctx, request.ID)
	if err != nil {
		return nil, err
	}
	if err := m.Guard.Unresolved(comparison.Kind, v.Set); err != nil {
		return nil, err
	}
	if err := measurable(v); err != nil {
		return nil, err
	}
	asked := terms{Request: request}
	if request.Section.Given() {
		_, found, err := section.Read(ctx, m.Observer, request.Section)
		if err != nil {
			return nil, err
		}
		asked.section = &found
	}
	plan := v.Plan("")
	plan.Warn(matchWarnings(v)...)
	switch match, pending := v.Body.Levels.Match, v.Body.Levels.Pending; {
	case pending != nil && asked.servedBy(v, pending) && m.survives(pending):
		return plan, m.planCompletion(plan, v)
	case match != nil && !v.Body.TrimsRemoved() && asked.servedBy(v, &match.Recording) && m.allKept(match.Takes):
		return m.planRetrim(plan, v)
	}
	return plan, m.planRecording(ctx, plan, v, asked)
}

// servedBy reports whether a recording is the one that is asked for, and of the sides as they are.
func (q terms) servedBy(v *comparison.View, recording *comparison.Recording) bool {
	otherMethod := q.Method == Solo && recording.Together || q.Method == Together && !recording.Together && recording.Apart == ""
	return !q.Again && (q.Beats == 0 || q.Beats == recording.Beats) && !otherMethod &&
		(q.section == nil || q.section.String() == recording.Section) &&
		!slices.ContainsFunc(contenders(v), func(side *comparison.SideView) bool { return recording.Outdated(side.Side) != "" })
}

// mixRestored refuses while a match holds the mix, which would be mistaken for the producer's.
func (m Matcher) mixRestored(ctx context.Context) error {
	for deadline := time.Now().Add(restoreWait); ; {
		pending, err := handles.Operations(m.Store, handles.Query{Pending: true})
		if err != nil {
			return err
		}
		inUse, _ := m.Observer.Open() // with no Live, no lease is in the way, and the reading gives the refusal
		at := slices.IndexFunc(pending, func(o *handles.Operation) bool {
			return o.Name == comparison.LevelsOperation && o.Set.Epoch == inUse.Epoch && slices.ContainsFunc(o.Leases, func(l handles.Lease) bool { return !l.Over() })
		})
		switch {
		case at < 0:
			return nil
		case !pending[at].Stopped:
			return ineligible("levels are being measured%s; wait for that, or cancel it", say.Aside("%s", pending[at].ID)).
				WithNext("get_operation")
		case time.Now().After(deadline):
			return ineligible("a level match%s was interrupted, and Live has yet to put the mix back; wait for that", say.Aside("%s", pending[at].ID)).
				WithNext("get_operation")
		}
		if !guard.Pause(ctx, restorePoll) {
			return context.Cause(ctx)
		}
	}
}

// measurable refuses sides that are sure to be silent, and faders that cannot hold a trim.
func measurable(v *comparison.View) error {
	sides := contenders(v)
	if len(sides) < 2 {
		return ineligible("matching levels needs two sides that are ready and not rejected, and this comparison has %d", len(sides)).
			WithNext("add_comparison_candidates")
	}
	for _, side := range sides {
		if side.Track.Content.Mixer.Volume.Moves() {
			return ineligible("the fader of %s is automated or mapped, so a trim would override that or be lost; "+
				"move the automation to a Utility's gain in Live, or reject the side", side)
		}
		if err := v.Silenced(side); err != nil {
			return err
		}
	}
	return nil
}

func matchWarnings(v *comparison.View) (warnings []say.Text) {
	for i := range v.Sides {
		switch side := &v.Sides[i]; {
		case side.Discarded:
		case !side.CanBeChosen():
			warnings = append(warnings, say.F("%s. It is left out.", side.Obstacle()))
		case side.Rejected:
			warnings = append(warnings, say.F("%s is rejected, and is left out.", side))
		}
	}
	for _, each := range v.Drifted() {
		if !v.Side(each.Letter).Rejected {
			warnings = append(warnings, say.F("The takes will not be of the same part: %s.", each.Message))
		}
	}
	return warnings
}

// planRetrim plans from the takes of the last match. The faders have to move only if its quietest side no longer counts.
func (m Matcher) planRetrim(plan *guard.Plan, v *comparison.View) (*guard.Plan, error) {
	last := v.Body.Levels.Match
	change, err := trimsBy(v, last.Recording)
	if err != nil {
		return nil, err
	}
	if !slices.ContainsFunc(change.Faders, func(move comparison.FaderMove) bool { return !comparison.SameFader(move.Was, move.To) }) {
		return comparison.Present(v, append(say.Each(last.Warnings), say.F("Nothing that can be seen has changed since the levels were matched. "+
			"After a change inside a plug-in, measure afresh%s.", say.Aside("again: true")))...), nil
	}
	plan.Summary, plan.Steps = "Match the remaining sides from the takes that are already recorded", []string{trimWords}
	m.planTrimming(plan, v, change)
	return plan, nil
}

func (m Matcher) planCompletion(plan *guard.Plan, v *comparison.View) error {
	pending := v.Body.Levels.Pending
	plan.Summary, plan.Steps, plan.Basis = "Match levels from the takes that are already recorded", []string{measureWords, trimWords}, pending.Lease
	plan.Run = func(ctx context.Context, r *guard.Run) error {
		defer m.Prune()
		return m.complete(ctx, r, v, false)
	}
	return m.readable(pending)
}

func ineligible(format string, args ...any) *fault.Error {
	return fault.New(fault.NotEligible, format, args...)
}
