package resume

import (
	"context"
	"regexp"
	"slices"

	"github.com/reprise-live/reprise/bridge/internal/checkpoint"
	"github.com/reprise-live/reprise/bridge/internal/recovery"
	"github.com/reprise-live/reprise/capture"
	"github.com/reprise-live/reprise/comparison"
	"github.com/reprise-live/reprise/handles"
	"github.com/reprise-live/reprise/handles/ledger"
	"github.com/reprise-live/reprise/live"
	"github.com/reprise-live/reprise/live/diff"
	"github.com/reprise-live/reprise/live/fault"
)

// gathering is a Situation in the making.
type gathering struct {
	*Situation
	book *checkpoint.Book
	desk *recovery.Desk
}

// Gather reads Live whole once, and sets everything that is remembered against that reading.
func Gather(ctx context.Context, desk *recovery.Desk, in Request) (*Situation, error) {
	g := gathering{&Situation{Request: in}, desk.Book, desk}
	for _, gather := range []func(context.Context) error{g.readLive, g.chooseTask, g.compare, g.readJournal, g.followContext, g.findLostWork} {
		if err := gather(ctx); err != nil {
			return nil, err
		}
	}
	return g.Situation, nil
}

// readLive reads the handles before the Set, so that the Set has every track that they name.
func (g gathering) readLive(ctx context.Context) error {
	comparisons, err := comparison.Shelf.Open(g.book.Store)
	if err != nil {
		return err
	}
	captures, err := capture.Shelf.Open(g.book.Store)
	if err != nil {
		return err
	}
	if g.Look, err = g.book.Observer.Look(ctx, g.book.Observer.Whole); err != nil {
		return err
	}
	open := g.Open()
	g.Relate = func(ref handles.SetRef) handles.Relation {
		if open == nil {
			return handles.OtherSet
		}
		return g.book.Observer.Relate(ref, open)
	}
	if g.Comparisons, err = g.book.Comparisons.Against(open, comparisons...); err != nil {
		return err
	}
	if g.Captures, err = g.book.Captures.Views(ctx, open, captures...); err != nil {
		return err
	}
	g.Left, err = g.book.Leftovers(open)
	return err
}

func (g gathering) chooseTask(ctx context.Context) (err error) {
	switch {
	case g.Continues != "" && g.CheckpointID != "" && g.Continues != g.CheckpointID:
		return fault.New(fault.InvalidArgument, "names the checkpoint itself, so leave out checkpointId").WithField("continues")
	case g.Continues != "":
		g.Checkpoint, err = g.book.Get("continues", g.Continues)
	case g.CheckpointID != "":
		g.Checkpoint, err = g.book.Get(checkpoint.Shelf.Field, g.CheckpointID)
	default:
		here := g.Relate
		if fault.Is(g.Silence, fault.LiveBusy) && g.Set != nil {
			here = func(ref handles.SetRef) handles.Relation { return ref.Relate(g.Set) }
		}
		g.Rivals, err = g.book.OpenTasks()
		if g.Rivals = checkpoint.Choose(g.Rivals, g.Objective, here); len(g.Rivals) == 1 {
			g.Checkpoint, g.Rivals = g.Rivals[0], nil
		}
	}
	if err == nil && g.Checkpoint != nil {
		g.Criteria, err = g.book.Weigh(ctx, g.Open(), g.Checkpoint.Body.Task.AcceptanceCriteria)
	}
	return err
}

// NoCheckpoint is why most of a Set is not compared when only its comparisons have a baseline.
const NoCheckpoint diff.Reason = "no_checkpoint"

// compare finds what differs from the checkpoint or, with none, from each attached comparison.
func (g gathering) compare(context.Context) (err error) {
	if g.Checkpoint != nil {
		g.Since = g.Checkpoint.ID
		g.Account, g.Baseline, err = g.accountSince(g.Since)
		return err
	} else if g.Open() == nil {
		g.Account.Uncompared = ledger.LiveSilent
		return nil
	}
	g.Account.Unseen = []diff.Unseen{{Reason: NoCheckpoint}}
	attached := slices.DeleteFunc(slices.Clone(g.Comparisons), func(v *comparison.View) bool { return v.Status != comparison.Attached })
	slices.SortStableFunc(attached, func(a, b *comparison.View) int { return b.Body.WrittenAt.Compare(a.Body.WrittenAt) })
	for _, view := range attached {
		account, _, err := g.accountSince(view.ID)
		if err != nil {
			return err
		}
		g.merge(view, account)
	}
	return nil
}

func (g gathering) accountSince(id string) (ledger.Account, *live.Set, error) {
	baseline, err := g.book.Baseline("", id)
	if err != nil {
		return ledger.Account{}, nil, err
	}
	account, err := g.book.Since(baseline.Set, baseline.Reading, g.Open(), g.Began)
	return account, baseline.Reading, err
}

// merge adds what a comparison's baseline shows of its own tracks. The first one merged, the newest, speaks for the rest of the Set.
func (s *Situation) merge(view *comparison.View, account ledger.Account) {
	own := func(track *live.Track) bool {
		return track != nil && slices.ContainsFunc(view.Sides, func(side comparison.SideView) bool { return side.Ref.ID == track.ID })
	}
	known, quiet := s.Account.Entries, len(s.Account.Outside()) == 0
	for _, entry := range account.Entries {
		if (s.Since == "" || own(entry.Track())) && !slices.ContainsFunc(known, entry.SameThing) {
			s.Account.Entries = append(s.Account.Entries, entry)
		}
	}
	for _, each := range account.Unseen {
		if own(each.Place.Track) && each.Field != diff.Track && !slices.Contains(s.Account.Unseen, each) {
			s.Account.Unseen = append(s.Account.Unseen, each)
		}
	}
	if s.Since == "" || quiet && len(s.Account.Outside()) > 0 {
		s.Since = view.ID
	}
}

var recordID = regexp.MustCompile(`\b[a-z]+_[0-9a-f]{12}\b`)

// followContext finds the last few records that the client's own context names. Nothing else is taken from that.
func (g gathering) followContext(context.Context) error {
	const mostFound, mostTried = 4, 32
	tried := map[string]bool{}
	for _, id := range slices.Backward(recordID.FindAllString(g.PreviousContext, -1)) {
		if tried[id] || len(g.Mentioned) == mostFound || len(tried) == mostTried {
			continue
		}
		tried[id] = true
		if kind, err := g.book.KindOf(id); err != nil {
			return err
		} else if kind != "" {
			g.Mentioned = append(g.Mentioned, Record{kind, id})
		}
	}
	return nil
}

// findLostWork takes what the Set lost by closing out of the account, as that is nobody's edit.
func (g gathering) findLostWork(ctx context.Context) (err error) {
	if g.Lost, err = g.desk.Lost(ctx, g.Look); err == nil {
		g.Account.Entries, g.LostInCrash = g.Lost.WithoutLosses(g.Account.Entries), len(g.Lost.Undecided())
	}
	return err
}
