package recipe

import (
	"context"
	"slices"
	"strings"

	"github.com/reprise-live/reprise/comparison"
	"github.com/reprise-live/reprise/live/browser"
	"github.com/reprise-live/reprise/live/link"
)

const hotSwapWarning = "Live is hot-swapping, which would send a load to that device, so Hot-Swap is ended first. " +
	"It also hides part of the browser, so a sound that is missing shows only then."

// catalogue holds what one planner has looked up in Live's browser. Reading a very large
// folder holds Live up, so a plan that is made again at its confirmation asks nothing twice.
type catalogue map[string]browser.Finding

func (c catalogue) at(path []string) browser.Finding { return c[strings.Join(path, "\x00")] }

// lookUp adds the items of the stages that load one.
func (c catalogue) lookUp(ctx context.Context, script browser.Reader, stages []comparison.Recipe) error {
	var paths []browser.Path
	for _, stage := range stages {
		if len(stage.Path) > 0 && c.at(stage.Path).Path == nil {
			paths = append(paths, stage.Path)
		}
	}
	if len(paths) == 0 {
		return nil
	}
	findings, err := browser.Find(ctx, script, paths...)
	for i, found := range findings {
		c[strings.Join(paths[i], "\x00")] = found
	}
	return err
}

func (c catalogue) warnings(stages []comparison.Recipe) []string {
	if slices.ContainsFunc(stages, func(stage comparison.Recipe) bool { return c.at(stage.Path).Hidden }) {
		return []string{hotSwapWarning}
	}
	return nil
}

func (m Maker) script(v *comparison.View) (*link.Conn, error) {
	if conn := m.Link.Conn(v.Set.Epoch); conn != nil {
		return conn, nil
	}
	return nil, link.ErrGone
}
