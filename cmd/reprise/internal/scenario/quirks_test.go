package scenario

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/reprise-live/reprise/bridge/api"
)

// loadByHand replaces the Bass's instrument as the producer would.
func (r *rig) loadByHand(root string, names ...string) {
	r.live.ByHand("song.view.selected_track = track('Bass'); item = " + theBrowser + "." + root)
	for _, name := range names {
		r.live.ByHand("item = {each.name: each for each in item.children}['" + name + "']")
	}
	r.live.ByHand(theBrowser + ".load_item(item)")
}

func TestARedoneCopyWithTheOriginalsTagIsNeverTakenForIt(t *testing.T) {
	r := start(t, "redo-restores-first-data")
	original := r.track("Bass").TrackID
	r.bassRound()
	r.live.ByHand("song.undo(); song.undo(); song.redo(); song.redo()")
	found := r.newestComparison()
	assert.Equal(t, &original, found.Original.TrackID)
	assert.True(t, found.Alternatives[0].Missing)
	r.live.ByHand("song.delete_track(1)")
	assert.True(t, r.newestComparison().Original.Missing)
}

func TestReadsThatFailUnderTheSavePanelMakeLiveBusyAndLoseNothing(t *testing.T) {
	r := start(t, "save-panel-fails-reads")
	r.bassRound()
	r.live.ByHand("ui.open_dialog()")
	assert.Equal(t, api.Busy, call(r, api.GetLiveState, api.None{}).Live)
	assert.EqualValues(t, "offline", r.newestComparison().Status)
	r.live.ByHand("ui.close_dialog()")
	r.connected()
	assert.EqualValues(t, "attached", r.newestComparison().Status)
}

func TestAPluginThatLiveDoesNotLoadAgainKeepsItsNameAndSaysWhy(t *testing.T) {
	r := start(t, "same-plugin-ignored")
	r.loadByHand("plugins", monolith.BrowserPath[1:]...)
	_, err := plan(r, api.PrepareInstrumentComparison, r.bassAgainst(monolith)).confirm()
	assert.ErrorContains(t, err, "already there")
	assert.Equal(t, "B:failed", r.sideStates())
	assert.Contains(t, r.chains(), copyOfSound("Monolith Bass"))
}

func TestACopyOfAMaxDeviceMatchesOnceItsParametersShow(t *testing.T) {
	r := start(t, "late-max-parameters")
	r.loadByHand("user_library", "Presets", "Instruments", "Patchwork.amxd")
	r.live.Until("len(track('Bass').devices[0].parameters) > 1")
	out := do(r, api.PrepareInstrumentComparison, r.bassAgainst())
	r.live.Until("len(track('Shoot-out').devices[0].parameters) > 1")
	assert.Equal(t, api.Matched, r.settled(out.Operation.OperationID).Readback)
	assert.Equal(t, "B:ready", r.sideStates())
}
