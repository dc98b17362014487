package bridge

import (
	"context"
	"slices"

	"github.com/reprise-live/reprise/bridge/api"
	"github.com/reprise-live/reprise/live/fault"
)

// ofLiveAlone are the operations whose replies are true with nothing remembered.
var ofLiveAlone = []string{
	api.GetLiveState.Name, api.UseLive.Name, api.GetSessionOrientation.Name, api.ListTracks.Name, api.GetTrack.Name,
	api.GetDevice.Name, api.GetClip.Name, api.ExportClipMIDI.Name, api.SearchBrowser.Name, api.AnalyzeAudioFile.Name,
}

// urgent are the writes that someone is listening for, which no check of the database holds up.
var urgent = []string{api.Stop.Name, api.Press.Name}

// despiteStorage carries out a call. While the database is out of use it refuses
// those that would take the empty store for the truth, and lets Live be read.
func (b *Bridge) despiteStorage(ctx context.Context, c call) (result any, err error) {
	carryOut, unaffected := handlers[c.operation.Name], slices.Contains(ofLiveAlone, c.operation.Name)
	if c.operation.Writes && !unaffected && !slices.Contains(urgent, c.operation.Name) {
		if err := b.store.AwaitCheck(ctx); err != nil {
			return nil, err
		}
	}
	before := b.store.Outage()
	if before != nil && !unaffected {
		return nil, stopByHand(c, before)
	}
	result, err = carryOut(b, ctx, c)
	if after := b.store.Outage(); before == nil && after != nil {
		switch {
		case unaffected && err != nil:
			return carryOut(b, ctx, c)
		case !unaffected && !c.operation.Writes:
			return nil, after
		}
	}
	if before != nil && fault.Is(err, fault.NotFound) && slices.Contains([]string{"captureId", "since"}, fault.From(err).Field) {
		return nil, before // that handle may well exist
	}
	return result, stopByHand(c, err)
}

// stopByHand tells someone whose stop cannot be recorded how to get silence all the same.
func stopByHand(c call, err error) error {
	if err == nil || c.operation.Name != api.Stop.Name {
		return err
	}
	public := *publicError(err, c.Plain)
	if public.Code == api.CodeStorageFailed {
		public.Message = "nothing was stopped: press Stop or the space bar in Live itself. " + public.Message
	}
	return &public
}
