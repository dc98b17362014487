package ledger

import (
	"slices"
	"time"

	"github.com/reprise-live/reprise/handles"
	"github.com/reprise-live/reprise/live"
	"github.com/reprise-live/reprise/live/fault"
)

// Loan is what one lease set or made for the time being. Its JSON is part of the stored format.
// It says all that is needed to clear up, so it outlives its operation.
type Loan struct {
	Lease live.LeaseID `json:"lease"`
	// Operation took the lease out, and Summary and Handle are that operation's.
	Operation string         `json:"operation"`
	Summary   string         `json:"summary"`
	Handle    string         `json:"handle,omitempty"`
	Set       handles.SetRef `json:"set"`
	TakenAt   time.Time      `json:"takenAt"`
	// EndedAt is zero if Live went away first. Failed is true then, and if the clean-up had errors.
	EndedAt time.Time `json:"endedAt,omitzero"`
	Failed  bool      `json:"failed,omitempty"`

	// Owed are the values that were not put back. Returned were, but a file that was saved meanwhile has them.
	Owed     []live.Hold      `json:"owed,omitempty"`
	Returned []live.Hold      `json:"returned,omitempty"`
	Tracks   []temporaryTrack `json:"tracks,omitempty"`

	// CleanIn is the last epoch known to have none of this, and CleanAt is since when.
	CleanIn live.Epoch `json:"cleanIn,omitempty"`
	CleanAt time.Time  `json:"cleanAt,omitzero"`
	// Dismissed is true once someone has accepted whatever cannot be proved and put back.
	Dismissed bool `json:"dismissed,omitempty"`
}

// References says that a loan needs nothing else kept.
func (*Loan) References() handles.References { return handles.References{} }

// loans are stored under their leases' ids, by which a Set's marks name them. One is open while it is looked for unprompted.
var loans = handles.Shelf[Loan]{Kind: "loan", Private: true}

// The shelf is declared apart from loans, which deriveLoans uses: naming it there would be an initialisation cycle.
var _ = handles.Shelf[Loan]{Kind: loans.Kind, Private: true, Derive: deriveLoans}.Declared()

// NoteLease stores what a lease had set or made, once it is over. The guard calls it in the transaction that stores news of the lease.
func NoteLease(tx *handles.Tx, operation *handles.Operation, lease *handles.Lease) error {
	if !lease.Over() {
		return nil
	}
	loan := loanOf(operation, lease)
	if len(loan.Owed)+len(loan.Returned)+len(loan.Tracks) == 0 {
		return nil
	}
	return loans.Put(tx, &handles.Handle[Loan]{ID: string(lease.ID), Open: true, Body: loan})
}

func loanOf(operation *handles.Operation, lease *handles.Lease) Loan {
	loan := Loan{
		Lease: lease.ID, Operation: operation.ID, Summary: operation.Summary, Handle: operation.Handle, Set: operation.Set,
		TakenAt: lease.TakenAt, EndedAt: lease.EndedAt.Time(), Failed: lease.Phase == live.Lost || len(lease.Errors) > 0,
	}
	if !loan.Failed {
		loan.CleanIn, loan.CleanAt = loan.Set.Epoch, loan.EndedAt
	}
	cleanup := cleanupOf(operation, lease.ID)
	// A lease lets go of a value that its own clean-up sets. Any other that it lets go of is the producer's.
	cleanedUp := slices.DeleteFunc(slices.Clone(lease.LetGo), func(hold live.Hold) bool {
		return !slices.ContainsFunc(cleanup, func(s step) bool { return s.fact() == hold.Fact })
	})
	seen := map[live.Fact]bool{}
	lasting := func(holds []live.Hold) (kept []live.Hold) {
		for _, hold := range holds {
			if hold.Name.Saved() && !seen[hold.Fact] {
				kept, seen[hold.Fact] = append(kept, hold), true
			}
		}
		return kept
	}
	loan.Owed = lasting(lease.Holds)
	loan.Returned = lasting(slices.Concat(lease.PutBack, cleanedUp))
	for _, made := range allStepsRun(operation) {
		if made.MakesTrack() && slices.ContainsFunc(cleanup, func(s step) bool { return s.Verb == live.VerbDeleteTrack && s.target() == made.made() }) {
			loan.Tracks = append(loan.Tracks, temporaryTrackOf(operation, made))
		}
	}
	return loan
}

// deriveLoans makes the loans of a journal that was written without them.
func deriveLoans(tx *handles.Tx) error {
	operations, err := handles.Operations(tx, handles.Query{Leased: true})
	if err != nil {
		return err
	}
	for _, operation := range slices.Backward(operations) {
		for i := range operation.Leases {
			if err := deriveLoan(tx, operation, &operation.Leases[i]); err != nil {
				return err
			}
		}
	}
	return nil
}

func deriveLoan(tx *handles.Tx, operation *handles.Operation, lease *handles.Lease) error {
	if _, err := loans.Get(tx, string(lease.ID)); !fault.Is(err, fault.NotFound) {
		return err
	}
	if err := NoteLease(tx, operation, lease); err != nil {
		return err
	}
	// In format 1, only the journal told that leftovers had been cleared, or their capture released.
	for _, query := range []handles.Query{
		{Name: "clear_leftovers", Handle: operation.ID}, {Name: "finish_live_audio_capture", Handle: operation.Handle},
	} {
		query.Outcome = live.Applied
		if cleared, err := handles.CountOperations(tx, query); err != nil {
			return err
		} else if cleared > 0 && query.Handle != "" {
			return ignoreNotFound(loans.Change(tx, string(lease.ID), dismiss))
		}
	}
	return nil
}

func dismiss(h *handles.Handle[Loan]) error {
	h.Body.Dismissed = true
	return nil
}

// Dismiss stops the reports of what an operation, or a handle's operations, left that cannot be proved and put back.
func Dismiss(tx *handles.Tx, id string) error {
	open, err := loans.Open(tx)
	for _, h := range open {
		if err == nil && h.Body.Of(id) && !h.Body.Dismissed {
			err = loans.Change(tx, h.ID, dismiss)
		}
	}
	return err
}

// Cleared reports whether an operation's leftovers have been cleared or dismissed.
func (l Ledger) Cleared(operation *handles.Operation) (bool, error) {
	for _, lease := range operation.Leases {
		if h, err := loans.Get(l.Store, string(lease.ID)); ignoreNotFound(err) != nil || err == nil && h.Body.Dismissed {
			return err == nil, err
		}
	}
	return false, nil
}

// lent returns what a file may keep of the loan, given the time from which the Set was free of it.
func (l *Loan) lent(until time.Time) handles.Lent {
	lent := handles.Lent{Lease: l.Lease, From: l.TakenAt, Until: until}
	for _, track := range l.Tracks {
		lent.Tracks = append(lent.Tracks, track.Tag)
	}
	return lent
}

// Of reports whether the loan is that of the operation or handle with this id.
func (l *Loan) Of(id string) bool { return id != "" && (id == l.Operation || id == l.Handle) }

func ignoreNotFound(err error) error {
	if fault.Is(err, fault.NotFound) {
		return nil
	}
	return err
}
