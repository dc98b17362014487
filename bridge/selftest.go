package bridge

import (
	"context"

	"github.com/reprise-live/reprise/bridge/api"
	"github.com/reprise-live/reprise/bridge/internal/probe"
)

var (
	_ = handle(api.BeginSelftest, (*Bridge).beginSelftest)
	_ = handle(api.GetSelftest, (*Bridge).getSelftest)
	_ = handle(api.EndSelftest, (*Bridge).endSelftest)
)

func (b *Bridge) bench() probe.Bench {
	return probe.Bench{Store: b.store, Link: b.link, Observer: b.observer}
}

func (b *Bridge) beginSelftest(ctx context.Context, c call, _ api.SelftestInput) (api.WriteReply, error) {
	return b.submit(ctx, c, b.bench().Begin)
}

func (b *Bridge) getSelftest(context.Context, call, api.None) (api.Selftest, error) {
	report, err := b.bench().Latest()
	out := api.Selftest{
		Unfinished: report.Unfinished, Name: report.Name, ComparisonIDs: report.ComparisonIDs, CaptureIDs: report.CaptureIDs, Left: report.Left,
		Findings: each(report.Findings, func(f probe.Finding) api.Finding { return api.Finding(f) }),
	}
	if part := report.Part; part != nil {
		out.Part = &api.Part{TrackID: api.TrackID(part.TrackID), ClipID: api.ClipID(part.ClipID)}
	}
	return out, err
}

func (b *Bridge) endSelftest(ctx context.Context, c call, _ api.SelftestInput) (api.WriteReply, error) {
	return b.submit(ctx, c, b.bench().End)
}
