package browser

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"golang.org/x/text/unicode/norm"

	"github.com/reprise-live/reprise/live"
	"github.com/reprise-live/reprise/live/fault"
	"github.com/reprise-live/reprise/live/link"
)

// longestFind allows for a folder of 100,000 items when only Live's slow tick is running.
const longestFind = 45 * time.Second

// Reader is a connection to the script.
type Reader interface {
	Ask(ctx context.Context, kind string, body, answer any) error
	// FatalListings returns the folders that a Live died in while listing them, each with its root's member first.
	FatalListings() [][]string
}

// Finding is what Live has at a path. Its Item has a name and a path in any case.
type Finding struct {
	Item
	// Refusal says why the item cannot be loaded. It does not name a field.
	Refusal *fault.Error
	// Hidden is true if Live is hot-swapping, so that the item cannot be loaded, or even ruled out, until that ends.
	Hidden bool
}

// Normal returns a path with its root spelt as a search spells it, or the reason that it cannot name a sound.
func Normal(path Path) (Path, *fault.Error) {
	in, known := rootOf(path)
	if !known || len(path) < 2 {
		return nil, fault.New(fault.NotFound, "%s is not under Sounds, Instruments, Drums, Audio Effects, MIDI Effects, User Library or Plug-Ins", live.Quote(path.String())).
			WithNext("search_browser")
	}
	return append(Path{in.name}, path[1:]...), nil
}

func rootOf(path Path) (root, bool) {
	for _, each := range roots {
		if len(path) > 0 && (strings.EqualFold(path[0], each.name) || strings.EqualFold(path[0], each.member)) {
			return each, true
		}
	}
	return root{}, false
}

// Find looks up paths that have been through [Normal] in Live itself, not in an index.
// A name is found in either of Unicode's normal forms, and the finding spells it as Live does.
// Only a very large folder may be as Live listed it some minutes ago.
func Find(ctx context.Context, script Reader, paths ...Path) ([]Finding, error) {
	return find(ctx, script, false, paths)
}

// FindAgain is Find for a path that was found lately, which spares Live the reading of its folders.
func FindAgain(ctx context.Context, script Reader, path Path) (Finding, error) {
	found, err := find(ctx, script, true, []Path{path})
	if err != nil {
		return Finding{}, err
	}
	return found[0], nil
}

func find(ctx context.Context, script Reader, recent bool, paths []Path) ([]Finding, error) {
	asked, spellings, fatal := make([]Path, len(paths)), map[string][]string{}, fatalFolders(script)
	for i, path := range paths {
		in, _ := rootOf(path)
		asked[i] = append(Path{in.member}, path[1:]...)
		if at := slices.IndexFunc(fatal, path.isBeneath); at >= 0 {
			return nil, fault.New(fault.NotEligible, "%s", skipNotice(fatal[at:at+1])).WithNext("search_browser")
		}
		for _, label := range path[1:] {
			spellings[label] = slices.Compact([]string{label, norm.NFC.String(label), norm.NFD.String(label)})
		}
	}
	var answer struct {
		Items []struct {
			Name, Key string
			Labels    []string
			Flags     flags
			MissingAt int
		}
		Filtered bool
	}
	// Listing a very large folder can itself keep Live silent for longer than other reads allow.
	ctx, cancel := context.WithTimeoutCause(link.Patient(ctx), longestFind,
		fault.New(fault.LiveBusy, "Live has not finished reading its browser; it may be loading or showing a dialog").WithNext("get_live_state"))
	defer cancel()
	if err := script.Ask(ctx, "find", map[string]any{"paths": asked, "spellings": spellings, "recent": recent}, &answer); err != nil {
		return nil, err
	}
	if len(answer.Items) != len(paths) {
		return nil, fmt.Errorf("find %d browser items: got %d", len(paths), len(answer.Items))
	}
	findings := make([]Finding, len(paths))
	for i, got := range answer.Items {
		path, finding := paths[i], &findings[i]
		in, _ := rootOf(path)
		if len(got.Labels) == len(path)-1 {
			path = append(Path{in.name}, got.Labels...)
		}
		*finding = Finding{Item: Item{got.Name, path, in.kindAt(path), got.Key}, Hidden: answer.Filtered && got.Key == ""}
		if at := got.MissingAt; at > 0 && at < len(path) {
			finding.Name = path[len(path)-1]
			if !finding.Hidden {
				finding.Refusal = fault.New(fault.NotFound, "Live's browser has no %s in %s", live.Quote(path[at]), live.Quote(path[:at].String())).WithNext("search_browser")
			}
		} else if why := unfit(in, got.Name, got.Flags); why != "" {
			finding.Refusal = fault.New(fault.InvalidArgument, "%s %s", live.Quote(path.String()), why).WithNext("search_browser")
		}
	}
	return findings, nil
}
