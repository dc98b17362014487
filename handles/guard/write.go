package guard

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/reprise-live/reprise/handles"
	"github.com/reprise-live/reprise/live"
	"github.com/reprise-live/reprise/live/link"
)

// settleAfter is the silence after which the daemon starts to ask what became of a write.
const settleAfter = 400 * time.Millisecond

// Write is a write with what the journal must know about it.
type Write struct {
	live.Write
	// Performs indexes the plan's steps that are done once this write is applied.
	Performs []int
	// Effects are what it leaves true. They are read back now, and whenever the operation is read.
	Effects []live.Effect
	// Purposes says in plain words what each new lease will do.
	Purposes map[live.LeaseID]string
	// Creates is true if running it twice would make two of something.
	Creates bool
	// Commit, if set, is part of the transaction that stores the write before it is sent.
	Commit func(*handles.Tx) error
	// Opens is true if Commit stores the plan's new handle, which is dropped should the write never run.
	Opens bool
	// Note is stored as JSON with the write, for the Keeper to read when it is settled.
	Note any

	tidies bool
}

// Do adds steps to the write, each with its effect. reading is what they were planned from.
func (w *Write) Do(reading *live.Set, steps ...live.Step) {
	w.Steps = append(w.Steps, steps...)
	w.Expect(reading, steps...)
}

// Expect adds the effects of steps without the steps, for what was asked and already holds.
func (w *Write) Expect(reading *live.Set, steps ...live.Step) {
	for _, step := range steps {
		if effect, leaves := step.Leaves(reading); leaves {
			w.Effects = append(w.Effects, effect)
		}
	}
}

// Deletion returns the write that deletes a fully read track, provided that the guards hold and that nothing has been
// put on the track since the reading. It is a write of its own, as several deletes in one callback have crashed Live.
func Deletion(reading *live.Set, track *live.Track, label string, guards ...live.Check) Write {
	var write Write
	write.Guards = slices.Concat(guards,
		track.AsRead(label, live.FactName, live.FactFrozen, live.FactClips, live.FactEnvelopes, live.FactDevices, live.FactMixer),
		[]live.Check{live.FactOf(track.ID, live.FactRecording).Is(false).Ineligible(label + " is being recorded on")})
	write.Do(reading, live.DeleteTrack(track.ID))
	return write
}

// WriteAll sends the plan's Writes in order, until one fails. A lone write that names no steps performs them all.
func (r *Run) WriteAll() error {
	for _, write := range r.plan.Writes {
		if len(r.plan.Writes) == 1 && write.Performs == nil {
			for step := range r.plan.Steps {
				write.Performs = append(write.Performs, step)
			}
		}
		if _, err := r.Write(write); err != nil {
			return err
		}
	}
	return nil
}

// NewLease returns an id for a lease.
func NewLease() live.LeaseID { return live.LeaseID(handles.NewID("lease")) }

// Write commits a write, sends it once, and returns when it is settled and that is on disk.
// Any outcome but applied is an error, beside the receipt if there is one.
func (r *Run) Write(write Write) (*live.Receipt, error) {
	if len(r.Operation().Writes) > 0 {
		// A stall must not use up the deadline of a later write.
		if _, err := r.conn.Facts(r.ctx, live.OfSong(live.FactPath)); err != nil {
			return nil, err
		}
	}
	write.Performs = r.stepsMeant(write.Performs)
	return r.write(r.ctx, write)
}

// RunWithin runs another plan as a part of this one, whose steps from first on are that plan's.
func (r *Run) RunWithin(ctx context.Context, part *Plan, first int) error {
	r.firstStep = first
	defer func() { r.firstStep = 0 }()
	return part.Run(ctx, r)
}

func (r *Run) stepsMeant(steps []int) (meant []int) {
	for _, step := range steps {
		meant = append(meant, r.firstStep+step)
	}
	return meant
}

func (r *Run) write(ctx context.Context, write Write) (*live.Receipt, error) {
	g := r.guard
	stored, err := write.record(r.plan.Reading)
	if err != nil {
		return nil, err
	}
	if err := take(ctx, g.wire); err != nil {
		return nil, err
	}
	release := sync.OnceFunc(func() { <-g.wire })
	defer release()
	stored.Deadline = time.Now().Add(live.WriteDeadline).UTC()
	sending, err := r.conn.prepare(stored.ID, stored.Deadline, stored.Request)
	if err != nil {
		return nil, err
	}

	stored.Request = stored.Request.WithoutNotes()

	crashPoint("before-commit", r)
	if err := r.commit(func(tx *handles.Tx, operation *handles.Operation) error {
		return r.intend(ctx, tx, operation, write, stored)
	}); err != nil {
		sending.Close()
		return nil, err
	}
	crashPoint("after-commit", r)
	sending.Send()
	crashPoint("after-send", r)

	// Past its deadline a write can no longer begin, so others need not wait for news of it.
	defer time.AfterFunc(time.Until(stored.Deadline), release).Stop()
	if len(write.Performs) > 0 {
		r.progress(r.Operation().Steps[write.Performs[0]].Text())
	}
	receipt := sending.Receipt(g.ctx, settleAfter)
	sending.Close()
	if receipt == nil {
		receipt, err = r.awaitSettling(r.settleAside(stored.ID), stored.Deadline)
	} else if r.settle(stored.ID, receipt) == nil {
		err = errClosing
	}
	if err != nil {
		return nil, err
	}
	crashPoint("after-settling", r)
	r.noteValues(stored.Request, receipt)
	return receipt, failureOf(stored.Request, receipt)
}

func (w Write) record(reading *live.Set) (handles.Write, error) {
	stored := handles.Write{
		ID: handles.NewID("write"), Request: w.Write, Outcome: live.Running, Performs: w.Performs,
		Effects: w.Effects, Creates: w.Creates, Opens: w.Opens, Tidies: w.tidies, Changes: w.Changes(reading),
	}
	if w.Automatable() {
		stored.Request.Guards = append(slices.Clone(w.Guards),
			live.OfSong(live.FactRecordsAutomation).IsNot(true).Ineligible(live.RecordingAutomation))
	}
	stored.Request.Read = slices.Clone(w.Read)
	for _, effect := range w.Effects {
		stored.Request.Read = append(stored.Request.Read, effect.Fact)
	}
	if w.Note != nil {
		note, err := json.Marshal(w.Note)
		if err != nil {
			return stored, fmt.Errorf("encode note: %w", err)
		}
		stored.Note = note
	}
	return stored, nil
}

// intend adds a write that is about to be sent to the record.
func (r *Run) intend(ctx context.Context, tx *handles.Tx, operation *handles.Operation, write Write, stored handles.Write) error {
	if err := context.Cause(ctx); err != nil {
		return err
	}
	select {
	case <-r.conn.Gone():
		return link.ErrGone.WithNext("resume_session")
	default:
	}
	if operation.InFlight() != nil || operation.Outcome == live.Unknown {
		return errOverdue
	}
	operation.Writes = append(operation.Writes, stored)
	setStepStates(operation, write.Performs, handles.StepRunning)
	for _, lease := range write.Leases {
		if operation.Lease(lease.ID) == nil {
			operation.Leases = append(operation.Leases, handles.Lease{
				LeaseState: live.LeaseState{ID: lease.ID, Phase: live.Holding}, Description: purpose(write, lease), TakenAt: time.Now().UTC(),
			})
		}
	}
	if write.Commit == nil {
		return nil
	}
	return write.Commit(tx)
}

func purpose(write Write, lease live.Lease) string {
	if text, ok := write.Purposes[lease.ID]; ok || len(lease.Focus) == 0 {
		return text
	}
	return "Put the selection back"
}

// settleAside settles a write that has had no answer, whether or not anyone goes on waiting for it.
func (r *Run) settleAside(id string) <-chan *live.Receipt {
	settled := make(chan *live.Receipt, 1)
	r.listening.Go(func() { settled <- r.settle(id, nil) })
	return settled
}

// awaitSettling waits however long Live stalls, unless someone decides not to: by resolving the operation, or by using another Live.
func (r *Run) awaitSettling(settled <-chan *live.Receipt, deadline time.Time) (*live.Receipt, error) {
	for {
		select {
		case receipt := <-settled:
			if receipt == nil {
				return nil, errClosing
			}
			return receipt, nil
		case <-r.abandoned:
			return nil, errOverdue
		case <-time.After(max(time.Until(deadline), time.Second)):
			if conn, err := r.guard.lives.current(); err == nil && conn.Process != r.Operation().Process {
				return nil, errOverdue
			}
		}
	}
}
