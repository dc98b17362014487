package api_test

import (
	"encoding/json"
	"math"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/reprise-live/reprise/bridge/api"
)

func encode(t *testing.T, v any) string {
	t.Helper()
	body, err := api.Encode(v)
	require.NoError(t, err)
	return string(body)
}

func TestAnEmptyListIsNeverNull(t *testing.T) {
	type leaf struct {
		List []int          `json:"list"`
		Map  map[string]int `json:"map"`
	}
	type tree struct {
		leaf
		Pointer *leaf           `json:"pointer"`
		Absent  *leaf           `json:"absent"`
		Items   []leaf          `json:"items"`
		Any     map[string]any  `json:"any"`
		Raw     json.RawMessage `json:"raw"`
		Omitted []int           `json:"omitted,omitzero"`
	}
	build := func() *tree {
		return &tree{Pointer: &leaf{}, Items: []leaf{{}}, Any: map[string]any{"a": leaf{}, "b": nil}}
	}
	value := build()
	const empty = `{"list":[],"map":{}}`
	require.JSONEq(t, `{"list":[],"map":{},"pointer":`+empty+`,"absent":null,"items":[`+empty+`],"any":{"a":`+empty+`,"b":null},"raw":null}`, encode(t, value))
	require.Equal(t, build(), value, "encoding changes nothing")
}

func TestAGetHoldsARecordOrAList(t *testing.T) {
	require.JSONEq(t, `{"captures":[]}`, encode(t, api.GetCaptureOutput{}))
	require.JSONEq(t, `{"comparisons":[]}`, encode(t, &api.GetComparisonOutput{}))
	require.JSONEq(t, `{"operations":[]}`, encode(t, api.GetOperationOutput{}))
	require.NotContains(t, encode(t, api.GetCaptureOutput{Capture: &api.Capture{}}), `"captures"`)
}

func TestAWriteReplyHoldsOnlyWhatIsSet(t *testing.T) {
	require.JSONEq(t, `{"alreadyPresent":true}`, encode(t, api.ComparisonReply{WriteReply: api.WriteReply{AlreadyPresent: true}}))
}

func TestSilenceSurvivesJSON(t *testing.T) {
	levels := []api.Decibels{api.Decibels(math.Inf(-1)), -6.5}
	body := encode(t, levels)
	require.JSONEq(t, `["-inf",-6.5]`, body)
	var back []api.Decibels
	require.NoError(t, json.Unmarshal([]byte(body), &back))
	require.Equal(t, levels, back)
}
