package bridge

import (
	"context"
	"fmt"
	"slices"

	"github.com/reprise-live/reprise/bridge/api"
	"github.com/reprise-live/reprise/bridge/resume"
	"github.com/reprise-live/reprise/capture"
	"github.com/reprise-live/reprise/comparison"
	"github.com/reprise-live/reprise/handles"
	"github.com/reprise-live/reprise/live"
	"github.com/reprise-live/reprise/live/fault"
)

// knownEvidence refuses evidence that names no record, which could never be checked.
func (b *Bridge) knownEvidence(task api.Task) error {
	for _, list := range []struct {
		name   string
		claims []api.Claim
	}{{"completed", task.Completed}, {"acceptanceCriteria", task.AcceptanceCriteria}} {
		for i, claim := range list.claims {
			for j, id := range claim.Evidence {
				kind, err := b.kindOf(id)
				if err != nil {
					return err
				}
				if kind == "" || kind == resume.Shelf.Kind {
					return fault.New(fault.NotFound, "%q is not the id of a confirmed operation, a comparison or a capture; nothing was saved", id).
						WithField(fmt.Sprintf("%s[%d].evidence[%d]", list.name, i, j)).WithNext("get_operation")
				}
			}
		}
	}
	return nil
}

// checkCriteria weighs criteria against a Set that has just been read in full, or nil if Live gave none.
func (b *Bridge) checkCriteria(ctx context.Context, open *live.Set, criteria []api.Claim) ([]api.CriterionCheck, error) {
	findings := map[string]resume.Finding{}
	for _, id := range resume.EvidenceIDs(criteria) {
		kind, err := b.kindOf(id)
		switch {
		case err != nil:
		case kind == handles.OperationKind:
			findings[id], err = b.operationFinding(ctx, open, id)
		case kind == comparison.Kind:
			findings[id], err = b.comparisonFinding(ctx, open, id)
		case kind == capture.Kind:
			findings[id], err = b.captureFinding(ctx, open, id)
		}
		if fault.Is(err, fault.NotFound) {
			delete(findings, id)
		} else if err != nil {
			return nil, err
		}
	}
	return resume.CheckCriteria(criteria, findings), nil
}

// withReadbacks checks operations against the open Set, all in one request.
func (b *Bridge) withReadbacks(ctx context.Context, open *live.Set, operations ...*handles.Operation) ([]resume.Operation, error) {
	readbacks, err := b.observer.Readbacks(ctx, open, operations...)
	if err != nil {
		return nil, err
	}
	checked := make([]resume.Operation, len(operations))
	for i, operation := range operations {
		checked[i] = resume.Operation{Operation: operation, Readback: readbacks[i]}
	}
	return checked, nil
}

func (b *Bridge) operationFinding(ctx context.Context, open *live.Set, id string) (resume.Finding, error) {
	operation, err := b.guard.Operation(id)
	if err != nil {
		return resume.Finding{}, err
	}
	// A capture is applied once it is launched, which proves no recording.
	if operation.Name == api.CaptureLiveAudio.Name && operation.Outcome == live.Applied {
		return b.captureFinding(ctx, open, operation.Handle)
	}
	checked, err := b.withReadbacks(ctx, open, operation)
	if err != nil {
		return resume.Finding{}, err
	}
	return checked[0].Finding(), nil
}

func (b *Bridge) comparisonFinding(ctx context.Context, open *live.Set, id string) (resume.Finding, error) {
	h, err := comparison.Shelf.Get(b.store, id)
	for err == nil && h.Body.ReplacedBy != "" {
		h, err = comparison.Shelf.Get(b.store, h.Body.ReplacedBy)
	}
	if err != nil {
		return resume.Finding{}, err
	}
	views, err := b.comparisons.Against(open, h)
	if err != nil {
		return resume.Finding{}, err
	}
	var last *resume.Operation
	if !h.Open {
		applied, err := handles.Operations(b.store, handles.Query{Handle: h.ID, Outcome: live.Applied, Limit: journalPage})
		if err != nil {
			return resume.Finding{}, err
		}
		if at := slices.IndexFunc(applied, resume.LeavesSomething); at >= 0 {
			checked, err := b.withReadbacks(ctx, open, applied[at])
			if err != nil {
				return resume.Finding{}, err
			}
			last = &checked[0]
		}
	}
	return resume.ComparisonFinding(new(b.comparisonOf(views[0])), last), nil
}

func (b *Bridge) captureFinding(ctx context.Context, open *live.Set, id string) (resume.Finding, error) {
	h, err := capture.Shelf.Get(b.store, id)
	if err != nil {
		return resume.Finding{}, err
	}
	views, err := b.captures.Views(ctx, open, h)
	if err != nil || len(views) == 0 {
		return resume.Finding{State: handles.Changed, Detail: "it never began"}, err
	}
	return resume.CaptureFinding(new(captureRecord(views[0], api.Observed{}))), nil
}
