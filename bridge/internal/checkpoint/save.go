package checkpoint

import (
	"context"
	"slices"
	"sync"

	"github.com/reprise-live/reprise/capture"
	"github.com/reprise-live/reprise/comparison"
	"github.com/reprise-live/reprise/handles"
	"github.com/reprise-live/reprise/handles/guard"
	"github.com/reprise-live/reprise/handles/ledger"
	"github.com/reprise-live/reprise/handles/timeline"
	"github.com/reprise-live/reprise/live"
)

// Book is a home's checkpoints, with the records that they can cite.
type Book struct {
	ledger.Ledger
	Guard       *guard.Guard
	Comparisons *comparison.Binder
	Captures    *capture.Deck
	Timeline    *timeline.Timeline

	// saving keeps two clients that save one task at once from leaving it with two newest checkpoints.
	saving sync.Mutex
}

// Request is a task's state, and whether it ends here.
type Request struct {
	Task   Task
	Client string
	// Continues is the id of any checkpoint of the same task, whatever its words.
	Continues    string
	Close        bool
	DropCriteria []string
}

// Saved is what came of a Request.
type Saved struct {
	*Handle
	Look handles.Look
	// Supersedes are the checkpoints that were the newest of the task.
	Supersedes []*Handle
	// Shed are earlier criteria that the new list leaves out.
	Shed []string
	// Others are set when this begins a new task. They are the open ones that the client may have meant.
	Others   []*Handle
	Criteria []Criterion
}

// Save reads the Set whole and stores a checkpoint, in the place of its task's previous one.
// It refuses with an [UnmetError] to close a task whose criteria are not known to hold.
func (b *Book) Save(ctx context.Context, in Request) (*Saved, error) {
	if err := b.knownEvidence(in.Task); err != nil {
		return nil, err
	}
	position, err := handles.JournalPosition(b.Store)
	if err != nil {
		return nil, err
	}
	s := &Saved{Handle: &Handle{ID: handles.NewID(Kind), Open: !in.Close}}
	if s.Look, err = b.Observer.Look(ctx, b.Observer.Whole); err != nil {
		return nil, err
	}
	b.saving.Lock()
	defer b.saving.Unlock()
	if s.Supersedes, s.Others, err = b.taskOf(in, s.Look.Set); err != nil {
		return nil, err
	}
	if s.Body, s.Shed, err = compose(in, s.Supersedes); err != nil {
		return nil, err
	}
	s.Body.Position, s.Body.Set = position, s.set()
	if s.Criteria, err = b.Weigh(ctx, s.Look.Open(), s.Body.Task.AcceptanceCriteria); err != nil {
		return nil, err
	}
	if unmet := slices.DeleteFunc(slices.Clone(s.Criteria), Criterion.holds); in.Close && len(unmet) > 0 {
		return nil, UnmetError(unmet)
	}
	return s, b.Store.Update(s.put)
}

// set is the Set that the checkpoint belongs to. With Live closed, a task stays with its own.
func (s *Saved) set() handles.SetRef {
	switch {
	case s.Look.Open() == nil && len(s.Supersedes) > 0 && s.Supersedes[0].Body.Set.Epoch != "":
		return s.Supersedes[0].Body.Set
	case s.Look.Set != nil:
		return handles.RefOf(s.Look.Set)
	default:
		return handles.SetRef{}
	}
}

func (s *Saved) put(tx *handles.Tx) (err error) {
	if open := s.Look.Open(); open != nil {
		if s.Reading, err = tx.PutReading(open); err != nil {
			return err
		}
	}
	for _, earlier := range s.Supersedes {
		if err := Shelf.Change(tx, earlier.ID, func(h *Handle) error {
			h.Open, h.Body.SupersededBy = false, s.ID
			return nil
		}); err != nil {
			return err
		}
	}
	return Shelf.Put(tx, s.Handle)
}

// taskOf returns the checkpoints that a request supersedes, or else the open tasks that it may have meant. set is the Set last seen, if any.
func (b *Book) taskOf(in Request, set *live.Set) (supersedes, others []*Handle, err error) {
	open, err := b.OpenTasks()
	if err != nil {
		return nil, nil, err
	}
	var named *Handle
	if in.Continues != "" {
		if named, err = b.newest("continues", in.Continues); err != nil {
			return nil, nil, err
		}
	}
	supersedes, others = continued(open, named, in.Task.Objective, set)
	return supersedes, others, nil
}
