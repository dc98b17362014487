package blind

import (
	"slices"
	"strings"
	"time"

	"github.com/reprise-live/reprise/handles"
	"github.com/reprise-live/reprise/live/fault"
	"github.com/reprise-live/reprise/live/say"
)

const kind = "blind"

// Handle is a stored test.
type Handle = handles.Handle[Test]

// Shelf holds the tests. A running one is open.
var Shelf = handles.Shelf[Test]{Kind: kind, Field: "blindTestId", Lister: "get_blind_test"}.Declared()

// Start stores a new test. A comparison runs one at a time, so the same terms again give the one that is running.
func Start(tx *handles.Tx, test *Test) (*Handle, error) {
	running, err := Running(tx, test.ComparisonID)
	switch {
	case err != nil:
		return nil, err
	case running == nil:
		h := &Handle{ID: handles.NewID(kind), Open: true, CreatedAt: time.Now().UTC().Truncate(time.Microsecond), Body: *test}
		return h, Shelf.Put(tx, h)
	case running.Body.Mode == test.Mode && len(running.Body.Trials) == len(test.Trials) && slices.Equal(running.Body.Sources, test.Sources):
		return running, nil
	}
	return nil, fault.New(fault.NotEligible, "a blind test%s is running on this comparison; finish or abandon it first", say.Aside("%s", running.ID)).
		WithNext("abandon_blind_test")
}

// Running returns the newest running test of a comparison, or of any if the id is empty. It is nil if there is none.
func Running(from handles.Reader, comparisonID string) (*Handle, error) {
	open, err := Shelf.Open(from)
	for _, h := range open {
		if comparisonID == "" || h.Body.ComparisonID == comparisonID {
			return h, nil
		}
	}
	return nil, err
}

// Change applies a vote or an abandonment to a stored test, and returns it as it then is.
func Change(tx *handles.Tx, id string, change func(*Test, time.Time) error) (changed *Handle, err error) {
	err = Shelf.Change(tx, id, func(h *Handle) error {
		err := change(&h.Body, time.Now().UTC())
		changed, h.Open = h, h.Body.Running()
		return err
	})
	return changed, err
}

// AudioID returns the id by which a sample of a test is fetched.
func AudioID(testID string, sample Sample) string { return testID + "-" + sample.Key }

// ParseAudioID splits an id that AudioID made.
func ParseAudioID(id string) (testID, key string) {
	testID, key, _ = strings.Cut(id, "-")
	return testID, key
}

// References says what the store must keep for a test.
func (t *Test) References() handles.References {
	return handles.References{Records: []string{t.ComparisonID}}
}
