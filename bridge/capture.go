package bridge

import (
	"context"
	"math"

	"github.com/reprise-live/reprise/bridge/api"
	"github.com/reprise-live/reprise/capture"
	"github.com/reprise-live/reprise/comparison"
	"github.com/reprise-live/reprise/handles/guard"
	"github.com/reprise-live/reprise/live"
	"github.com/reprise-live/reprise/live/fault"
)

var (
	_ = handle(api.GetLiveAudioCapture, (*Bridge).getCapture)
	_ = handle(api.CaptureLiveAudio, (*Bridge).captureAudio)
	_ = handle(api.FinishLiveAudioCapture, (*Bridge).finishCapture)
	_ = handle(api.LimitCaptureStorage, (*Bridge).limitCaptureStorage)
	_ = handle(api.NoteCaptureExport, (*Bridge).noteCaptureExport)
)

const megabyte = 1e6

func (b *Bridge) captureAudio(ctx context.Context, c call, in api.CaptureInput) (api.CaptureReply, error) {
	request := capture.Request{
		Name: in.Name, Beats: live.Beats(in.Beats), Track: live.TrackID(in.TrackID),
		Section: sectionRequest(in.SectionInput), DisarmOthers: in.DisarmOthers,
	}
	return b.writeCapture(ctx, c, func(ctx context.Context) (*guard.Plan, error) { return b.captures.Record(ctx, b.guard, request) })
}

func (b *Bridge) finishCapture(ctx context.Context, c call, in api.FinishCaptureInput) (api.CaptureReply, error) {
	return b.writeCapture(ctx, c, func(ctx context.Context) (*guard.Plan, error) {
		return b.captures.Finish(ctx, in.CaptureID, capture.Finishing{Cancel: in.Cancel, RemoveTrack: in.RemoveTrack})
	})
}

func (b *Bridge) writeCapture(ctx context.Context, c call, planner guard.Planner) (out api.CaptureReply, err error) {
	var reply guard.Reply
	if out.WriteReply, reply, err = b.write(ctx, c, b.guard.Submit, planner); err != nil || reply.Token != "" {
		return out, err
	}
	var id string
	if reply.Plan != nil {
		id = reply.Plan.Handle
	} else {
		id = reply.Operation.Handle
	}
	// A failure to read the capture must not hide what became of the write. One that is queued has no handle yet.
	read, err := b.getCapture(ctx, c, api.GetCaptureInput{CaptureID: id})
	if out.Capture = read.Capture; err != nil && !fault.Is(err, fault.NotFound) {
		out.Warnings = append(out.Warnings, "The capture cannot be read just now: "+err.Error())
	}
	return out, nil
}

func (b *Bridge) getCapture(ctx context.Context, _ call, in api.GetCaptureInput) (out api.GetCaptureOutput, err error) {
	// The records are read before the Set, so that the Set has every track that they name.
	var found []*capture.Handle
	if in.CaptureID == "" {
		found, out.NextCursor, err = shelfPage(in.Page, capture.Shelf, b.store)
	} else {
		found = make([]*capture.Handle, 1)
		found[0], err = capture.Shelf.Get(b.store, in.CaptureID)
	}
	if err != nil || len(found) == 0 {
		return out, err
	}
	look, err := b.observer.Look(ctx, b.observer.Outline)
	if err != nil {
		return out, err
	}
	views, err := b.captures.Views(ctx, look.Open(), found...)
	if err != nil {
		return out, err
	}
	for _, view := range views {
		out.Captures = append(out.Captures, captureRecord(view, observedOf(look)))
	}
	if in.CaptureID == "" {
		return out, nil
	} else if len(views) == 0 {
		_, err = capture.Shelf.Get(b.store, in.CaptureID)
		return out, err
	}
	return api.GetCaptureOutput{Capture: &out.Captures[0]}, nil
}

// captureRecord words a capture for clients. observed tells of the reading that the view was made with.
func captureRecord(v *capture.View, observed api.Observed) api.Capture {
	c := &v.Body
	out := api.Capture{
		CaptureID: v.ID, Name: c.Name, Status: string(v.Status), Reason: orNil(string(v.Reason)), Message: v.Message,
		OperationID: c.OperationID, SetPath: c.Set.Path, TrackID: orNil(api.TrackID(v.TrackID)), ClipID: orNil(api.ClipID(v.ClipID)),
		Beats: api.Beats(c.Beats), TempoBPM: c.Tempo, DurationSeconds: c.Seconds(),
		CleanupErrors: c.CleanupErrors, Leftovers: v.Leftovers, FileUnchanged: v.FileUnchanged, Released: !v.Open, Pruned: c.Pruned,
		StartedAt: v.CreatedAt, EndedAt: orNil(c.EndedAt), Observed: observed,
		RemainingSeconds: figure(v.RemainingSeconds()), SaveNotice: v.SaveNotice(),
		Source: c.Source, Section: c.Section,
	}
	if c.Take.ClipID != "" {
		out.StartBeats = (*api.Beats)(figure(c.StartBeats))
	}
	for _, side := range c.Sides {
		if side.Heard && c.Take.ClipID != "" {
			out.Heard = append(out.Heard, api.HeardSide{ComparisonID: side.ComparisonID, Letter: side.Letter, Sound: side.Sound})
		}
	}
	if !c.StartedAt.IsZero() {
		out.StartedAt = c.StartedAt
	}
	if c.Take.Path != "" {
		out.File = &api.LiveFile{Path: c.Take.Path}
	}
	if found := c.Evidence; found != nil {
		out.MeasuredSeconds, out.HeaderRecovered = new(toDecimals(found.Seconds(), 6)), found.Recovered
		if found.Frames > 0 {
			out.Silent = &found.Silent
		}
		if v.Copy != "" {
			out.Retained, out.AudioID = &api.Retained{Path: v.Copy, SHA256: found.Copy.SHA256, Bytes: found.Copy.Bytes}, v.ID
		}
	}
	return out
}

// sidesIn lists, for a capture, the sides of the comparisons that are attached to a Set.
func (b *Bridge) sidesIn(open *live.Set) (sides []capture.Side, _ error) {
	stored, err := comparison.Shelf.Open(b.store)
	for _, h := range stored {
		h.Body.Set = b.observer.Follow(h.Body.Set)
		for _, side := range comparison.Bind(h, open).Bound() {
			sides = append(sides, capture.Side{ComparisonID: h.ID, Letter: string(side.Letter), Sound: side.SoundName(), Track: side.Track.ID})
		}
	}
	return sides, err
}

func (b *Bridge) noteCaptureExport(_ context.Context, _ call, in api.CaptureExportInput) (api.None, error) {
	return api.None{}, b.captures.NoteExport(in.CaptureID, in.Path)
}

func (b *Bridge) limitCaptureStorage(_ context.Context, _ call, in api.CaptureStorageInput) (api.CaptureStorage, error) {
	if in.LimitMegabytes != nil {
		if err := b.storage.SetLimit(int64(math.Round(*in.LimitMegabytes * megabyte))); err != nil {
			return api.CaptureStorage{}, err
		}
	}
	storage, err := b.storage.Prune()
	return api.CaptureStorage{
		LimitMegabytes: float64(storage.Limit) / megabyte, OnlyCopyMegabytes: float64(storage.OnlyCopies) / megabyte,
		ReleasedMegabytes: float64(storage.Released) / megabyte, UnreleasedMegabytes: float64(storage.Unreleased) / megabyte,
	}, err
}
