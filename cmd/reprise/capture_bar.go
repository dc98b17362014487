package main

import (
	"fmt"
	"io"
	"strings"

	"github.com/reprise-live/reprise/bridge/api"
)

const (
	barCells = 30
	// plainSteps is how many lines a whole take gets where there is no terminal to redraw.
	plainSteps = 4
)

// captureBar draws a capture's progress: one line that is redrawn, or else a few plain ones.
type captureBar struct {
	w       io.Writer
	redraws bool
	last    string
}

func (b *captureBar) show(c api.Capture) {
	done := 1.0
	if c.RemainingSeconds != nil && c.DurationSeconds > 0 {
		done = min(max(1-*c.RemainingSeconds/c.DurationSeconds, 0), 1)
	}
	line := safeText(c.Status)
	switch {
	case b.redraws:
		filled := int(done * barCells)
		line = fmt.Sprintf("\r%-10s [%s%s] %5.1f of %.1f s",
			line, strings.Repeat("#", filled), strings.Repeat("-", barCells-filled), done*c.DurationSeconds, c.DurationSeconds)
	case c.RemainingSeconds != nil:
		line += fmt.Sprintf(" %d%%\n", int(done*plainSteps)*100/plainSteps)
	default:
		line += "\n"
	}
	if line != b.last {
		fmt.Fprint(b.w, line)
	}
	b.last = line
}

// end clears the bar, which would otherwise stand above the result at wherever it was last drawn.
func (b *captureBar) end() {
	if b.redraws && b.last != "" {
		fmt.Fprintf(b.w, "\r%s\r", strings.Repeat(" ", len(b.last)))
	}
}
