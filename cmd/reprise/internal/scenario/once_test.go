package scenario

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/reprise-live/reprise/bridge/api"
	"github.com/reprise-live/reprise/live"
	"github.com/reprise-live/reprise/live/link"
	"github.com/reprise-live/reprise/live/sim/simtest"
)

// scriptFile returns the path of the only file with an ending that the script has made in the home.
func (r *rig) scriptFile(ending string) string {
	r.t.Helper()
	paths, err := filepath.Glob(filepath.Join(r.home, "live", "*"+ending))
	require.NoError(r.t, err)
	require.Len(r.t, paths, 1)
	return paths[0]
}

func TestReplayingEveryPacketRunsNothingAgain(t *testing.T) {
	r := start(t)
	before := len(r.trackNames())
	r.live.ByHand("net.requests.repeat = net.replies.repeat = True; net.replies.reorder = 0.3")
	r.pair()
	r.live.ByHand("net.heal(); net.requests.replay()")
	r.track("Bass") // the script has dealt with the replayed packets once it answers this
	assert.Len(t, r.trackNames(), before+1)
}

func TestLogIsNotJudgedWhileLiveIsOnlySilent(t *testing.T) {
	r := start(t)
	muting := plan(r, api.SetTrack, r.mutingBass())
	// This holds back the write, and any request to settle it.
	r.live.ByHand(`net.requests.hold = lambda data: b"write_" in data`)
	muting.walkAway()
	r.live.Until("net.requests.held")

	// Neither a new daemon, a second Live with a newer epoch, nor a missing announcement means that the first is gone.
	r.killDaemon()
	announcement := r.scriptFile(".json")
	require.NoError(t, os.Rename(announcement, announcement+".away"))
	simtest.Start(t, simtest.Options{Home: r.home})
	r.startDaemon()
	assert.Equal(t, api.Running, call(r, api.GetOperation, api.GetOperationInput{OperationID: muting.id}).Operation.Outcome)

	r.live.ByHand("net.requests.release()")
	require.NoError(t, os.Rename(announcement+".away", announcement))
	outcome := r.settled(muting.id).Outcome
	assert.Equal(t, map[any]api.Outcome{false: api.NotExecuted, true: api.Applied}[r.live.See("track('Bass').mute")], outcome)
}

func TestLogCutAtAnyByteNeverDeniesAWriteThatRan(t *testing.T) {
	r := start(t)
	do(r, api.SetTrack, r.mutingBass())
	do(r, api.SetTrack, api.SetTrackInput{TrackID: r.track("Drums").TrackID, VolumeDb: new(api.Decibels(-6))})
	path := r.scriptFile(".log")
	r.live.Command("reload")
	text, err := os.ReadFile(path)
	require.NoError(t, err)
	whole := link.ParseLog("", text)
	require.True(t, whole.Closed && whole.Sound)
	require.Len(t, whole.Receipts, 2)

	for cut := range len(text) + 1 {
		// A power cut loses the end of the file, or leaves a hole of zeros in it.
		holed := slices.Clone(text)
		clear(holed[cut:min(cut+150, len(text))])
		for _, damaged := range [][]byte{text[:cut], holed} {
			log := link.ParseLog("", damaged)
			for write := range whole.Receipts {
				if receipt := log.Receipts[write]; receipt != nil {
					require.Equal(t, live.Applied, receipt.Outcome, "at byte %d", cut)
				} else {
					// After a power cut, only a closed log that lacks a write proves that it never ran.
					require.True(t, log.Began[write] || !log.Closed, "at byte %d", cut)
				}
			}
		}
	}
	assert.False(t, link.ParseLog("", nil).Sound, "a missing log proves nothing")
}
