package live

import "time"

// LeaseID names a lease.
type LeaseID string

// Lease is clean-up that a write hands to the script, which runs it with or without a daemon.
//
// It is held until its deadline, until one of While stops holding, or until
// EndLease or the script's unloading. Then Cleanup runs, Quiet gets 3 s to read
// back, After runs, and each value Put Under the lease goes back.
type Lease struct {
	ID LeaseID `json:"id"`
	// Seconds is how long it is held. With none, it cleans up in the write's own callback.
	Seconds float64 `json:"seconds"`
	// With Start, Seconds count from when it first holds, which must be within StartWithin seconds.
	Start       *Check  `json:"start,omitempty"`
	StartWithin float64 `json:"startWithin,omitempty"`
	// Attended, for a lease that is of no use without its operation, ends it once that operation
	// has not asked after it for this many seconds. The time for which Live stalls does not count.
	Attended float64 `json:"attended,omitempty"`
	// While is checked in order; the first that fails gives the lease's reason.
	While []Check `json:"while,omitempty"`
	// Strict ends the lease, with the reason "changed", if the producer changes a value that it holds.
	Strict  bool   `json:"strict,omitempty"`
	Cleanup []Step `json:"cleanup,omitempty"`
	// Each check of Quiet that has not held in time adds its Reason to the lease's errors.
	Quiet []Check `json:"quiet,omitempty"`
	After []Step  `json:"after,omitempty"`
	// Notes are facts whose last known values the script keeps in its log. A [FactTake] stays with the first clip that it showed.
	Notes []Fact `json:"notes,omitempty"`
	// Focus names tracks that the write makes Live select. The lease puts the selection back, with the
	// arms and folds that moved along, and once more if Live moves it again within a second.
	Focus []Fact `json:"focus,omitempty"`
	// KeepArms keeps the arms that change while a Focus lease is held, as only the producer changes any then.
	// The arms that the write moved go back in its own callback, and so does the selection if one of While fails by then.
	KeepArms bool `json:"keepArms,omitempty"`
}

// Refocus returns the lease that undoes Live's selecting of the given new tracks.
func Refocus(id LeaseID, tracks ...string) Lease {
	lease := Lease{ID: id}
	for _, track := range tracks {
		lease.Focus = append(lease.Focus, Fact{Of: track})
	}
	return lease
}

// LeasePhase is how far a lease has got.
type LeasePhase string

// The phases of a lease. Lost is the daemon's word for one whose Live went before it ended.
const (
	Holding   LeasePhase = "holding"
	Stopping  LeasePhase = "stopping"
	Lingering LeasePhase = "lingering"
	Ended     LeasePhase = "ended"
	Lost      LeasePhase = "lost"
)

// LeaseState is the script's latest word on a lease.
type LeaseState struct {
	ID     LeaseID    `json:"id"`
	Serial int        `json:"serial"`
	Phase  LeasePhase `json:"state"`
	// Reason is that of a While check or of EndLease, or else one of
	// done, deadline, never_started, unattended, changed, failed and unloaded.
	Reason string   `json:"reason,omitempty"`
	Errors []string `json:"errors,omitempty"`
	// Holds are the values not yet put back; LetGo are those that the producer has since changed.
	Holds []Hold `json:"holds,omitempty"`
	LetGo []Hold `json:"letGo,omitempty"`
	// PutBack are those that it no longer holds. A Set that was saved meanwhile still has them.
	PutBack   []Hold   `json:"putBack,omitempty"`
	Notes     []Value  `json:"notes,omitempty"`
	StartedAt UnixTime `json:"startedAt,omitempty"`
	EndedAt   UnixTime `json:"endedAt,omitempty"`
}

// Over reports whether the lease will do nothing more.
func (l LeaseState) Over() bool { return l.Phase == Ended || l.Phase == Lost }

// Hold is a value that a lease has set for the time being.
type Hold struct {
	Fact
	Held Value `json:"held"`
	Back Value `json:"back"`
	// TrackName and Tag are the track's, for telling a person what was left behind.
	TrackName string `json:"name"`
	Tag       Tag    `json:"tag"`
}

// UnixTime is a time on the script's clock, in seconds. Zero means not yet.
type UnixTime float64

// Time converts to a time.
func (u UnixTime) Time() time.Time {
	if u == 0 {
		return time.Time{}
	}
	return time.UnixMicro(int64(u * 1e6))
}
