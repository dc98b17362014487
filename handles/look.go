package handles

import (
	"context"
	"time"

	"github.com/reprise-live/reprise/live"
	"github.com/reprise-live/reprise/live/fault"
)

// Look is a reading of Live or, if Live gave none, the last one.
type Look struct {
	// Set is nil if Live has never been read.
	Set *live.Set
	// Silence is why Live gave nothing. It is nil if Set was read just now, starting at Began.
	Silence error
	Began   time.Time
}

// Open returns the Set if it was read just now, and otherwise nil.
func (l Look) Open() *live.Set {
	if l.Silence != nil {
		return nil
	}
	return l.Set
}

// Look reads Live with one of the observer's methods, and falls back on the last reading.
func (o *Observer) Look(ctx context.Context, read func(context.Context) (*live.Set, error)) (look Look, err error) {
	look.Began = time.Now()
	if look.Set, err = read(ctx); fault.Unanswered(err) {
		// A busy Live's last reading is of its own Set, never of an earlier one.
		open, _ := o.Open()
		look.Silence = err
		look.Set, err = o.Last(open.Epoch)
	}
	return look, err
}
