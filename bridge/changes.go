package bridge

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/reprise-live/reprise/bridge/api"
	"github.com/reprise-live/reprise/bridge/internal/recovery"
	"github.com/reprise-live/reprise/bridge/internal/resume"
	"github.com/reprise-live/reprise/handles/ledger"
	"github.com/reprise-live/reprise/handles/timeline"
	"github.com/reprise-live/reprise/live"
	"github.com/reprise-live/reprise/live/diff"
)

var _ = handle(api.GetChanges, (*Bridge).getChanges)

func (b *Bridge) getChanges(ctx context.Context, _ call, in api.GetChangesInput) (api.Changes, error) {
	out := api.Changes{Since: in.Since}
	baseline, err := b.checkpoints.BaselineSince(ctx, "since", in.Since)
	if err != nil {
		return out, err
	}
	read := b.observer.Outline
	if baseline.Reading != nil {
		out.BaselineAt, read = &baseline.At, b.observer.Whole
	}
	look, err := b.observer.Look(ctx, read)
	if err != nil {
		return out, err
	}
	account, err := b.checkpoints.Since(baseline.Set, baseline.Reading, look.Open(), look.Began)
	if err != nil {
		return out, err
	}
	itemID := noItem
	if account.Uncompared == "" {
		account.Unseen, itemID = append(account.Unseen, diff.NeverShown), recovery.ItemIDs(b.store, baseline.Reading, look.Set)
	}
	out.Observed, out.Changes, out.NotObserved = observedOf(look), itemRecords(account.Entries, itemID), unobservedRecords(account, look.Silence)
	out.NotObserved = append(out.NotObserved, b.gapRecords(baseline, look.Open())...)
	return out, nil
}

// entryRecords words changes with whose they are. A device's many parameters are counted apart for each author.
func entryRecords(entries []ledger.Entry) []api.Change { return itemRecords(entries, noItem) }

func noItem(...diff.Change) string { return "" }

// itemRecords is entryRecords with the id of the item that puts each change back.
func itemRecords(entries []ledger.Entry, itemID func(...diff.Change) string) (records []api.Change) {
	for len(entries) > 0 {
		first := entries[0]
		var changes []diff.Change
		for len(entries) > 0 && entries[0].Operation == first.Operation && entries[0].Undoes == first.Undoes {
			changes, entries = append(changes, entries[0].Change), entries[1:]
		}
		for _, change := range diff.Brief(changes) {
			record := ChangeRecord(change)
			if record.OperationID, record.Undoes = first.Operation, first.Undoes; first.Undoes != "" {
				wordUndoing(&record, change)
			} else {
				record.ItemID = itemID(diff.Folded(changes, change)...)
			}
			records = append(records, record)
		}
	}
	return records
}

// wordUndoing tells a change against what an operation left, as the baseline does not show it.
func wordUndoing(record *api.Change, change diff.Change) {
	by := record.Undoes
	switch {
	case change.Field == diff.Track && change.Kind == diff.Added:
		record.Message = "deleted by " + by + ", is back"
	case change.Field == diff.Track:
		record.Message = "made by " + by + ", is gone"
	case change.Field == diff.Position:
		record.Message = "moved since " + by + " put it in place"
	case change.Field == diff.Content:
		record.What, record.Message = change.Name, "its "+change.Name+" are no longer as "+by+" left them"
	case change.Field == diff.Parameters:
		return
	case change.Device() != nil:
		record.Message = fmt.Sprintf("%s: %s is %s, not as %s left it", change.Device().Name, record.What, record.New, by)
	default:
		record.Message = fmt.Sprintf("%s is %s, not as %s left it", record.What, record.New, by)
	}
	if record.TrackID != nil {
		record.Message = record.TrackName + ": " + record.Message
	}
}

// wholeSet is the code of an unobserved entry which says that nothing at all was compared.
const wholeSet = "whole_set"

var unseenWords = map[diff.Reason]string{
	ledger.NoBaseline:   "Live was not read then, or that reading is no longer kept, so there is no baseline",
	ledger.AnotherSet:   "another Set is open, or an unsaved one that cannot be proved to be the same",
	ledger.SetMayBeCopy: "the open Set has the same tag but not the same path, so it may be a copy",
	ledger.SourceUnread: "the track that it was copied from was not read",
	ledger.ResultUnread: "there is no reading of them as Reprise left them",
	ledger.WorkUntraced: "Reprise changed one that cannot be recognised now that the Set has been opened again, so that work may be lost",
	resume.NoCheckpoint: "with no checkpoint, only the tracks of attached comparisons have a baseline",
}

// namesListed is how many tracks, or things on them, one unobserved entry names.
const namesListed = 8

// unobservedRecords gives one record for each reason that something was not compared. silence is why Live gave nothing, if so.
func unobservedRecords(account ledger.Account, silence error) (records []api.Unobserved) {
	if account.Uncompared == ledger.LiveSilent {
		return []api.Unobserved{{Code: wholeSet, What: "the Set", Reason: silence.Error(), Count: 1}}
	} else if account.Uncompared != "" {
		return []api.Unobserved{{Code: wholeSet, What: "the Set", Reason: unseenWords[account.Uncompared], Count: 1}}
	}
	var reasons []diff.Reason
	byReason := map[diff.Reason][]api.Unobserved{}
	for _, unseen := range account.Unseen {
		record := UnobservedRecord(unseen)
		record.What, record.Reason = cmp.Or(record.What, "the Set"), cmp.Or(unseenWords[unseen.Reason], record.Reason)
		if byReason[unseen.Reason] == nil {
			reasons = append(reasons, unseen.Reason)
		}
		byReason[unseen.Reason] = append(byReason[unseen.Reason], record)
	}
	for _, reason := range reasons {
		records = append(records, oneLine(byReason[reason]))
	}
	return records
}

func oneLine(records []api.Unobserved) api.Unobserved {
	line := records[0]
	var whats, tracks []string
	for _, record := range records {
		whats = appendNew(whats, record.What)
		if record.TrackID != "" && !slices.Contains(line.TrackIDs, record.TrackID) {
			line.TrackIDs, tracks = append(line.TrackIDs, record.TrackID), append(tracks, record.TrackName)
		}
	}
	line.What, line.TrackName, line.Count = live.JoinFew(whats, namesListed, "; "), live.JoinFew(tracks, namesListed, ", "), len(records)
	if len(tracks) > 1 {
		line.TrackID = ""
	} else {
		line.TrackIDs = nil
	}
	return line
}

// gapRecords says what a comparison with a baseline cannot cover, apart from what Live hides.
func (b *Bridge) gapRecords(baseline timeline.Baseline, open *live.Set) (records []api.Unobserved) {
	if baseline.Late {
		records = append(records, api.Unobserved{
			Code: "before_timeline", What: "earlier changes", Count: 1,
			Reason: fmt.Sprintf("the timeline of this Set begins at %s", baseline.At.Format(time.RFC3339)),
		})
	}
	if baseline.NearSave > 0 {
		records = append(records, api.Unobserved{
			Code: "near_save", What: "device parameters set within moments of the save", Count: baseline.NearSave,
			Reason: "a file has them in other units, and Live was not read at that very instant",
		})
	}
	if open == nil {
		return records
	}
	if trouble := b.observer.File(open.Song.Path).Trouble; trouble != nil {
		records = append(records, api.Unobserved{Code: "file_unread", What: "what only the Set's file shows", Reason: trouble.Error(), Count: 1})
	}
	return records
}
