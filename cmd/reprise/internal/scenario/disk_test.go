package scenario

import (
	"bytes"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/reprise-live/reprise/bridge/api"
)

// startOnADisk gives a rig whose daemon's disk can be filled.
func startOnADisk(t *testing.T) *rig {
	t.Helper()
	if runtime.GOOS == "windows" {
		t.Skip("Windows has no limit on the size of files")
	}
	t.Parallel()
	r := newRig(t)
	r.startLive("")
	r.startDaemon(r.onItsDisk())
	r.connected()
	return r
}

func (r *rig) onItsDisk() string { return "REPRISE_FULL_DISK=" + r.path("full") }
func (r *rig) fillDisk()         { require.NoError(r.t, os.WriteFile(r.path("full"), nil, 0o600)) }
func (r *rig) clearDisk()        { require.NoError(r.t, os.Remove(r.path("full"))) }

func (r *rig) storageTrouble() *api.Fault { return call(r, api.GetLiveState, api.None{}).Storage }

func (r *rig) mutingBass() api.SetTrackInput {
	return api.SetTrackInput{TrackID: r.track("Bass").TrackID, Mute: new(true)}
}

func (r *rig) copyingBass() api.PrepareComparisonInput {
	return api.PrepareComparisonInput{Part: r.part("Bass"), Name: "Copy"}
}

// readsLiveButChangesNothing checks what must hold whatever is wrong with the home.
func (r *rig) readsLiveButChangesNothing() {
	r.t.Helper()
	touched := len(r.touches())
	r.live.ByHand("track('Bass').clip_slots[0].clip.add_new_notes((Live.Clip.MidiNoteSpecification(99, song.tempo, 1.0),)); song.tempo += 2")
	assert.EqualValues(r.t, r.live.See("len(track('Bass').clip_slots[0].clip.get_all_notes_extended())"), len(allNotes(r, r.part("Bass").ClipID)))
	device := call(r, api.GetTrack, api.GetTrackInput{TrackID: r.track("Bass").TrackID}).Devices[0].DeviceID
	assert.NotEmpty(r.t, call(r, api.GetDevice, api.GetDeviceInput{DeviceID: device}).Parameters)

	stop := refused(r, api.CodeStorageFailed, api.Stop, api.StopInput{})
	assert.Equal(r.t, api.NotExecuted, stop.Outcome)
	assert.Contains(r.t, stop.Message, "in Live itself")
	stdout, _, code := r.cli("call", "set_track", `{"mute": true, "trackId": "`+string(r.track("Chords").TrackID)+`"}`, "--yes")
	assert.Equal(r.t, 1, code)
	assert.Contains(r.t, stdout, `"storage_failed"`)
	refused(r, api.CodeStorageFailed, api.SaveCheckpoint, api.SaveCheckpointInput{Task: api.Task{Objective: "a", NextAction: "b"}})
	require.NotNil(r.t, r.storageTrouble())
	assert.NotNil(r.t, call(r, api.GetSessionOrientation, api.None{}).Storage)
	assert.Len(r.t, r.touches(), touched)
}

func TestFullDiskRefusesWritesAndLetsLiveBeReadUntilThereIsRoom(t *testing.T) {
	r := startOnADisk(t)
	copying := plan(r, api.PrepareInstrumentComparison, r.copyingBass())
	r.fillDisk()
	assert.Equal(t, api.NotExecuted, copying.refused(api.CodeStorageFailed).Outcome)
	r.readsLiveButChangesNothing()
	assert.Equal(t, false, r.live.See(`any(b"write_" in p.data for p in net.requests.seen)`), "nothing was sent")

	// What was planned from a reading that could not be stored still gets its baseline.
	again := plan(r, api.PrepareInstrumentComparison, r.copyingBass())
	r.clearDisk()
	id := again.applied().Comparison.ComparisonID
	assert.Nil(t, r.storageTrouble())
	copying.refused(api.CodePlanExpired)
	assert.Equal(t, []string{"Drums", "Bass", "Copy", "Chords"}, r.trackNames())
	clip := r.part("Bass").ClipID
	r.live.Kill()
	r.restartDaemon()
	assert.Positive(t, call(r, api.ExportClipMIDI, api.ExportClipMIDIInput{ClipID: clip, Since: id}).TotalNotes)
}

func TestDaemonStartsOnAFullDiskAndSettlesWhatItOwesOnceThereIsRoom(t *testing.T) {
	r := startOnADisk(t)
	r.crashAt("after-send", api.PrepareInstrumentComparison.Name, "1")
	copying := plan(r, api.PrepareInstrumentComparison, r.copyingBass())
	copying.walkAway()
	r.crashed()
	r.live.Until("len(song.tracks) == 4 and song.view.selected_track != track('Copy')")

	r.fillDisk()
	r.startDaemon(r.onItsDisk())
	assert.Contains(t, r.storageTrouble().Next, "Make room")
	assert.Equal(t, api.Running, call(r, api.GetOperation, api.GetOperationInput{OperationID: copying.id}).Operation.Outcome)
	assert.Len(t, allNotes(r, r.part("Copy").ClipID), len(allNotes(r, r.part("Bass").ClipID)))
	refused(r, api.CodeStorageFailed, api.Stop, api.StopInput{})
	stdout, _, _ := r.cli("doctor")
	assert.Contains(t, stdout, "may be full")

	r.clearDisk()
	assert.Equal(t, api.Applied, r.settled(copying.id).Outcome)
	assert.Nil(t, r.storageTrouble())
	do(r, api.SetTrack, r.mutingBass())
	r.restartDaemon()
	assert.Nil(t, r.storageTrouble())
	assert.Equal(t, api.Applied, r.settled(copying.id).Outcome)
}

func TestReceiptThatTheDiskRefusesIsStoredWhenThereIsRoom(t *testing.T) {
	r := startOnADisk(t)
	muting := plan(r, api.SetTrack, r.mutingBass())
	r.live.ByHand("net.replies.hold = lambda data: track('Bass').mute")
	muting.walkAway()
	r.live.Until("track('Bass').mute")
	r.fillDisk()
	r.live.ByHand("net.heal()")
	r.until("the refusal", func() bool { return r.storageTrouble() != nil })
	assert.Equal(t, api.Running, call(r, api.GetOperation, api.GetOperationInput{OperationID: muting.id}).Operation.Outcome,
		"what is not on disk is not acknowledged")

	r.live.Kill()
	r.clearDisk()
	assert.Equal(t, api.Applied, r.settled(muting.id).Outcome)
	r.restartDaemon()
	assert.Equal(t, api.Applied, r.settled(muting.id).Outcome)
}

func TestCutReceiptLogNeverGivesARestartedDaemonAFalseOutcome(t *testing.T) {
	r := start(t)
	r.crashAt("after-send", api.SetTrack.Name, "1")
	muting := plan(r, api.SetTrack, r.mutingBass())
	muting.walkAway()
	r.crashed()
	r.live.Until("track('Bass').mute")
	r.live.Kill()
	logs, _ := filepath.Glob(filepath.Join(r.home, "live", "*.log"))
	require.Len(t, logs, 1)
	log, err := os.ReadFile(logs[0])
	require.NoError(t, err)
	began, receipt := bytes.Index(log, []byte(`{"event":"began"`)), bytes.Index(log, []byte(`{"event":"receipt"`))

	for cut, want := range map[int]api.Outcome{
		0: api.Unknown, began: api.Unknown, began + 20: api.Unknown, receipt: api.Unknown, len(log) - 2: api.Unknown, len(log) - 1: api.Applied,
	} {
		later := newRig(t)
		require.NoError(t, os.CopyFS(later.home, os.DirFS(r.home)))
		require.NoError(t, os.Truncate(later.home+strings.TrimPrefix(logs[0], r.home), int64(cut)))
		later.startDaemon()
		assert.Equal(t, want, later.settled(muting.id).Outcome, "cut at %d of %d", cut, len(log))
		later.killDaemon()
	}
}
