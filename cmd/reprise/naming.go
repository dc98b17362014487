package main

import (
	"fmt"
	"strings"

	"github.com/reprise-live/reprise/bridge/api"
	"github.com/reprise-live/reprise/live"
)

// mostListed is how many of the things that a name fits are shown.
const mostListed = 20

// onlyOne returns the one thing that a person's words fit, and refuses none or several. next is what lists such things.
func onlyOne[T any](fitting []T, kind, typed, next string, describe func(T) string) (T, error) {
	var none T
	switch len(fitting) {
	case 0:
		return none, api.Errorf(api.CodeNotFound, "no %s is called %s", kind, live.Quote(typed)).WithNext(next)
	case 1:
		return fitting[0], nil
	}
	listed := each(fitting[:min(len(fitting), mostListed)], func(thing T) string { return safeText(describe(thing)) })
	if more := len(fitting) - len(listed); more > 0 {
		listed = append(listed, fmt.Sprintf("and %d more", more))
	}
	return none, api.Errorf(api.CodeInvalidArgument, "%s fits more than one %s:\n  %s", live.Quote(typed), kind, strings.Join(listed, "\n  ")).
		WithNext("Name one of them as it is listed.")
}
