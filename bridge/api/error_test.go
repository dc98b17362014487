package api_test

import (
	"fmt"
	"io/fs"
	"net/http"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/reprise-live/reprise/bridge/api"
)

func TestARefusalSaysThatNothingRanAndWhatToCall(t *testing.T) {
	refusal := api.Errorf(api.CodeStaleID, "the track is gone")
	require.JSONEq(t, `{"error":{"code":"stale_id","message":"the track is gone","outcome":"not_executed","next":"list_tracks"}}`,
		encode(t, api.Failure{Error: refusal}))
	require.Equal(t, http.StatusConflict, refusal.HTTPStatus())
	require.Same(t, refusal, api.AsError(fmt.Errorf("plan: %w", refusal)))
}

func TestAnUncodedErrorNeverClaimsThatNothingRan(t *testing.T) {
	failure := api.AsError(fs.ErrClosed)
	require.Equal(t, api.CodeInternal, failure.Code)
	require.Equal(t, api.Unknown, failure.Outcome)
	require.ErrorIs(t, failure, fs.ErrClosed)
	require.Nil(t, api.AsError(nil))
}

func TestAnErrorAboutAnOperationHasItsOutcome(t *testing.T) {
	used := api.Errorf(api.CodePlanUsed, "the token was used")
	require.Equal(t, api.Applied, used.WithOperation(&api.OperationRecord{Outcome: api.Applied}).Outcome)
	require.Nil(t, used.Operation, "the original is shared, so it stays as it was")
}
