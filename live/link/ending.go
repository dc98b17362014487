package link

import (
	"time"

	"github.com/reprise-live/reprise/live"
)

// Ending is how an epoch ended.
type Ending string

// The endings. A reload of the script counts as Closed, and a kill or a power cut as Crashed.
const (
	NotEnded      Ending = "none"
	Closed        Ending = "closed"
	Crashed       Ending = "crashed"
	UnknownEnding Ending = "unknown"
)

// Ending tells how an epoch ended, and when its script last wrote to its log, which is zero if that is gone.
func (l *Link) Ending(epoch live.Epoch, process Process) (Ending, time.Time) {
	dead := process.Dead() // asked first, as a Live that quits closes its log and then exits
	info, err := l.LogInfo(epoch)
	switch {
	case err != nil && (dead || l.Conn(epoch) == nil):
		return UnknownEnding, time.Time{}
	case err != nil:
		return NotEnded, time.Time{}
	case logClosed(l.home, epoch):
		return Closed, info.ModTime()
	case dead:
		return Crashed, info.ModTime()
	}
	return NotEnded, info.ModTime()
}
