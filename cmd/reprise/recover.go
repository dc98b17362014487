package main

import (
	"bufio"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/reprise-live/reprise/bridge/api"
	"github.com/reprise-live/reprise/bridge/client"
	"github.com/reprise-live/reprise/handles/timeline"
)

const everyItem = "all"

// choice is one line of the list that a person picks from.
type choice struct{ id, track, name, detail string }

func (c choice) label() string { return joined(": ", c.track, c.name) }

func newRecoverCommand() *cobra.Command {
	var in api.RecoverWorkInput
	var list bool
	cmd := withPlanFlags(&cobra.Command{
		Use:   "recover [ITEM...]",
		Short: "Get back work that a crash took, or that was not saved",
		Long: `List what the Set had when it was last seen and lacks now, and bring back what you pick.
An ITEM is a number or a range from the list, a name, or all. No clip or track is overwritten.`,
		Example: "  reprise recover\n  reprise recover Hook 3-5\n  reprise recover --to rescued all\n  reprise recover --from 20m",
	})
	flags := cmd.Flags()
	flags.BoolVar(&list, "list", false, "only list it")
	flags.StringVar(&in.From, "from", "", "go back to `WHEN`: a time, an age such as 20m, last_save, or a checkpoint")
	flags.StringVar(&in.Directory, "to", "", "write MIDI files and a list to `FOLDER` instead; Live may be closed")
	flags.BoolVar(&in.Dismiss, "dismiss", false, "stop offering the items, for good")
	cmd.MarkFlagsMutuallyExclusive("dismiss", "from")
	cmd.MarkFlagsMutuallyExclusive("dismiss", "to", "list")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if list && in.From != "" {
			return view(cmd, api.GetChanges, api.GetChangesInput{Since: in.From}, func(p *page, changes api.Changes) { showChoices(p, changedChoices(changes)) })
		} else if list {
			return view(cmd, api.GetLostWork, api.None{}, func(p *page, lost api.LostWork) { showChoices(p, lostChoices(lost)) })
		}
		// An age must name one moment, however long a person thinks about the list.
		if at, isTime := timeline.ParseTime(in.From, time.Now()); isTime {
			in.From = at.Format(time.RFC3339Nano)
		}
		// Two questions are asked, and the first must not swallow the answer to the second.
		cmd.SetIn(bufio.NewReader(cmd.InOrStdin()))
		return perform(cmd, api.RecoverWork, func(daemon *client.Client) (_ api.RecoverWorkInput, err error) {
			if in.Directory != "" {
				if in.Directory, err = filepath.Abs(in.Directory); err != nil {
					return in, err
				}
			}
			in.Items, err = chooseItems(cmd, daemon, in.From, args)
			return in, err
		}, func(p *page, reply api.Recovery) {
			showOutcome(p, reply.WriteReply)
			p.list("Files", reply.Files)
			if reply.Operation != nil && in.Directory == "" && !in.Dismiss {
				p.text("Save the Set in Live to keep it.")
			}
		})
	}
	return cmd
}

// chooseItems turns a person's words into ids. With none it lists the items and asks, unless --yes leaves the choice to the daemon.
func chooseItems(cmd *cobra.Command, daemon *client.Client, from string, words []string) ([]string, error) {
	if len(words) == 0 && cmd.Flag("yes").Value.String() == "true" {
		return nil, nil
	}
	var choices []choice
	if from != "" {
		changes, err := client.Call(cmd.Context(), daemon, api.GetChanges, api.GetChangesInput{Since: from})
		if err != nil {
			return nil, err
		}
		choices = changedChoices(changes)
	} else {
		lost, err := client.Call(cmd.Context(), daemon, api.GetLostWork, api.None{})
		if err != nil {
			return nil, err
		}
		choices = lostChoices(lost)
	}
	if len(words) == 0 && len(choices) == 0 {
		return []string{everyItem}, nil
	} else if len(words) == 0 {
		var p page
		showChoices(&p, choices)
		if err := p.write(cmd.ErrOrStderr()); err != nil {
			return nil, err
		}
		words = strings.Fields(strings.ReplaceAll(answerTo(cmd, "\nWhich? Type numbers such as 1 3-5, or all: "), ",", " "))
	}
	if len(words) == 0 {
		return nil, api.Errorf(api.CodeNotEligible, "nothing was picked, so nothing was changed").WithNext("Type numbers from the list, or all.")
	}
	return pickItems(choices, words)
}

func pickItems(choices []choice, words []string) (ids []string, err error) {
	if slices.ContainsFunc(words, func(word string) bool { return strings.EqualFold(word, everyItem) }) {
		return []string{everyItem}, nil
	}
	for _, word := range words {
		from, to, isRange := strings.Cut(word, "-")
		if !isRange {
			to = from
		}
		first, notFirst := strconv.Atoi(from)
		last, notLast := strconv.Atoi(to)
		switch {
		case strings.HasPrefix(word, "item_"):
			ids = append(ids, word)
		case notFirst != nil || notLast != nil:
			named, err := pick(choices, "item", word, func(c choice) string { return c.name }, choice.label)
			if err != nil {
				return nil, err
			}
			ids = append(ids, named.id)
		case first < 1 || last < first || last > len(choices):
			return nil, api.Errorf(api.CodeInvalidArgument, "%s is not in the list, which has %d lines", word, len(choices)).WithNext("reprise recover --list")
		default:
			ids = append(ids, each(choices[first-1:last], func(c choice) string { return c.id })...)
		}
	}
	return ids, nil
}

func lostChoices(lost api.LostWork) []choice {
	ways := map[string]string{"in_place": "in its place", "beside": "on a muted track", "new_track": "as a new track", "rebuilt": "from its recipes"}
	return each(lost.Items, func(item api.LostItem) choice {
		way := ways[item.ComesBack]
		switch {
		case item.Reason == "set_not_open":
			way = "with --to, or once its Set is open"
		case item.ComesBack == "by_hand":
			way = item.Message
		case item.ComesBack == "value":
			way = item.New + " back to " + item.Old
		}
		return choice{item.ItemID, item.TrackName, item.Name, fmt.Sprintf("%s (%s %s)", way, item.LiveStop, when(&item.LastSeenAt))}
	})
}

func changedChoices(changes api.Changes) (choices []choice) {
	for _, change := range changes.Changes {
		// Several changes to one clip are one item.
		if change.ItemID != "" && !slices.ContainsFunc(choices, func(c choice) bool { return c.id == change.ItemID }) {
			choices = append(choices, choice{change.ItemID, change.TrackName, change.What, "undoes: " + change.Message})
		}
	}
	return choices
}

func showChoices(p *page, choices []choice) {
	var rows table
	for i, c := range choices {
		rows.add(strconv.Itoa(i+1), c.track, c.name, c.detail)
	}
	p.listing([]string{"#", "TRACK", "WHAT", "COMES BACK"}, rows, "There is nothing to get back.", "")
}
