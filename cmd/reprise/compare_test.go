package main

import (
	"context"
	"encoding/json"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/reprise-live/reprise/bridge/api"
	"github.com/reprise-live/reprise/live/names"
)

// song is a daemon with a few tracks and sounds, which keeps the arguments of each write that it runs.
type song struct {
	scripted
	// expiries is how many confirmations are refused as late, and summaries what the plans say in turn.
	expiries  int
	summaries []string

	mu  sync.Mutex
	ran []string
}

var basses = &api.Comparison{ComparisonID: "cmp_1", Original: api.Side{Letter: "A", Name: "Bass"}, Selected: new("A"), Alternatives: []api.Side{
	{Letter: "B", Name: "Gone", Discarded: true}, {Letter: "C", Name: "Warm Bass"}, {Letter: "D", Name: "Acid Bass"},
}}

func (s *song) Call(_ context.Context, _ api.Caller, name string, args json.RawMessage) (any, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	op, _ := api.Lookup(name)
	in, err := op.Decode(args)
	switch search, _ := in.(*api.SearchBrowserInput); {
	case err != nil:
		return nil, err
	case op == api.FindTracks.Operation:
		return api.TrackList{Observed: api.Observed{Live: api.Connected}, Tracks: []api.TrackSummary{
			{TrackID: "t0", Name: "Sub Bass"}, {TrackID: "t1", Name: "Bass", Index: 1}, {TrackID: "t2", Name: "Keys", Index: 2}, {TrackID: "t3", Name: "Keys", Index: 3},
		}}, nil
	case op == api.GetLiveState.Operation:
		return api.LiveState{}, nil
	case op == api.GetInstrumentComparison.Operation:
		return api.GetComparisonOutput{Comparisons: []api.Comparison{{ComparisonID: "cmp_0", Status: "attached", Original: api.Side{TrackID: new(api.TrackID("t0"))}}}}, nil
	case op == api.GetActiveComparison.Operation:
		return api.ActiveComparison{Comparison: basses}, nil
	case search != nil:
		var found api.SearchBrowserOutput
		for _, path := range map[string][][]string{
			"": {{"Sounds", "Warm Bass.adv"}, {"Sounds", "Warm Bass 2.adv"}, {"Sounds", "Reverb Pad.adv"}}, "effect": {{"Audio Effects", "Reverb"}},
		}[search.Kind] {
			if names.Has(path[1], search.Query) {
				found.Items = append(found.Items, api.BrowserItem{Name: path[1], BrowserPath: path})
			}
		}
		return found, nil
	case op.Planned && !strings.Contains(string(args), "confirmationToken"):
		plan := &api.Plan{Summary: "The plan", Steps: []string{"A step"}}
		if len(s.summaries) > 0 {
			plan.Summary, s.summaries = s.summaries[0], s.summaries[1:]
		}
		return api.WriteReply{Plan: plan, Confirmation: &api.Confirmation{Token: "go"}}, nil
	case s.expiries > 0:
		s.expiries--
		return nil, api.Errorf(api.CodePlanExpired, "too late")
	}
	s.ran = append(s.ran, string(args))
	return api.ComparisonReply{WriteReply: api.WriteReply{Operation: &api.OperationRecord{Outcome: api.Applied}}, Comparison: basses}, nil
}

func (s *song) writes() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.ran)
}

func TestCompareFindsWholeNamesAndShowsNoIDs(t *testing.T) {
	s := new(song)
	serveBackend(t, s)
	got := command(t, "y\n", "compare", "BASS", "warm bass", "reverb", "Sounds > Warm Bass 2.adv")
	require.Zero(t, got.code, got)
	require.Contains(t, got.stderr, "The plan\n  1. A step\nGo ahead?")
	require.NotContains(t, got.stdout+got.stderr, "cmp_1")
	var in api.PrepareComparisonInput
	require.NoError(t, json.Unmarshal([]byte(s.writes()[0]), &in))
	require.EqualValues(t, "t1", in.TrackID)
	require.Equal(t, []string{"Warm Bass.adv", "Reverb", "Warm Bass 2.adv"}, each(in.Candidates, func(c api.Candidate) string { return c.BrowserPath[1] }))
}

func TestComparingATrackAgainAddsToItsComparison(t *testing.T) {
	s := new(song)
	serveBackend(t, s)
	require.Zero(t, command(t, "", "compare", "sub", "reverb", "--yes").code)
	require.Contains(t, s.writes()[0], `"comparisonId":"cmp_0"`)
}

func TestANameThatFitsSeveralThingsIsRefusedWithTheList(t *testing.T) {
	s := new(song)
	serveBackend(t, s)
	for want, words := range map[string][]string{
		"Keys (track 3)\n  Keys (track 4)": {"keys", "reverb"}, "Sounds > Warm Bass 2.adv": {"bass", "warm"},
		"Sub Bass, Bass, Keys": {"drums", "reverb"}, "no sound": {"bass", "tuba"},
	} {
		got := command(t, "", append([]string{"compare", "--yes"}, words...)...)
		require.Equal(t, 1, got.code)
		require.Contains(t, got.stderr, want)
	}
	require.Empty(t, s.writes())
	require.Zero(t, command(t, "", "compare", "keys (track 4)", "reverb", "--yes").code)
	require.Contains(t, s.writes()[0], `"t3"`)
}

func TestAPlanRunsOnlyAsItWasAgreedTo(t *testing.T) {
	for _, c := range []struct {
		song   *song
		answer string
		runs   int
	}{
		{&song{}, "", 0}, {&song{}, "n\n", 0}, {&song{}, "yes\n", 1},
		{&song{expiries: 1}, "y\n", 1},
		{&song{expiries: 1, summaries: []string{"This", "That"}}, "y\n", 0},
	} {
		serveBackend(t, c.song)
		require.Equal(t, 1-c.runs, command(t, c.answer, "match").code, "%+v", c)
		require.Len(t, c.song.writes(), c.runs)
	}
}

func TestASideIsNamedByLetterNumberOrName(t *testing.T) {
	for typed, want := range map[string]string{"c": "C", "2": "C", "acid": "D", "bass": "A", "Original": "A", "b": "", "w": "", "9": "", "s b": ""} {
		letter, err := findSide(basses, typed)
		require.Equal(t, want, letter, typed)
		require.Equal(t, want == "", err != nil, typed)
	}
}

func TestKeepNamesTheActiveComparisonAndTheSidesLetter(t *testing.T) {
	s := new(song)
	serveBackend(t, s)
	require.Zero(t, command(t, "", "keep", "acid", "--discard", "none", "--yes").code)
	require.JSONEq(t, `{"comparisonId":"cmp_1","choice":"D","discard":"none","confirmationToken":"go"}`, s.writes()[0])
}

func TestAShellIsOfferedTracksAndLetters(t *testing.T) {
	serveBackend(t, new(song))
	require.Regexp(t, `^Sub Bass\n:\d+\n$`, command(t, "", "__complete", "compare", "su").stdout)
	require.Contains(t, command(t, "", "__complete", "press", "").stdout, "A\tBass\nC\tWarm Bass\nD\tAcid Bass\noriginal\nnext\n")
}
