package checkpoint

import (
	"context"
	"fmt"
	"slices"

	"github.com/reprise-live/reprise/capture"
	"github.com/reprise-live/reprise/comparison"
	"github.com/reprise-live/reprise/handles"
	"github.com/reprise-live/reprise/live"
	"github.com/reprise-live/reprise/live/fault"
)

// lastChangeReach is how many of a finished comparison's last operations are searched for one that changed the Set.
const lastChangeReach = 32

// knownEvidence refuses evidence that names no record, which could never be checked.
func (b *Book) knownEvidence(task Task) error {
	for _, list := range []struct {
		name   string
		claims []Claim
	}{{"completed", task.Completed}, {"acceptanceCriteria", task.AcceptanceCriteria}} {
		for i, claim := range list.claims {
			for j, id := range claim.Evidence {
				if kind, err := b.KindOf(id); err != nil {
					return err
				} else if kind == "" || kind == Kind {
					return fault.New(fault.NotFound, "%s is not the id of a confirmed operation, a comparison or a capture; nothing was saved", live.Quote(id)).
						WithField(fmt.Sprintf("%s[%d].evidence[%d]", list.name, i, j)).WithNext("get_operation")
				}
			}
		}
	}
	return nil
}

// Weigh checks criteria against a Set that has just been read in full, or nil if Live gave none.
func (b *Book) Weigh(ctx context.Context, open *live.Set, claims []Claim) ([]Criterion, error) {
	var criteria []Criterion
	weighed := map[string]*Evidence{}
	for _, claim := range claims {
		criterion := Criterion{Text: claim.Text}
		for _, id := range claim.Evidence {
			if weighed[id] == nil {
				weighed[id] = &Evidence{ID: id}
				if err := b.fetch(ctx, open, weighed[id]); err != nil && !fault.Is(err, fault.NotFound) {
					return nil, err
				}
				weighed[id].judge()
			}
			criterion.Evidence = append(criterion.Evidence, *weighed[id])
		}
		criteria = append(criteria, criterion)
	}
	return criteria, nil
}

// fetch fills in the records behind a piece of evidence.
func (b *Book) fetch(ctx context.Context, open *live.Set, e *Evidence) error {
	switch kind, err := b.KindOf(e.ID); {
	case err != nil:
		return err
	case kind == capture.Kind:
		return b.fetchCapture(ctx, open, e, e.ID)
	case kind == comparison.Kind:
		return b.fetchComparison(ctx, open, e, e.ID)
	}
	operation, err := b.Guard.Operation(e.ID)
	if err != nil {
		return err
	}
	switch err := b.fetchReadback(ctx, open, e, operation); {
	case err == nil && operation.Kind == capture.Kind:
		return b.fetchCapture(ctx, open, e, operation.Handle)
	case err == nil && operation.Name == comparison.LevelsOperation:
		return b.fetchComparison(ctx, open, e, operation.Handle)
	default:
		return err
	}
}

func (b *Book) fetchReadback(ctx context.Context, open *live.Set, e *Evidence, operation *handles.Operation) error {
	checked, err := b.WithReadbacks(ctx, open, operation)
	if err == nil {
		e.Operation = &checked[0]
	}
	return err
}

func (b *Book) fetchCapture(ctx context.Context, open *live.Set, e *Evidence, id string) error {
	h, err := capture.Shelf.Get(b.Store, id)
	if err != nil {
		return err
	}
	views, err := b.Captures.Views(ctx, open, h)
	if len(views) > 0 {
		e.Capture = views[0]
	}
	return err
}

// fetchComparison follows a comparison to the one that replaced it. A finished one stands or falls with its last change to the Set.
func (b *Book) fetchComparison(ctx context.Context, open *live.Set, e *Evidence, id string) error {
	h, err := comparison.Shelf.Get(b.Store, id)
	for err == nil && h.Body.ReplacedBy != "" {
		h, err = comparison.Shelf.Get(b.Store, h.Body.ReplacedBy)
	}
	if err != nil {
		return err
	}
	views, err := b.Comparisons.Against(open, h)
	if err != nil {
		return err
	}
	if e.Comparison = views[0]; h.Open || e.Operation != nil {
		return nil
	}
	// A finish on the side that was already heard changes nothing, but its effects still say what should be heard.
	applied, err := handles.Operations(b.Store, handles.Query{Handle: h.ID, Outcome: live.Applied, Limit: lastChangeReach})
	if at := slices.IndexFunc(applied, func(o *handles.Operation) bool { return len(o.Effects()) > 0 }); at >= 0 {
		return b.fetchReadback(ctx, open, e, applied[at])
	}
	return err
}

// WithReadbacks checks operations against the open Set, all in one request.
func (b *Book) WithReadbacks(ctx context.Context, open *live.Set, operations ...*handles.Operation) ([]Operation, error) {
	readbacks, err := b.Observer.Readbacks(ctx, open, operations...)
	if err != nil {
		return nil, err
	}
	checked := make([]Operation, len(operations))
	for i, operation := range operations {
		checked[i] = Operation{operation, readbacks[i]}
	}
	return checked, nil
}
