package scenario

import (
	"net/http"
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/reprise-live/reprise/bridge/api"
	"github.com/reprise-live/reprise/bridge/client"
)

func TestABlindTestNeedsNoLiveAndResumesAfterACrash(t *testing.T) {
	l := startLevels(t, nil, 6).loop()
	terms := api.StartBlindTestInput{ComparisonID: l.id, Mode: "abx", Trials: 5}
	assert.Equal(t, api.MatchComparisonLevels.Name, refused(l.rig, api.CodeNotEligible, api.StartBlindTest, terms).Next)
	l.live.ByHand("ui.change_hidden_state(track('Take B').devices[0])")
	l.matched()
	l.live.Kill()

	test := call(l.rig, api.StartBlindTest, terms).BlindTest
	assert.Equal(t, test, call(l.rig, api.StartBlindTest, terms).BlindTest, "starting twice starts one")
	refused(l.rig, api.CodeNotEligible, api.StartBlindTest, api.StartBlindTestInput{ComparisonID: l.id})
	seen := map[string]bool{}
	var headers http.Header
	for test.Trial != nil {
		assert.Nil(t, test.Result)
		assert.Empty(t, l.now().BlindTests)
		heard := map[string][]float64{}
		for _, sample := range test.Trial.Samples {
			response, wav := l.fetchAudio(sample.AudioID)
			require.Equal(t, http.StatusOK, response.StatusCode)
			if response.Header.Del("Date"); headers == nil {
				headers = response.Header
			}
			assert.Equal(t, headers, response.Header)
			assert.False(t, seen[string(wav)] || seen[sample.AudioID])
			seen[string(wav)], seen[sample.AudioID], heard[sample.Label] = true, true, samplesOf(wav)
		}
		vote := api.VoteBlindTestInput{BlindTestID: test.BlindTestID, Trial: test.Trial.Number, Choice: "1"}
		if residue(heard["X"], heard["2"], 0, 0) < residue(heard["X"], heard["1"], 0, 0) {
			vote.Choice = "2"
		}
		old := test.Trial.Samples[0].AudioID
		test = call(l.rig, api.VoteBlindTest, vote).BlindTest
		if vote.Trial == 2 {
			// The home may be moved, too.
			l.killDaemon()
			require.NoError(t, os.Rename(l.home, l.path("moved")))
			l.rig = l.movedTo(l.path("moved"))
			assert.Equal(t, test, call(l.rig, api.GetBlindTest, api.GetBlindTestInput{}).BlindTest)
		}
		assert.Equal(t, test, call(l.rig, api.VoteBlindTest, vote).BlindTest, "a vote sent twice counts once")
		response, _ := l.fetchAudio(old)
		assert.Equal(t, http.StatusNotFound, response.StatusCode)
	}
	assert.Equal(t, 5, *test.Result.Correct)
	assert.InDelta(t, 1.0/32, test.Result.Probability, 1e-15)
	assert.Equal(t, []api.BlindResult{*test.Result}, l.now().BlindTests)

	other := call(l.rig, api.StartBlindTest, api.StartBlindTestInput{ComparisonID: l.id}).BlindTest
	other = call(l.rig, api.AbandonBlindTest, api.AbandonBlindTestInput{BlindTestID: other.BlindTestID}).BlindTest
	assert.Equal(t, "abandoned", other.Status)
	assert.Nil(t, other.Result)
	assert.Nil(t, call(l.rig, api.GetBlindTest, api.GetBlindTestInput{}).BlindTest)
	for _, op := range []*api.Operation{api.StartBlindTest.Operation, api.GetBlindTest.Operation, api.VoteBlindTest.Operation, api.AbandonBlindTest.Operation} {
		assert.False(t, op.Surfaces.Has(api.MCP), op.Name)
	}
}

// movedTo starts a daemon on a home that has been moved.
func (r *rig) movedTo(home string) *rig {
	r.t.Helper()
	r.home, r.client = home, client.New(home, client.Options{Name: "test", NoStart: true})
	r.startDaemon()
	return r
}
