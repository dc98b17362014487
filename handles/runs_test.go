package handles

import (
	"database/sql"
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/reprise-live/reprise/live"
)

// journalOf stores an operation a second for each letter: one that mutes the track of that name, or for "!" a refused one.
func journalOf(t *testing.T, letters string, began time.Time, adjust func(int, *Operation)) *Store {
	s := openStore(t, t.TempDir())
	require.NoError(t, s.Update(func(tx *Tx) error {
		for i, letter := range letters {
			at := began.Add(time.Duration(i) * time.Second)
			o := &Operation{ID: fmt.Sprint(i), Name: "press", Outcome: live.Running, StartedAt: at}
			o.Writes = []Write{{Outcome: live.Applied, Request: live.Write{Steps: []live.Step{live.Put(live.FactOf(string(letter), live.FactMute), i%2 == 0)}}}}
			require.NoError(t, tx.PutOperation(o))
			if o.Outcome, o.EndedAt = live.Applied, at; letter == '!' {
				o.Outcome = live.NotExecuted
			}
			adjust(i, o)
			require.NoError(t, tx.PutOperation(o))
		}
		return nil
	}))
	return s
}

func idsOf(operations []*Operation) (ids []string) {
	for _, o := range operations {
		ids = append(ids, o.ID)
	}
	return ids
}

func TestOnlyTheLastOfARunIsReadAndNothingElseIsSkipped(t *testing.T) {
	t.Parallel()
	s := journalOf(t, "aaabb!baa", time.Now(), func(int, *Operation) {})
	folded, err := Operations(s, Query{Folded: true})
	require.NoError(t, err)
	assert.Equal(t, []string{"8", "6", "5", "4", "2"}, idsOf(folded))

	within, err := Operations(s, Query{Folded: true, After: folded[4].RunFrom, Before: folded[0].Seq, Outcome: live.Applied})
	require.NoError(t, err)
	assert.Equal(t, []string{"7", "6", "4", "2"}, idsOf(within))
}

func TestALeaseIsFoundHoweverManyOperationsItOutlasted(t *testing.T) {
	t.Parallel()
	began := time.Now().Truncate(time.Second)
	s := journalOf(t, "abcdefgg", began, func(i int, o *Operation) {
		if i < 2 {
			ended := live.UnixTime(began.Unix() + int64(2+10*i))
			o.Leases = []Lease{{LeaseState: live.LeaseState{Phase: live.Ended, EndedAt: ended}}}
		}
	})
	acted, err := ActedSince(s, began.Add(5*time.Second))
	require.NoError(t, err)
	assert.Equal(t, []string{"1", "5", "7"}, idsOf(acted))
}

func TestCountingWhatIsPendingInAnEpochReadsNoOtherOperation(t *testing.T) {
	store, err := Open(t.TempDir(), func(string, string) {})
	require.NoError(t, err)
	defer store.Close()
	where, args := Query{Pending: true, Epoch: "aaaaaaaaaaaa"}.where()
	plan, err := collect(store, func(rows *sql.Rows) (detail string, err error) {
		err = rows.Scan(new(int), new(int), new(int), &detail)
		return detail, err
	}, `EXPLAIN QUERY PLAN SELECT count(*) FROM operations `+where, args...)
	require.NoError(t, err)
	assert.Contains(t, plan[0], "operations_pending")
}
