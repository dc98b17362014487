package handles

import (
	"errors"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/reprise-live/reprise/live/fault"
)

type nested struct {
	Words  []string
	Counts map[string][]int
	Next   *nested
	Any    any
	At     time.Time
}

// scribble changes everything that a copy could share with its original.
func (n *nested) scribble() {
	for ; n != nil; n = n.Next {
		n.Words[0] += "!"
		n.Counts["a"][0]++
		n.Any.(map[string]any)["b"] = n.Words[0]
		n.At = time.Now()
	}
}

func someNested(next *nested) nested {
	return nested{Words: []string{"x"}, Counts: map[string][]int{"a": {1}}, Next: next, Any: map[string]any{}}
}

func TestGettingAHandleAlwaysGivesWhatIsOnDisk(t *testing.T) {
	seedProperties(t)
	store, shelf := openStore(t, t.TempDir()), Shelf[nested]{Kind: "note"}
	rapid.Check(t, func(t *rapid.T) {
		ids := []string{NewID("a"), NewID("b")}
		agree := func(from Reader) {
			listed, err := shelf.List(from, 0, len(ids))
			require.NoError(t, err)
			for _, id := range ids {
				got, err := shelf.Get(from, id)
				if at := slices.IndexFunc(listed, func(h *Handle[nested]) bool { return h.ID == id }); at < 0 {
					require.True(t, fault.Is(err, fault.NotFound))
				} else {
					require.Equal(t, listed[at], got)
					got.Body.scribble()
				}
			}
		}
		errUndone := errors.New("undone")
		for _, steps := range rapid.SliceOfN(rapid.SliceOfN(rapid.IntRange(0, 11), 1, 4), 10, 30).Draw(t, "transactions") {
			err := store.Update(func(tx *Tx) error {
				for _, step := range steps {
					id := ids[step%2]
					h, err := shelf.Get(tx, id)
					if err != nil {
						h = &Handle[nested]{ID: id, Body: someNested(new(someNested(nil)))}
					}
					h.Body.scribble()
					switch step / 2 {
					case 0, 1, 2:
						h.Open, h.Reading = step/2 > 0, ReadingID(h.Body.Words[0])
						require.NoError(t, shelf.Put(tx, h))
						h.Body.scribble()
					case 3:
						require.NoError(t, tx.Drop(shelf.Kind, id))
					case 4:
						agree(tx)
					default:
						return errUndone
					}
				}
				return nil
			})
			require.True(t, err == nil || errors.Is(err, errUndone))
			agree(store)
			agree(store)
		}
	})
}
