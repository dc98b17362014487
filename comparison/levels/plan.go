package levels

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/reprise-live/reprise/comparison"
	"github.com/reprise-live/reprise/handles"
	"github.com/reprise-live/reprise/handles/guard"
	"github.com/reprise-live/reprise/live"
	"github.com/reprise-live/reprise/live/fault"
)

const (
	// restoreWait is how long a plan waits for the script to restore the mix after an interrupted match.
	restoreWait  = 9 * time.Second
	restorePoll  = 50 * time.Millisecond
	measureWords = "Keep a copy of each take, and measure its loudness"
	trimWords    = "Turn the louder sides down to the quietest; no fader goes above where you had it"
)

// MatchRequest asks for a comparison's sides to be made equally loud.
type MatchRequest struct {
	ID string
	// Beats is the length of each take. Zero means one loop.
	Beats        live.Beats
	DisarmOthers bool
	// Again records afresh, although nothing can be seen to have changed.
	Again bool
	// Home is the folder under which the takes are kept.
	Home string
}

// MatchLevels plans to record each side alone and trim the louder ones, or to finish that from takes that are already recorded.
func (s Matcher) MatchLevels(ctx context.Context, request MatchRequest) (*guard.Plan, error) {
	if err := s.mixRestored(ctx); err != nil {
		return nil, err
	}
	v, err := s.Attached(ctx, request.ID)
	if err != nil {
		return nil, err
	}
	if err := s.Guard.Unresolved(comparison.Kind, v.Set); err != nil {
		return nil, err
	}
	stands := func(takes []comparison.Take, beats live.Beats) bool {
		return !request.Again && (request.Beats == 0 || request.Beats == beats) && len(v.Outdated(takes)) == 0
	}
	match, pending := v.Body.Levels.Match, v.Body.Levels.Pending
	completes := pending != nil && stands(pending.Takes, pending.Beats) && survives(pending, request.Home)
	if !completes && match != nil && !match.Removed && stands(match.Takes, match.Beats) && comparison.AllKept(request.Home, match.Takes) {
		return comparison.Present(v, append(slices.Clone(match.Warnings), "Nothing that can be seen has changed since the levels were matched. "+
			"After a change inside a plug-in, measure afresh (`again: true`).")...), nil
	}
	if err := measurable(v); err != nil {
		return nil, err
	}
	plan := &guard.Plan{Set: v.Body.Set, Kind: comparison.Kind, Handle: v.ID, Warnings: matchWarnings(v)}
	if completes {
		err = s.planCompletion(plan, v, request)
	} else {
		err = s.planRecording(ctx, plan, v, request)
	}
	plan.Recheck = func(ctx context.Context) (*guard.Plan, error) {
		again, err := s.MatchLevels(ctx, request)
		if err == nil && !again.Present && !slices.Equal(again.Steps, plan.Steps) {
			return nil, fault.New(fault.GuardFailed, "the comparison or its playback has changed since this was planned; plan again")
		}
		return again, err
	}
	return plan, err
}

// mixRestored refuses while a match holds the mix, which would be mistaken for the producer's.
func (s Matcher) mixRestored(ctx context.Context) error {
	for deadline := time.Now().Add(restoreWait); ; {
		pending, err := handles.Operations(s.Store, handles.Query{Pending: true})
		if err != nil {
			return err
		}
		inUse, _ := s.Observer.Open() // with no Live, no lease is in the way, and the reading gives the refusal
		at := slices.IndexFunc(pending, func(o *handles.Operation) bool {
			return o.Name == comparison.LevelsOperation && o.Set.Epoch == inUse.Epoch && slices.ContainsFunc(o.Leases, func(l handles.Lease) bool { return !l.Over() })
		})
		switch {
		case at < 0:
			return nil
		case !pending[at].Stopped:
			return fault.New(fault.NotEligible, "levels are being measured (`%s`); wait for that, or cancel it", pending[at].ID).WithNext("get_operation")
		case time.Now().After(deadline):
			return fault.New(fault.NotEligible, "a level match (`%s`) was interrupted, and Live has yet to put the mix back; "+
				"wait for that", pending[at].ID).WithNext("get_operation")
		}
		if !guard.Pause(ctx, restorePoll) {
			return context.Cause(ctx)
		}
	}
}

// measurable refuses sides that are sure to be silent, and faders that cannot hold a trim.
func measurable(v *comparison.View) error {
	refuse := func(next, format string, args ...any) error {
		return fault.New(fault.NotEligible, format, args...).WithNext(next)
	}
	if len(v.Playable()) < 2 {
		return refuse("add_comparison_candidates", "matching levels needs two sides that are ready, and this comparison has %d", len(v.Playable()))
	}
	for _, side := range v.Playable() {
		switch silenced := v.Silenced(side); {
		case side.Clip == nil:
			return refuse("adopt_instrument_comparison", "the compared clip is no longer found on %s", side)
		case side.Track.Content.Mixer.Volume.Moves():
			return refuse("", "the fader of %s is automated or mapped, so a trim would override that or be lost; "+
				"move the automation to a Utility's gain in Live, or discard the side", side)
		case silenced != nil:
			return silenced
		case side.Clip.MIDI && side.Clip.NoteCount == 0:
			return refuse("sync_comparison_notes", "%s is silent: its clip has no notes", side)
		}
	}
	return nil
}

func matchWarnings(v *comparison.View) []string {
	var warnings []string
	for i := range v.Sides {
		if side := &v.Sides[i]; !side.Discarded && side.Obstacle() != "" {
			warnings = append(warnings, side.Obstacle()+". It is left out.")
		}
	}
	for _, each := range v.Drifted() {
		warnings = append(warnings, fmt.Sprintf("The takes will not be of the same part: %s.", each.Message))
	}
	return warnings
}

func (s Matcher) planCompletion(plan *guard.Plan, v *comparison.View, request MatchRequest) error {
	if err := readable(v.Body.Levels.Pending, request.Home); err != nil {
		return err
	}
	plan.Summary = "Match levels from the takes that are already recorded"
	plan.Steps = []string{measureWords, trimWords}
	plan.Run = func(ctx context.Context, r *guard.Run) error { return s.complete(ctx, r, v, request.Home) }
	return nil
}

func (s Matcher) planRecording(ctx context.Context, plan *guard.Plan, v *comparison.View, request MatchRequest) error {
	conn, err := s.Link.Current()
	if err != nil {
		return err
	}
	read := func(ctx context.Context, facts ...live.Fact) ([]live.Value, error) {
		return s.Observer.Facts(ctx, v.Set.Epoch, facts...)
	}
	sending, err := read(ctx, live.FactOf(live.TheSong, live.FactSending))
	if err != nil {
		return err
	}
	asked := Request{Beats: request.Beats, DisarmOthers: request.DisarmOthers, Edition: conn.Edition, Sending: !sending[0].Equals(false)}
	var takes []comparison.Take
	for _, side := range v.Playable() {
		asked.Parts = append(asked.Parts, Part{Name: side.String(), Track: side.Track, Clip: side.Clip, Downstream: comparison.Downstream(v.Set, side.Track)})
		voicing, _ := v.Voicing(side) // an attached view has all of it
		_, path := side.Sound()
		takes = append(takes, comparison.Take{Letter: side.Letter, BrowserPath: path, Voicing: voicing, Included: side.Trim.InForce(voicing.Fader)})
	}
	a, err := Plan(v.Set, asked)
	if err != nil {
		return err
	}
	plan.Summary = fmt.Sprintf("Match the levels of %d sides, recording each alone (about %.0f s)", len(takes), a.Seconds()+1)
	plan.Steps, plan.Warnings = append(slices.Clone(a.Steps), measureWords, trimWords), append(plan.Warnings, a.Warnings...)
	if v.Body.Levels.Pending != nil && !request.Again {
		plan.Warnings = append(plan.Warnings, "The takes that were waiting are gone or no longer fit the sides, so they are recorded again.")
	}
	plan.Run = func(ctx context.Context, r *guard.Run) error {
		defer s.HoldSwitching()()
		if err := a.Run(ctx, r, read, func(starts []live.Beats) any {
			for i := range takes {
				takes[i].Start = starts[i]
			}
			return noteRecorded(comparison.Recording{Lease: a.Lease, Takes: takes, Tempo: v.Set.Song.Tempo, Beats: a.Beats(), At: time.Now().UTC()})
		}); err != nil {
			return err
		}
		return s.complete(ctx, r, v, request.Home)
	}
	return nil
}

// complete carries out the last two steps of either plan: it measures the pending recording, and trims by it.
func (s Matcher) complete(ctx context.Context, r *guard.Run, v *comparison.View, home string) error {
	defer s.pruneTakes(v.ID, home)
	trimming := len(r.Operation().Steps) - 1
	recording, err := s.measure(ctx, r, v, home, trimming-1)
	if err != nil {
		return err
	}
	return s.applyMatch(r, v, recording, trimming)
}
