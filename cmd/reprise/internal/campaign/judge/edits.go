package judge

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"time"

	"github.com/reprise-live/reprise/bridge/api"
)

// lateness bounds how long after the producer adds or removes a track Live may still be reacting to that.
const lateness = time.Second

// mark says who gave a control its value.
type mark struct {
	value  string
	byHand bool
	// unedited is the value from before the producer's edits: the last one that anyone else gave it.
	unedited string
	// unset is the value from before clients set the control, while only they and the producer have moved it since.
	unset string
}

// moment is a move and its time.
type moment struct {
	move
	at time.Time
}

// debt is the value that a control should have once Reprise has done with it, and the operations that borrowed it.
type debt struct {
	value string
	by    []*operation
}

func (r *replaying) note(m move, event Event, byHand bool) {
	r.judgeIgnored(m.control, event.at())
	if m.what == knob && event.Device != 0 {
		r.devices[m.object] = event.Device
	}
	if _, moved := r.opened[m.control]; !moved {
		r.opened[m.control] = m.from
	}
	now := mark{value: m.to, byHand: byHand, unedited: m.to}
	if before, known := r.marks[m.control]; byHand && known {
		now.unedited, now.unset = before.unedited, before.unset
	} else if byHand {
		now.unedited = m.from
	}
	r.marks[m.control], r.history[m.control] = now, append(r.history[m.control], moment{m, event.at()})
}

func (r *replaying) borrow(o *operation, m move) {
	owed, open := r.debts[m.control]
	if r.makers[m.track] == o && m.what == arm && !r.recorded[m.track] && o.is(api.CaptureLiveAudio.Name, api.MatchComparisonLevels.Name) {
		owed.value = "false" // whoever armed it meanwhile: the plan says that the recording track ends disarmed
	} else if !open {
		owed.value = m.from
	}
	r.debts[m.control] = debt{owed.value, append(slices.Clip(owed.by), o)}
}

func (r *replaying) byHand(event Event) {
	r.clicks.follow(event, true)
	r.forgetRemoved(event)
	added, removed := r.rearrange(event)
	if len(added)+len(removed) > 0 {
		r.handShifted, r.lastShifter = event.at(), nil
	}
	for _, track := range added {
		if event.Source != 0 {
			r.sources[track] = event.Source
		}
		// A track that the producer brings back comes as it went, and that is the producer's doing.
		for _, what := range []string{arm, solo, mute} {
			delete(r.debts, control{track, track, what})
		}
	}
	for _, change := range event.Changes {
		m := moveOf(change)
		r.note(m, event, true)
		delete(r.debts, m.control)
	}
}

// byLive charges an arm that Live moves by itself to the maker of the track that it has selected,
// or else to whoever last added or removed a track.
func (r *replaying) byLive(event Event) {
	r.clicks.follow(event, false)
	r.forgetRemoved(event)
	maker := r.makers[selectedIn(event)]
	for _, change := range event.Changes {
		m := moveOf(change)
		r.note(m, event, false)
		switch {
		case m.what == arm && maker != nil:
			r.borrow(maker, m)
		case m.what == arm && r.lastShifter != nil && (r.makers[m.track] == r.lastShifter || event.at().Sub(r.handShifted) > lateness):
			r.borrow(r.lastShifter, m)
		default:
			delete(r.debts, m.control)
		}
	}
}

// judgeMove finds a value of the producer's that Reprise replaced without having been shown it and asked.
func (r *replaying) judgeMove(o *operation, m move, event Event) {
	before := r.marks[m.control]
	edited := before.byHand && before.value != before.unedited
	own := r.makers[m.track] == o && m.what == mute
	borrowed := o.borrows(m.what) && !own
	switch {
	case m.what == "implicit_arm" || m.what == tag || !before.byHand:
	case event.Lease != "":
		if edited && r.armedWithSelection(m, event) {
			r.verdict.MistakenArms++
			borrowed = false // it is counted here, and not again as a value that is owed back
		} else if edited {
			r.find(OverwrittenEdit, "the clean-up of %s put the %s of track %d from %s to %s", o, m.what, m.track, m.from, m.to)
		}
	case borrowed || o.plan == nil:
	case !r.heldDuring(m, o.plan):
		r.find(OverwrittenEdit, "%s replaced the %s of track %d, which was edited after its plan", o, m.what, m.track)
	case o.is(api.RecoverWork.Name) && o.args.From == "" && r.makers[m.track] != o && cmp.Or(r.opened[m.control], m.from) != m.from:
		r.find(OverwrittenEdit, "%s replaced the %s of track %d, which was edited after the Set was opened again", o, m.what, m.track)
	case m.what == notes && edited && !r.mayLose(o, m.track):
		r.find(OverwrittenEdit, "%s replaced edited notes on track %d without leave", o, m.track)
	}
	r.note(m, event, false)
	if o.sets() || o.is(api.RecoverWork.Name) && r.makers[m.track] != o {
		r.marks[m.control] = mark{value: m.to, unedited: m.to, unset: cmp.Or(before.unset, before.unedited, m.from)}
	}
	if borrowed {
		r.borrow(o, m)
	} else if r.makers[m.track] != o {
		delete(r.debts, m.control)
	}
	if event.Lease != "" && m.what == arm && r.makers[m.track] == o && o.fired(event.at()) {
		r.recorded[m.track] = true
	}
}

// fired reports whether the operation had launched anything by then.
func (o *operation) fired(by time.Time) bool {
	return slices.ContainsFunc(o.calls, func(e Event) bool { return e.Member == "ClipSlot.fire" && !e.at().After(by) })
}

// heldDuring reports whether the value that a move replaces is one that the control had while a plan was made.
func (r *replaying) heldDuring(m move, plan *Call) bool {
	for _, past := range slices.Backward(r.history[m.control]) {
		if past.at.Before(plan.Sent) {
			return past.to == m.from
		}
		if past.from == m.from && r.firstSince(past, plan.Sent) || past.to == m.from && past.at.Before(plan.Answered) {
			return true
		}
	}
	return len(r.history[m.control]) == 0
}

func (r *replaying) firstSince(m moment, since time.Time) bool {
	return !slices.ContainsFunc(r.history[m.control], func(other moment) bool { return !other.at.Before(since) && other.at.Before(m.at) })
}

// forgetRemoved drops the marks of the clips and instruments that an event takes away, and returns those that the producer had edited.
func (r *replaying) forgetRemoved(event Event) (edited []control) {
	for _, change := range event.Changes {
		for c, mark := range r.marks {
			clip := c.what == notes && slices.Contains(change.Removed, c.object)
			if clip || c.what == knob && slices.Contains(change.Removed, r.devices[c.object]) {
				if delete(r.marks, c); mark.edited() {
					edited = append(edited, c)
				}
			}
		}
	}
	return edited
}

// edited reports whether the producer has left a value other than the one that it was made with, or that a client gave it.
func (m mark) edited() bool { return m.byHand && m.value != m.unedited && m.value != m.unset }

// mayLose reports whether the client agreed to lose the edits on a track.
func (r *replaying) mayLose(o *operation, track Serial) bool {
	return slices.ContainsFunc(o.args.Overwrite, func(letter string) bool { return r.lettered(o.Handle, letter, track) })
}

func (r *replaying) judgeDeletion(o *operation, track Serial) {
	for c, mark := range r.marks {
		work := slices.Contains([]string{name, volume, pan, sendA, sendB, notes, knob, frozen}, c.what)
		if c.track == track && work && mark.edited() && !r.mayLose(o, track) {
			r.find(OverwrittenEdit, "%s deleted track %d, whose %s was edited, without leave", o, track, c.what)
		}
	}
}

// judgeLeftovers finds what is not as Reprise found it when the round ends, and of which no client was told.
func (r *replaying) judgeLeftovers() {
	reported := map[any]bool{}
	for _, call := range r.Calls {
		if call.Reply == nil {
			continue
		}
		for _, left := range call.Reply.Leftovers {
			reported[left.Arguments["operationId"]], reported[left.Arguments["captureId"]] = true, true
		}
		for _, record := range call.Reply.records() {
			reported[record.OperationID] = reported[record.OperationID] || len(record.CleanupErrors) > 0
		}
		for _, c := range joined(call.Reply.Captures, call.Reply.Capture) {
			reported[c.CaptureID] = reported[c.CaptureID] || len(c.CleanupErrors)+len(c.Leftovers) > 0
		}
	}
	for c, owed := range r.debts {
		now, there := r.Switches[c.track][c.what]
		if there && strconv.FormatBool(now) != owed.value && !slices.ContainsFunc(owed.by, func(o *operation) bool {
			return reported[o.ID] || o.is(api.CaptureLiveAudio.Name) && reported[o.Handle]
		}) {
			r.find(LeftBehind, "%s left the %s of track %d at %t", owed.by[len(owed.by)-1], c.what, c.track, now)
		}
	}
}

// settleMutes forgets the borrowed mutes of a comparison's sides once one has been chosen. That sets them all, also those that need no call.
func (r *replaying) settleMutes(o *operation) {
	if o.is(api.Press.Name, api.SelectInstrumentComparison.Name) && r.outcomes[o.ID] == api.Applied {
		maps.DeleteFunc(r.debts, func(c control, _ debt) bool { return c.what == mute && r.member(o, c.track) })
	}
}
