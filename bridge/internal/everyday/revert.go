package everyday

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/reprise-live/reprise/handles"
	"github.com/reprise-live/reprise/live"
	"github.com/reprise-live/reprise/live/fault"
)

// Revert reads Live, and plans to put back each value that an operation set and that is still as it left it.
func Revert(ctx context.Context, observer *handles.Observer, operation *handles.Operation) (*Change, error) {
	switch {
	case operation.Outcome == live.Running:
		return nil, cannotRevert("that operation is still running").WithNext("get_operation")
	case len(operation.Changes()) == 0:
		return nil, cannotRevert("that operation changed nothing in the Set")
	}
	open, err := observer.Outline(ctx)
	if err == nil && open.Epoch != operation.Set.Epoch {
		open, err = observer.Whole(ctx) // only that ties its tracks to the file
	}
	if err != nil {
		return nil, err
	}
	if !observer.Continues(operation.Set, open) {
		return nil, cannotRevert("the open Set is not proved to be the one that this operation changed").WithNext("resume_session")
	}
	r := newReverting(operation, open, observer.Counterpart)
	values, err := observer.Facts(ctx, open.Epoch, r.questions()...)
	if err != nil {
		return nil, err
	}
	r.learn(values)
	// A device and its name are found only in a full reading of its track.
	if err := observer.Fill(ctx, open, r.deviceTracks()...); err != nil {
		return nil, err
	}
	return r.plan()
}

// CanRevert reports whether any of an operation's changes has an inverse and, by its readback, is still in the Set.
func CanRevert(outcome live.Outcome, changes []handles.Change, readback handles.Readback) bool {
	return outcome != live.Running && slices.ContainsFunc(changes, func(c handles.Change) bool { return c.HasInverse() && !readback.Lost(c) })
}

func cannotRevert(why string) *fault.Error { return ineligible("%s", why).WithField("operationId") }

// reverting is the work of putting one operation back.
type reverting struct {
	Change
	operation *handles.Operation
	// values has the latest change first, which is the order in which they go back.
	values []revertible
	// stay says why each of the other changes is not put back.
	stay []string
	now  map[live.Fact]live.Value
}

// revertible is a change with an inverse, aimed at the open Set.
type revertible struct {
	handles.Change
	back live.Step
	// left holds while the value is as the operation left it, and restored once it is back.
	left, restored live.Check
}

// counterpart is [handles.Observer.Counterpart].
type counterpart func(id string, tag live.Tag, open *live.Set) string

func newReverting(operation *handles.Operation, open *live.Set, find counterpart) *reverting {
	r := &reverting{Change: Change{Summary: "Put back: " + operation.Summary, Reading: open}, operation: operation}
	for _, change := range slices.Backward(operation.Changes()) {
		back, exists := change.Inverse()
		if !exists {
			r.leave(change, "cannot be put back by Reprise; Live's own Undo may still reach it")
		} else if back, found := aim(back, change.Tag, open, find); !found {
			r.leave(change, "cannot be found for certain now that the Set has been opened again; set it to %s by hand", change.Old)
		} else {
			fact, _ := back.Sets()
			r.values = append(r.values, revertible{change, back, open.Holds(fact, change.By.Value), open.Holds(fact, back.Value)})
		}
	}
	return r
}

// aim points a step at its object in the open Set, and reports whether that was found. What was deleted while the Set stayed open counts as found.
func aim(step live.Step, tag live.Tag, open *live.Set, find counterpart) (live.Step, bool) {
	if step.Of == live.TheSong {
		return step, true
	}
	sameEpoch := live.EpochOf(step.Of) == open.Epoch
	if _, err := live.ParseID[live.TrackID]("", step.Of); err != nil && sameEpoch {
		return step, true
	}
	id := find(step.Of, tag, open)
	if id == "" {
		return step, sameEpoch
	}
	if step.Of = id; step.Fact.Kind() == live.FactSend && !sameEpoch {
		target := find(step.Fact.Argument(), "", open)
		step.Fact = live.FactSend.With(target)
		return step, target != ""
	}
	if name, isName := step.Value.(string); isName && step.Fact == live.FactName && open.Track(live.TrackID(id)) != nil {
		return open.Track(live.TrackID(id)).Rename(name), true
	}
	return step, true
}

func (r *reverting) leave(change handles.Change, format string, args ...any) {
	what := subjectOf(change)
	if change.By.Verb != live.VerbSet {
		what += " (" + change.New + ")"
	}
	r.stay = append(r.stay, what+" "+fmt.Sprintf(format, args...))
}

// subjectOf names what a change is to.
func subjectOf(change handles.Change) string {
	if change.TrackName == "" {
		return "the " + change.What
	} else if change.By.MakesTrack() || change.By.Verb == live.VerbDeleteTrack {
		return "the track " + live.Quote(change.TrackName)
	}
	return "the " + change.What + " of " + live.Quote(change.TrackName)
}

func (v revertible) automated() (live.Fact, bool) {
	name, exists := v.back.Fact.Automation()
	return live.FactOf(v.back.Of, name), exists
}

func (v revertible) owner() (live.Fact, bool) {
	_, err := live.ParseID[live.DeviceID]("", v.back.Of)
	return live.FactOf(v.back.Of, live.FactTrack), err == nil
}

// questions returns what must be read of Live before planning.
func (r *reverting) questions() (facts []live.Fact) {
	for _, value := range r.values {
		facts = append(facts, value.left.Fact, value.restored.Fact)
		if automated, exists := value.automated(); exists {
			facts = append(facts, automated)
		}
		if owner, exists := value.owner(); exists {
			facts = append(facts, owner)
		}
	}
	return facts
}

func (r *reverting) learn(answers []live.Value) {
	r.now = map[live.Fact]live.Value{}
	for i, fact := range r.questions() {
		r.now[fact] = answers[i]
	}
}

func (r *reverting) deviceTracks() []*live.Track {
	return r.Reading.Where(func(track *live.Track) bool {
		return slices.ContainsFunc(r.values, func(value revertible) bool {
			owner, _ := value.owner()
			return r.now[owner].Equals(track.ID)
		})
	})
}

// freezable returns the track that must not be frozen for a value to go back, or nil. A freeze stops its devices, and its recording.
func (r *reverting) freezable(value revertible) *live.Track {
	id := live.TrackID(value.back.Of)
	if owner, ofDevice := value.owner(); ofDevice {
		id, _ = live.As[live.TrackID](r.now[owner])
	} else if value.back.Fact != live.FactArm || value.back.Value != true {
		return nil
	}
	return r.Reading.Track(id)
}

func (r *reverting) plan() (*Change, error) {
	alreadyBack := false
	for _, value := range r.values {
		switch now, track := r.now[value.left.Fact], r.freezable(value); {
		case now.Gone():
			r.leave(value.Change, "has been deleted since")
		case value.restored.HeldBy(r.now[value.restored.Fact]):
			alreadyBack = true
		case !value.left.HeldBy(now):
			r.leave(value.Change, "has been changed since, and is left alone")
		case track != nil && track.Frozen:
			r.leave(value.Change, "cannot be put back while its track is frozen")
		default:
			if r.putBack(value, now); track != nil {
				r.requireUnfrozen(track)
			}
		}
	}
	if len(r.Steps) == 0 && !alreadyBack {
		return nil, cannotRevert("nothing can be put back: " + strings.Join(r.stay, "; "))
	}
	for _, why := range r.stay {
		r.warn("%s.", strings.ToUpper(why[:1])+why[1:])
	}
	if r.operation.Kind != "" && len(r.Steps) > 0 {
		r.warn("Only values in Live go back. What the %s has on record stays as it is.", r.operation.Kind)
	}
	return &r.Change, nil
}

func (r *reverting) putBack(value revertible, now live.Value) {
	what := subjectOf(value.Change)
	// The guard has the value as Live rounded it, as the script compares exactly.
	r.require(value.left.Is(now).Else(what + " has been changed since this was planned"))
	automated, _ := value.automated()
	if was, known := r.wasAutomated(value); known && (was || r.now[automated].Equals(true)) {
		// From here on the automation has the value, so there is none to read back.
		r.Steps = append(r.Steps, fmt.Sprintf("Put %s back from %s, and let its automation play again", what, value.New))
		r.Write.Steps = append(r.Write.Steps, value.back, live.ReEnable(live.FactOf(value.back.Of, value.back.Fact)))
		return
	}
	r.step(fmt.Sprintf("Put %s back from %s to %s", what, value.New, value.Old), value.back)
	if r.now[automated].Equals(true) {
		r.warn("Live plays the automation of %s again only once Re-Enable Automation is pressed.", what)
	}
	if fact := value.back.Fact; fact == live.FactArm || fact == live.FactImplicitArm {
		r.guardRecording(value.TrackName, value.back.Value == true)
	}
}

// wasAutomated reports whether automation played a value when the operation set it, from the guard of [Change.requireAutomation].
func (r *reverting) wasAutomated(value revertible) (was, known bool) {
	name, _ := value.By.Fact.Automation()
	for _, write := range r.operation.Writes {
		for _, guard := range write.Request.Guards {
			if guard.Fact == live.FactOf(value.By.Of, name) && !guard.Not {
				return guard.HeldBy(live.ValueOf(true)), true
			}
		}
	}
	return false, false
}
