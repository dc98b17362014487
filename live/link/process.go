package link

import "errors"

// Process is a pid with its start time, as a pid alone may be reused.
type Process struct {
	PID int `json:"pid"`
	// Start is the system's own record of the start. It is only ever compared, so setting the clock cannot upset it.
	Start string `json:"start"`
}

var errNoProcess = errors.New("no such process")

// Dead reports whether the process is proved to have exited. A failure to look proves nothing.
func (p Process) Dead() bool {
	now, _, err := findProcess(p.PID)
	return errors.Is(err, errNoProcess) || err == nil && now != p
}
