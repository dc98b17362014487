package checkpoint

import (
	"slices"

	"github.com/reprise-live/reprise/handles"
	"github.com/reprise-live/reprise/live"
)

// taggingReach is how many of an epoch's last operations are asked for its Set's tag.
const taggingReach = 32

// continued returns the checkpoints that a new one supersedes: the one that it names, and the open task with its objective.
// So naming a task mends the second one that other words began. If there is neither, others are the open tasks that may be
// of this Set. One with the Set's tag at another path may be of a copy, so only naming it continues it.
func continued(open []*Handle, named *Handle, objective string, set *live.Set) (supersedes, others []*Handle) {
	if named != nil {
		supersedes = append(supersedes, named)
	}
	for _, task := range open {
		ref := task.Body.Set
		anywhere := set == nil || ref.Epoch == ""
		switch {
		case named != nil && task.ID == named.ID || !anywhere && !ref.MayBe(set):
		case SameWords(task.Body.Task.Objective, objective) && (anywhere || ref.Path == "" || ref.Relate(set) != handles.SameTag):
			return append(supersedes, task), nil
		case named == nil:
			others = append(others, task)
		}
	}
	return supersedes, others
}

// Choose narrows the open tasks to those that a client may mean: by the objective, if one is given, and then to the open Set's.
// here tells how far a Set is known to be the open one.
func Choose(open []*Handle, objective string, here func(handles.SetRef) handles.Relation) []*Handle {
	narrow := func(keep func(*Checkpoint) bool) {
		if kept := slices.DeleteFunc(slices.Clone(open), func(h *Handle) bool { return !keep(&h.Body) }); len(kept) > 0 {
			open = kept
		}
	}
	// An objective that names a task of another Set outweighs the tasks of this one: the wrong Set may be open.
	narrow(func(c *Checkpoint) bool { return SameWords(c.Task.Objective, objective) })
	narrow(func(c *Checkpoint) bool { return here(c.Set) != handles.OtherSet || c.Set.Epoch == "" })
	narrow(func(c *Checkpoint) bool { return here(c.Set) != handles.SameTag })
	return open
}

// OpenTasks returns the newest checkpoint of each task that is not closed, newest first.
func (b *Book) OpenTasks() ([]*Handle, error) {
	tasks, err := Shelf.Open(b.Store)
	for _, task := range tasks {
		if err == nil {
			err = b.locate(task)
		}
	}
	return tasks, err
}

// Get returns a checkpoint. field is the argument that its id came in.
func (b *Book) Get(field, id string) (*Handle, error) {
	shelf := Shelf
	shelf.Field = field
	h, err := shelf.Get(b.Store, id)
	if err != nil {
		return nil, err
	}
	return h, b.locate(h)
}

// newest returns the last checkpoint of the task that has a checkpoint with this id.
func (b *Book) newest(field, id string) (*Handle, error) {
	h, err := b.Get(field, id)
	for err == nil && h.Body.SupersededBy != "" {
		h, err = b.Get(field, h.Body.SupersededBy)
	}
	return h, err
}

// locate brings a checkpoint's reference to its Set up to date. Saving one writes nothing
// to Live, so its Set may have been tagged only by a later operation.
func (b *Book) locate(h *Handle) error {
	ref := &h.Body.Set
	if ref.Tag == "" && ref.Epoch != "" {
		later, err := handles.Operations(b.Store, handles.Query{Epoch: ref.Epoch, Limit: taggingReach})
		if err != nil {
			return err
		}
		if at := slices.IndexFunc(later, func(o *handles.Operation) bool { return o.Set.Tag != "" && o.Outcome != live.NotExecuted }); at >= 0 {
			ref.Tag = later[at].Set.Tag
		}
	}
	*ref = b.Observer.Follow(*ref)
	return nil
}
