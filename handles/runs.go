package handles

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/reprise-live/reprise/live"
)

// A run is operations in a row that each set the same facts, as presses do. Only the last of a run still has
// any effect, and it stores where the run began, so that a reader can step over the rest.

// foldedJournal walks back from before one position to another, and lands only on the last operation of each run.
const foldedJournal = `(WITH RECURSIVE last (seq) AS (
	SELECT max(seq) FROM operations WHERE seq < ?
	UNION ALL
	SELECT (SELECT max(seq) FROM operations WHERE seq < (SELECT coalesce(run_from, seq) FROM operations WHERE seq = last.seq))
	FROM last WHERE seq > ?
) SELECT seq FROM last) CROSS JOIN operations USING (seq) `

// footprint names the facts that an applied operation set. It is empty if a later one could not overwrite all that it did.
func (o *Operation) footprint() string {
	if o.Outcome != live.Applied || len(o.Leases) > 0 || len(o.Writes) != 1 {
		return ""
	}
	var facts []string
	for _, step := range o.Writes[0].Request.Steps {
		_, rewrites := step.Rewrites()
		if fact, sets := step.Sets(); sets && len(step.Conditions) == 0 {
			facts = append(facts, fmt.Sprint(fact))
		} else if sets || rewrites || step.MakesTrack() || step.Verb == live.VerbDeleteTrack || step.Verb == live.VerbRecord {
			return ""
		}
	}
	slices.Sort(facts)
	return string(digestOf([]byte(strings.Join(append(facts, o.Name, o.Handle, string(o.Set.Epoch)), "\n"))))
}

// joinRun links an operation that has just been stored to the one before it, if it overwrites that one whole.
func (tx *Tx) joinRun(o *Operation) error {
	footprint := o.footprint()
	if footprint == "" {
		return nil
	}
	return tx.exec(`UPDATE operations SET footprint = ?1, run_from = (
		SELECT iif(footprint = ?1, coalesce(run_from, seq), NULL) FROM operations AS earlier WHERE earlier.seq < operations.seq ORDER BY seq DESC LIMIT 1
	) WHERE id = ?2`, footprint, o.ID)
}

// lastActed is when the operation or one of its leases last did anything, once it is no longer pending.
func (o *Operation) lastActed() time.Time {
	last := o.EndedAt
	for _, lease := range o.Leases {
		if ended := lease.EndedAt.Time(); ended.After(last) {
			last = ended
		}
	}
	return last
}

// actedUntil is lastActed as it is stored. It is nil unless the operation may have outlasted others that began after it.
func (o *Operation) actedUntil() any {
	if len(o.Leases) == 0 && len(o.Writes) < 2 || o.Pending() {
		return nil
	}
	return o.lastActed().UnixMicro()
}

// ActedSince returns the operations that may have changed Live at or after a time, oldest first. A run is its last one.
func ActedSince(from Reader, at time.Time) ([]*Operation, error) {
	// Writes are sent one at a time, so of the short operations only the last to begin earlier can have ended later.
	earlier, err := only[int64](from, `SELECT seq - 1 FROM operations WHERE started_at < ? ORDER BY started_at DESC LIMIT 1`, at.UnixMicro())
	if err != nil {
		return nil, err
	}
	pending, err1 := Operations(from, Query{Pending: true})
	later, err2 := Operations(from, Query{After: earlier, Folded: true})
	lasting, err3 := readOperations(from, `operations INDEXED BY operations_lasting WHERE acted_until >= ?`, 0, at.UnixMicro())
	// The later a record was read, the newer it is.
	found := slices.DeleteFunc(slices.Concat(lasting, later, pending), func(o *Operation) bool { return !o.Pending() && o.lastActed().Before(at) })
	slices.SortStableFunc(found, func(a, b *Operation) int { return cmp.Compare(a.Seq, b.Seq) })
	return slices.CompactFunc(found, func(a, b *Operation) bool { return a.Seq == b.Seq }), cmp.Or(err1, err2, err3)
}
