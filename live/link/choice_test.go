package link

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var picked, other, restarted = Process{PID: 1}, Process{PID: 2}, Process{PID: 3}

func TestALoneLiveIsUsedAndOfTwoNeither(t *testing.T) {
	assert.Equal(t, picked, Choice{}.next([]Process{picked}, false).Process)
	assert.Zero(t, Choice{}.next([]Process{picked, other}, false))
}

func TestALiveThatRanBesideTheOneInUseNeverTakesItsPlace(t *testing.T) {
	beside := Choice{Process: picked}.next([]Process{picked, other}, false)
	assert.Equal(t, picked, beside.next([]Process{other}, false).Process, "while it opens a Set")
	assert.Equal(t, picked, beside.next([]Process{other}, true).Process, "after it has died")
	assert.Equal(t, picked, beside.next([]Process{other, restarted}, true).Process)

	stored, err := json.Marshal(beside)
	require.NoError(t, err)
	var recalled Choice
	require.NoError(t, json.Unmarshal(stored, &recalled))
	assert.Equal(t, picked, recalled.next([]Process{other}, true).Process, "nor for the next daemon")
}

func TestALiveStartedAfterTheOneInUseHasExitedIsItsRestart(t *testing.T) {
	beside := Choice{Process: picked}.next([]Process{picked, other}, false)
	assert.Equal(t, restarted, beside.next([]Process{restarted}, true).Process)
}

func TestAPickedLiveGivesWayOnlyToOneKnownToHaveStartedAfterItExited(t *testing.T) {
	unwatched := Choice{Process: picked, Picked: true}.next([]Process{other}, true)
	assert.Equal(t, picked, unwatched.next([]Process{other}, true).Process)
	watched := Choice{Process: picked, Picked: true}.next(nil, true)
	assert.Equal(t, restarted, watched.next([]Process{restarted}, true).Process)
}
