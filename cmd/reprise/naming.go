package main

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/reprise-live/reprise/bridge/api"
	"github.com/reprise-live/reprise/bridge/client"
	"github.com/reprise-live/reprise/live"
	"github.com/reprise-live/reprise/live/names"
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
	return none, api.Errorf(api.CodeInvalidArgument, "%s fits more than one %s:\n  %s", live.Quote(typed), kind, strings.Join(shortList(fitting, describe), "\n  ")).
		WithNext("Name one of them as it is listed.")
}

// pick finds the one thing that a person named. A label tells namesakes apart, and may be typed in place of the name.
func pick[T any](things []T, kind, typed string, name, label func(T) string) (T, error) {
	fitting := slices.DeleteFunc(slices.Clone(things), func(thing T) bool { return !strings.EqualFold(label(thing), typed) })
	if len(fitting) == 0 && strings.TrimSpace(typed) != "" {
		fitting = names.Best(things, name, typed)
	}
	next := "There is none."
	if len(things) > 0 {
		next = "Name one of: " + strings.Join(shortList(things, name), ", ")
	}
	return onlyOne(fitting, kind, typed, next, label)
}

func shortList[T any](things []T, describe func(T) string) []string {
	return live.FirstFew(things, mostListed, func(thing T) string { return safeText(describe(thing)) })
}

// completionPatience is how long a press of Tab may wait for Live.
const completionPatience = 3 * time.Second

// completing offers a shell those of the daemon's choices that begin with what has been typed.
func completing(choices func(context.Context, *client.Client, []string) ([]cobra.Completion, error)) cobra.CompletionFunc {
	return func(cmd *cobra.Command, args []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
		ctx, cancel := context.WithTimeout(cmd.Context(), completionPatience)
		defer cancel()
		var offered []cobra.Completion
		if daemon, err := newClient(cliName); err == nil {
			offered, _ = choices(ctx, daemon, args) // a shell has nowhere to show why there are none
		}
		return slices.DeleteFunc(offered, func(choice cobra.Completion) bool {
			return !strings.HasPrefix(strings.ToLower(choice), strings.ToLower(typed))
		}), cobra.ShellCompDirectiveNoFileComp | cobra.ShellCompDirectiveKeepOrder
	}
}

// unanswered refuses to look a name up in what Live showed earlier.
func unanswered(observed api.Observed, reason string) error {
	code, silent := map[api.Connection]api.Code{api.Busy: api.CodeLiveBusy, api.Offline: api.CodeLiveOffline}[observed.Live]
	if !silent {
		return nil
	}
	return api.Errorf(code, "%s", reason).WithNext("reprise status")
}

// choiceFlag adds a flag that takes one of a few words, which a shell can complete. Left out, it means the first.
func choiceFlag(cmd *cobra.Command, value *string, name, usage string, choices ...string) {
	cmd.Flags().StringVar(value, name, "", fmt.Sprintf("%s: %s (the default) or %s", usage, choices[0], strings.Join(choices[1:], " or ")))
	_ = cmd.RegisterFlagCompletionFunc(name, cobra.FixedCompletions(choices, cobra.ShellCompDirectiveNoFileComp)) // the flag is there
}
