package bridge

import (
	"context"
	"fmt"
	"slices"

	"github.com/reprise-live/reprise/bridge/api"
	"github.com/reprise-live/reprise/bridge/internal/resume"
	"github.com/reprise-live/reprise/handles/ledger"
	"github.com/reprise-live/reprise/live"
)

var _ = handle(api.ClearLeftovers, (*Bridge).clearLeftovers)

func (b *Bridge) clearLeftovers(ctx context.Context, c call, in api.ClearLeftoversInput) (api.WriteReply, error) {
	return b.submit(ctx, c, resume.Clear(b.checkpoints.Ledger, in.OperationID))
}

// leftoversSpelled is how many of the leftovers that one call clears are put in words.
const leftoversSpelled = 4

// leftoverRecords gives one record for each call that clears something.
func leftoverRecords(s *resume.Situation, surface api.Surface) (records []api.Leftover) {
	var keys []string
	var texts [][]string
	for _, left := range s.Leftovers {
		call, argument, value := clearingCall(s, left, surface)
		key := fmt.Sprint(call)
		at := slices.Index(keys, key)
		if at < 0 {
			at, keys, texts = len(keys), append(keys, key), append(texts, nil)
			records = append(records, api.Leftover{NextCall: call, State: api.NotObserved, OperationID: left.Loan.Operation})
		}
		record, item := &records[at], api.LeftoverItem{TrackName: left.TrackName, Kind: left.Name.String()}
		if argument != "" {
			record.Arguments[argument] = value
		}
		if left.Seen {
			record.State = api.Changed
		}
		if left.Kind == ledger.TemporaryTrack {
			item.Kind = string(left.Kind)
		}
		texts[at] = append(texts[at], left.String())
		record.Items, record.Why = append(record.Items, item), live.JoinFew(texts[at], leftoversSpelled, "; ")
	}
	return records
}

// clearingCall returns the call that clears a leftover. If that is set_track, it also returns the argument to add.
func clearingCall(s *resume.Situation, left ledger.Leftover, surface api.Surface) (call api.NextCall, argument string, value any) {
	switch s.RemedyFor(left, api.ClearLeftovers.Surfaces.Has(surface)) {
	case resume.CancelCapture:
		return api.NextCall{Call: api.FinishLiveAudioCapture.Name, Arguments: map[string]any{"captureId": left.Loan.Handle, "cancel": true}}, "", nil
	case resume.SetByHand:
		if argument, value = trackSetting(left); argument != "" {
			return callTo(api.SetTrack.Name, "trackId", left.Of, "")[0], argument, value
		}
	case resume.ClearAll:
	}
	return callTo(api.ClearLeftovers.Name, "operationId", left.Loan.Operation, "")[0], "", nil
}

// trackSetting returns the argument of set_track that puts a value back, or "" if there is none.
func trackSetting(left ledger.Leftover) (argument string, value any) {
	switch left.Name {
	case live.FactMute, live.FactSolo, live.FactArm:
		on, _ := live.As[bool](left.Back)
		return left.Name.String(), on
	case live.FactMonitoring:
		return left.Name.String(), left.Name.Show(left.Back)
	case live.FactVolume:
		position, _ := live.As[float64](left.Back)
		return "volumeDb", api.Decibels(live.VolumeDB(position))
	default:
		return "", nil
	}
}
