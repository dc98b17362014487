// Package recipe makes the candidates of a comparison, and proves that each is what was asked for.
//
// A candidate is a copy of a side, taken through stages: a device loaded from the browser, or devices switched
// off and parameters set. Each stage is one write, and counts as done only once Live's own readback shows it.
// That is stored with the receipt, so whichever daemon is asked again does only the stages that are left.
//
// The parameters of a device that a recipe itself loads are known beforehand only if a side has that item already.
// Otherwise a mistake in one fails the candidate, whose copy is deleted again; every other is refused before anything is made.
package recipe

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/reprise-live/reprise/comparison"
	"github.com/reprise-live/reprise/live"
	"github.com/reprise-live/reprise/live/browser"
	"github.com/reprise-live/reprise/live/display"
	"github.com/reprise-live/reprise/live/fault"
)

// Maker plans the operations that make or change candidates.
type Maker struct {
	*comparison.Binder
	Resolve Resolver
}

// Resolver finds the parameter that a setting names on a device, and the value that it asks for.
type Resolver func(context.Context, *live.Device, comparison.Setting) (live.Parameter, display.Found, error)

// Candidate is a recipe with the name of its track, which by default says what the recipe does.
type Candidate struct {
	comparison.Recipe
	Name string
}

// request is a candidate that has been checked.
type request struct {
	Candidate
	// prefix is what its arguments' names begin with.
	prefix string
}

func requestsOf(candidates []Candidate) ([]request, error) {
	if len(candidates) == 0 {
		return nil, fault.New(fault.InvalidArgument, "must hold at least one").WithField("candidates").WithNext("search_browser")
	}
	requests := make([]request, len(candidates))
	for i, candidate := range candidates {
		var err error
		if requests[i], err = candidate.checked(fmt.Sprintf("candidates[%d].", i)); err != nil {
			return nil, err
		}
	}
	return requests, nil
}

// checked refuses what is wrong whatever the track.
func (c Candidate) checked(prefix string) (r request, err error) {
	r = request{c, prefix}
	if c.From == "" && len(c.Stages()) == 0 {
		return r, fault.New(fault.InvalidArgument, "is required, unless from, bypass or parameters is given").
			WithField(prefix + "browserPath").WithNext("search_browser")
	}
	for i, setting := range c.Parameters {
		if (setting.Value == nil) == (setting.Display == "") {
			return r, fault.New(fault.InvalidArgument, "give either value or display").WithField(fmt.Sprintf("%sparameters[%d].value", prefix, i))
		}
	}
	if len(c.Path) > 0 {
		var refusal *fault.Error
		if r.Path, refusal = browser.Normal(c.Path); refusal != nil {
			return r, refusal.WithField(prefix + "browserPath")
		}
	}
	if c.Name != "" {
		if r.Name, err = trackName(prefix+"name", c.Name); len(c.Path) > 0 && isFileName(r.Name, r.Path) {
			r.Name = "" // a search result was passed on whole
		}
	}
	return r, err
}

// isFileName reports whether a name is the browser's own for the item at a path, suffix and all.
func isFileName(name string, path browser.Path) bool {
	return strings.HasPrefix(path[len(path)-1], name) && browser.Item{Name: name}.Title() != name
}

// trackName returns a name as Live will keep it.
func trackName(field, name string) (string, error) {
	switch name = strings.TrimSpace(name); {
	case name == "":
		return "", fault.New(fault.InvalidArgument, "must not be blank, or Live names the track by itself").WithField(field)
	case strings.ContainsFunc(name, unicode.IsControl):
		return "", fault.New(fault.InvalidArgument, "must be one line with no control characters").WithField(field)
	}
	return name, nil
}

// defaultName says what a recipe does to a track of some name, as "Warm Bass" or "Voice, Reverb off".
func defaultName(recipe comparison.Recipe, item browser.Item, source string) string {
	const mostNamed = 2
	parts := []string{source}
	if len(recipe.Path) > 0 {
		parts[0] = item.Title()
	}
	for _, device := range recipe.Bypass {
		parts = append(parts, device+" off")
	}
	for _, setting := range recipe.Parameters {
		parts = append(parts, setting.Name+" "+setting.Wanted())
	}
	if len(recipe.Stages()) == 0 {
		return plainName(source + " copy")
	}
	if len(parts) > 1+mostNamed {
		parts = append(slices.Clone(parts[:1+mostNamed]), "...")
	}
	return plainName(strings.Join(parts, ", "))
}

// plainName returns a text as the name of a track. Live shows a leading # as the track's number.
func plainName(text string) string {
	words := strings.FieldsFunc(text, func(r rune) bool { return r == ' ' || unicode.IsControl(r) })
	return strings.TrimSpace(strings.TrimLeft(strings.Join(words, " "), "#"))
}
