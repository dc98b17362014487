package bridge

import (
	"os"
	"slices"
	"time"

	"github.com/reprise-live/reprise/bridge/resume"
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
	operations, err := handles.Operations(b.store, handles.Query{Epoch: open.Epoch, Limit: journalPage})
	if err != nil {
		return "", err
	}
	at := slices.IndexFunc(operations, resume.LeavesSomething)
	if at < 0 {
		return resume.SaveNotice(open.Song.Path, false, false), nil
	}
	writes := operations[at].Writes
	sent := writes[len(writes)-1].Deadline.Add(-live.WriteDeadline)
	return resume.SaveNotice(open.Song.Path, true, !savedAt(open.Song.Path).Before(sent)), nil
}
