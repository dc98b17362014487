package bridge

import (
	"context"

	"github.com/reprise-live/reprise/bridge/api"
	"github.com/reprise-live/reprise/comparison"
	"github.com/reprise-live/reprise/comparison/blind"
)

var (
	_ = handle(api.StartBlindTest, (*Bridge).startBlindTest)
	_ = handle(api.GetBlindTest, (*Bridge).getBlindTest)
	_ = handle(api.VoteBlindTest, (*Bridge).voteBlindTest)
	_ = handle(api.AbandonBlindTest, (*Bridge).abandonBlindTest)
)

func (b *Bridge) startBlindTest(ctx context.Context, _ call, in api.StartBlindTestInput) (api.BlindTestReply, error) {
	view, err := b.comparisons.Get(ctx, in.ComparisonID)
	if err != nil {
		return api.BlindTestReply{}, err
	}
	terms := blind.Terms{Mode: blind.Mode(in.Mode), Letters: in.Letters, Trials: in.Trials}
	return blindReply(blind.Begin(b.store, b.config.Home, view, terms))
}

func (b *Bridge) getBlindTest(_ context.Context, _ call, in api.GetBlindTestInput) (api.BlindTestReply, error) {
	if in.BlindTestID != "" {
		return blindReply(blind.Shelf.Get(b.store, in.BlindTestID))
	}
	if in.ComparisonID != "" {
		if _, err := comparison.Shelf.Get(b.store, in.ComparisonID); err != nil {
			return api.BlindTestReply{}, err
		}
	}
	return blindReply(blind.Running(b.store, in.ComparisonID))
}

func (b *Bridge) voteBlindTest(_ context.Context, _ call, in api.VoteBlindTestInput) (api.BlindTestReply, error) {
	voted, err := blind.Vote(b.store, in.BlindTestID, in.Trial, in.Choice)
	if err == nil && !voted.Open {
		b.levels.Prune()
	}
	return blindReply(voted, err)
}

func (b *Bridge) abandonBlindTest(_ context.Context, _ call, in api.AbandonBlindTestInput) (api.BlindTestReply, error) {
	defer b.levels.Prune()
	return blindReply(blind.Abandon(b.store, in.BlindTestID))
}

// blindReply is the one place where a test leaves the daemon. It copies no letter of a sample and no vote.
func blindReply(h *blind.Handle, err error) (api.BlindTestReply, error) {
	if err != nil || h == nil {
		return api.BlindTestReply{}, err
	}
	test := &h.Body
	out := &api.BlindTest{
		BlindTestID: h.ID, ComparisonID: test.ComparisonID, Mode: string(test.Mode), Status: "abandoned",
		Letters: test.Letters(), Trials: len(test.Trials), CanConvince: test.CanConvince(), StartedAt: h.CreatedAt,
	}
	if trial, number := test.Current(); trial != nil {
		out.Status, out.Trial = "running", &api.BlindTrial{Number: number}
		for _, sample := range trial.Samples {
			out.Trial.Samples = append(out.Trial.Samples, api.BlindSample{Label: sample.Label, AudioID: blind.AudioID(h.ID, sample)})
		}
	} else if result := test.Result(h.ID); result != nil {
		out.Status, out.Result = "finished", new(blindResultOf(*result))
	}
	return api.BlindTestReply{BlindTest: out}, nil
}

func blindResultOf(result comparison.BlindResult) api.BlindResult {
	out := api.BlindResult{
		BlindTestID: result.ID, Mode: result.Mode, Letters: result.Letters, Sounds: result.Sounds, Trials: result.Trials,
		Votes: result.Votes, NoPreference: result.NoPreference, Preferred: orNil(result.Preferred),
		Probability: result.Probability, Summary: result.Summary, FinishedAt: result.At,
	}
	if result.Mode == string(blind.ABX) {
		out.Correct = &result.Correct
	}
	return out
}
