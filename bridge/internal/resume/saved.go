package resume

import (
	"context"

	"github.com/reprise-live/reprise/handles"
	"github.com/reprise-live/reprise/live"
)

// LastWorkSaved tells whether Reprise's last work on the open Set is in its file. It has no Cause if there is nothing to save.
func LastWorkSaved(ctx context.Context, observer *handles.Observer, open *live.Set) (handles.Saving, error) {
	if open.Song.Path == "" {
		return handles.Saving{Answer: handles.No, Cause: handles.NeverSaved}, nil
	}
	last, err := observer.LastWork(open)
	if err != nil || last == nil {
		return handles.Saving{}, err
	}
	work, _ := last.Work()
	work.Partly = true // it stands for all the work before it too
	saving := observer.Saved(work)
	if saving.Cause == handles.NotInFile {
		// Saving is no help if the producer has since changed that very thing.
		readbacks, err := observer.Readbacks(ctx, open, last)
		if err != nil || readbacks[0].State != handles.Matched {
			return handles.Saving{}, err
		}
	}
	return saving, nil
}
