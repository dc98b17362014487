package bridge

import (
	"os"
	"slices"
	"time"

	"github.com/reprise-live/reprise/bridge/internal/checkpoint"
	"github.com/reprise-live/reprise/handles"
	"github.com/reprise-live/reprise/live"
)

// savedAt returns when a Set's file was last written, or zero if that cannot be seen.
func savedAt(path string) time.Time {
	if file, err := os.Stat(path); err == nil {
		return file.ModTime()
	}
	return time.Time{}
}

// saveNotice says when Reprise's work may not be in a saved Set yet.
func (b *Bridge) saveNotice(open *live.Set) (string, error) {
	operations, err := handles.Operations(b.store, handles.Query{Epoch: open.Epoch, Folded: true, Limit: 32})
	if err != nil {
		return "", err
	}
	at := slices.IndexFunc(operations, checkpoint.LeavesSomething)
	if open.Song.Path == "" {
		return "This Set has never been saved. Save it in Live, or its work and its handles' tags end with it.", nil
	} else if at < 0 {
		return "", nil
	}
	writes := operations[at].Writes
	sent := writes[len(writes)-1].Deadline.Add(-live.WriteDeadline)
	if savedAt(open.Song.Path).Before(sent) {
		return "The Set's file is older than Reprise's last change. Save the Set in Live to keep that work.", nil
	}
	return "", nil
}
