package scenario

import (
	"fmt"
	"os"
	"os/signal"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/reprise-live/reprise/bridge/api"
	"github.com/reprise-live/reprise/cmd/reprise/internal/selftest"
)

// startEmpty is start with Live's own new Set.
func startEmpty(t *testing.T, quirks ...string) *rig {
	t.Helper()
	t.Parallel()
	r := newRig(t, quirks...)
	r.startLive("")
	r.live.Command("new")
	r.startDaemon()
	r.connected()
	return r
}

func (r *rig) selftest() (report, notices string, code int) {
	r.t.Helper()
	return r.cli("selftest", "--yes", "--report", r.path("report.txt"))
}

// wholeSet is all that a self-test must leave as it was.
func (r *rig) wholeSet() (state any) {
	r.t.Helper()
	r.live.SeeInto(`[song.is_playing, song.view.selected_track.name, [[t._live_ptr, t.name, t.mute, t.solo, t.arm, t.implicit_arm, `+
		`len(t.devices), [s.has_clip for s in t.clip_slots]] for t in song.tracks]]`, &state)
	return state
}

func (r *rig) selftestIsGone(before any) {
	r.t.Helper()
	assert.Equal(r.t, before, r.wholeSet())
	assert.False(r.t, call(r, api.GetSelftest, api.None{}).Unfinished)
	for _, c := range call(r, api.GetInstrumentComparison, api.GetComparisonInput{}).Comparisons {
		assert.Equal(r.t, "finished", c.Status)
	}
	for _, c := range call(r, api.GetLiveAudioCapture, api.GetCaptureInput{}).Captures {
		assert.True(r.t, c.Released)
	}
}

var selftestDifference = regexp.MustCompile(`(?m)^differs +(\S+) .*\[(?:quirk )?(.+)\]$`)

func TestSelftestFindsNoDifferenceAndLeavesTheSetAsItWas(t *testing.T) {
	r := startEmpty(t, "many-deletes-crash")
	r.live.ByHand("song.tracks[0].arm = True")
	before := r.wholeSet()
	report, notices, code := r.selftest()
	require.Zero(t, code, report+notices)
	assert.Contains(t, report, " 0 differing, 0 not observed.")
	r.selftestIsGone(before)

	kept, err := os.ReadFile(r.path("report.txt"))
	require.NoError(t, err)
	assert.Equal(t, report, string(kept))
	label := call(r, api.GetLiveState, api.None{}).Label
	require.NotEmpty(t, label)
	assert.Contains(t, report, label)
	assert.Contains(t, report, runtime.GOOS)
	for _, private := range []string{r.dir, call(r, api.GetSelftest, api.None{}).Name, "1-MIDI", "track_"} {
		assert.NotContains(t, report, private)
	}
}

func TestSelftestNamesEachQuirkAndNoOther(t *testing.T) {
	for name, want := range map[string]map[string]string{
		"copies and files": {
			"copy-data": "copy-drops-data", "copy-arm-solo": "copy-drops-arm-solo", "copy-source-arm": "duplicate-disarms-source",
			"copy-note-ids": "copy-renumbers-notes", "pointer-reuse": "unique-pointers", "dead-pointer": "dead-pointer-readable",
			"dead-equal": "dead-objects-differ", "new-track-arm": "new-tracks-armed", "reselect": "selection-late", "select": "selection-set-fails",
			"take-window": "pre-roll", "take-container": "take-aiff", "take-samples": "take-16-bit", "take-rate": "take-48k",
			"take-path": "path-empty-while-recording", "take-length": "length-grows-while-recording", "labels": "translated", "edition": "lite",
		},
		"ticks and templates": {
			"later-tick": "slow-ticks", "template-devices": "track-template", "template-routing": "track-template", "implicit-arm": "implicit-arm",
			"load-shows": "late-load", "version": "live-11", "stop-keeps-clips": "stop-ends-clips", "take-samples": "take-float", "count-in": "count-in",
		},
		"a dead timer":         {"timer": "timer-dead", "arm-on-select": "arm-follows-selection", "reselect": "selection-same-tick"},
		"locks":                {"take-lock": "locked-takes", "capture": "locked-takes", "take-disarm": "disarm-refused"},
		"a lock alone":         {"take-lock": "locked-takes", "capture": "locked-takes"},
		"an arm that stays":    {"take-disarm": "disarm-refused", "capture": "disarm-refused"},
		"a silent Post FX":     {"post-fx-muted": "muted-post-fx-silent", "channel-labels": "translated-channels", "hash-name": "hash-name-as-typed"},
		"slow routing":         {"routing-lists": "slow-routing", "post-fx-solo": "solo-silences-post-fx", "copy-input": "copy-stops-monitoring", "version": "live-12-0"},
		"no audio, slow loads": {"audio-device": "no-audio-device", "capture": "no-audio-device", "edition": "intro", "load-time": "slow-load"},
	} {
		t.Run(name, func(t *testing.T) {
			var quirks []string
			for _, quirk := range want {
				if !slices.Contains(quirks, quirk) {
					quirks = append(quirks, quirk)
				}
			}
			r := startEmpty(t, quirks...)
			// A Live with Push has had its implicit arm since the track was selected.
			r.live.ByHand("song.view.selected_track = song.tracks[1]")
			before := r.wholeSet()
			report, notices, code := r.selftest()
			found := map[string]string{}
			for _, line := range selftestDifference.FindAllStringSubmatch(report, -1) {
				found[line[1]] = line[2]
			}
			assert.Equal(t, want, found, report+notices)
			assert.Equal(t, want["capture"] == "", code == 0, report+notices)
			assert.Equal(t, code == 0, strings.HasSuffix(report, "\nPassed.\n"), report)
			assert.Equal(t, code != 0, strings.Contains(report, "\nNot passed"), report)
			assert.Equal(t, want["take-lock"] != "", strings.Contains(report, "recovering all work"), report)
			assert.Equal(t, name == "a lock alone", strings.Contains(report, "only because Live has locked"), report)
			r.selftestIsGone(before)
		})
	}
}

func TestSelftestRefusesAnythingButAnEmptySetAndAYes(t *testing.T) {
	r := startEmpty(t)
	refuses := func(why string, args ...string) {
		t.Helper()
		_, notices, code := r.cli(append([]string{"selftest", "--report", r.path("report.txt")}, args...)...)
		assert.Equal(t, 1, code)
		assert.Contains(t, notices, why)
		assert.NoFileExists(t, r.path("report.txt"))
	}
	refuses("--yes")
	require.NoError(t, os.WriteFile(r.path("mine.txt"), []byte("mine"), 0o600))
	refuses("name a new file", "--yes", "--report", r.path("mine.txt"))
	mine, _ := os.ReadFile(r.path("mine.txt"))
	assert.Equal(t, "mine", string(mine))

	// Each edit is found ahead of the one before it.
	for _, edit := range [][2]string{
		{"song.master_track.mixer_device.volume.value = 0.0", "fader far down"},
		{"song.tracks[1].name = 'Lead'", "has been named"},
		{"song.tracks[0].insert_device('Drift')", "has devices"},
		{"song.create_audio_track(-1)", "more than 4 tracks"},
		{"song.tracks[0].clip_slots[2].create_clip(4.0)", "has clips"},
	} {
		r.live.ByHand(edit[0])
		refuses(edit[1], "--yes")
	}
	r.live.ByHand("song.start_playing()")
	r.live.Until("song.is_playing")
	refuses("is playing", "--yes")
	r.live.Command("save " + r.path("song.json"))
	refuses("has been saved", "--yes")
	assert.Empty(t, r.touches())
}

func TestSelftestCleansUpAfterCtrlCOrAClosedTerminal(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("a process cannot be sent these signals here")
	}
	for _, sent := range []os.Signal{os.Interrupt, syscall.SIGHUP} {
		t.Run(sent.String(), func(t *testing.T) {
			if sent == syscall.SIGHUP && signal.Ignored(sent) {
				t.Skip("the tests run under nohup")
			}
			r := startEmpty(t)
			before := r.wholeSet()
			cmd := r.command("selftest", "--yes", "--report", r.path("report.txt"))
			require.NoError(t, cmd.Start())
			r.live.Until("len(song.tracks) > 4")
			assert.NoFileExists(t, r.path("report.txt"), "a run that is killed now would leave it empty")
			require.NoError(t, cmd.Process.Signal(sent))
			require.Error(t, cmd.Wait())
			report, err := os.ReadFile(r.path("report.txt"))
			require.NoError(t, err)
			assert.Contains(t, string(report), "interrupted")
			r.selftestIsGone(before)
		})
	}
}

func TestSelftestClearsATrackWhoseMakingWasNeverHeardOf(t *testing.T) {
	r := startEmpty(t)
	before := r.wholeSet()
	plan(r, api.BeginSelftest, api.SelftestInput{}).walkAway()
	r.live.Until("len(song.tracks) > 4")
	r.restartDaemon()
	r.connected()
	_, notices, code := r.cli("selftest", "--clear", "--yes")
	require.Zero(t, code, notices)
	r.selftestIsGone(before)
}

func TestSelftestClearsACrashedRunButKeepsTheProducersWork(t *testing.T) {
	r := startEmpty(t)
	do(r, api.BeginSelftest, api.SelftestInput{})
	begun := call(r, api.GetSelftest, api.None{})
	do(r, api.PrepareInstrumentComparison, api.PrepareComparisonInput{Part: *begun.Part, Name: begun.Name})
	r.restartDaemon()
	r.connected()
	r.live.ByHand("song.duplicate_track(5); song.tracks[4].clip_slots[1].create_clip(4.0)")
	var kept, now []int64
	r.live.SeeInto("[t._live_ptr for n, t in enumerate(song.tracks) if n != 5]", &kept)

	_, notices, code := r.selftest()
	assert.Equal(t, 1, code)
	assert.Equal(t, 2, strings.Count(notices, "Not removed:"), notices)
	r.live.SeeInto("[t._live_ptr for t in song.tracks]", &now)
	assert.Equal(t, kept, now)
	r.selftestIsGone(r.wholeSet())
}

func TestSelftestCallsASetClearOnlyOnceItHasSeenThat(t *testing.T) {
	r := startEmpty(t)
	clearing := func(wantCode int, says string) {
		t.Helper()
		_, notices, code := r.cli("selftest", "--clear", "--yes")
		assert.Equal(t, wantCode, code, notices)
		assert.Contains(t, notices, says)
	}
	do(r, api.BeginSelftest, api.SelftestInput{})
	r.live.ByHand("song.tracks[4].clip_slots[1].create_clip(4.0)")
	clearing(1, "Not removed:")
	clearing(1, "still has a track called")
	r.live.ByHand("song.delete_track(4)")
	clearing(0, "No track with a self-test's name is left")
	r.live.Kill()
	clearing(1, "cannot look at the Set")
}

func TestSelftestDeletesItsOwnTakesAndNeverTheProducers(t *testing.T) {
	t.Parallel()
	for _, making := range []string{"probe", "capture"} {
		for _, replaced := range []bool{false, true} {
			t.Run(fmt.Sprint(making, " replaced ", replaced), func(t *testing.T) {
				r := startEmpty(t, "path-empty-while-recording")
				if making == "probe" {
					plan(r, api.BeginSelftest, api.SelftestInput{}).walkAway()
				} else {
					do(r, api.BeginSelftest, api.SelftestInput{})
					r.live.ByHand("song.start_playing()")
					r.live.Until("song.is_playing")
					do(r, api.CaptureLiveAudio, api.CaptureInput{Name: call(r, api.GetSelftest, api.None{}).Name, Beats: 1})
				}
				r.live.Until("len(song.tracks) > 4 and song.tracks[-1].has_audio_input and song.tracks[-1].clip_slots[0].has_clip")
				r.killDaemon()
				if replaced {
					r.live.Until("not song.tracks[-1].arm")
					r.recordByHand("song.tracks[-1]")
				}
				r.restartDaemon()
				r.connected()
				_, notices, code := r.cli("selftest", "--clear", "--yes")
				if replaced {
					assert.Contains(t, notices, "has a clip that has been added")
					assert.Len(t, r.trackNames(), 5)
				} else {
					assert.Zero(t, code, notices)
					assert.Len(t, r.trackNames(), 4)
				}
			})
		}
	}
}

func TestSelftestKeepsATrackThatIsFrozenAsItsDeletionArrives(t *testing.T) {
	r := startEmpty(t)
	do(r, api.BeginSelftest, api.SelftestInput{})
	r.live.ByHand(`net.requests.hold = lambda data: b'"delete_track"' in data and bool(ui.freeze(song.tracks[4]))`)
	_, notices, code := r.cli("selftest", "--clear", "--yes")
	assert.Equal(t, 1, code, notices)
	assert.Len(t, r.trackNames(), 5)
}

func TestSelftestNeverFollowsTheDaemonIntoAnotherSet(t *testing.T) {
	r := startEmpty(t)
	empty := r.live
	r.startLive("")
	r.live.ByHand("track('Bass').clip_slots[0].fire()")
	r.live.Until("song.is_playing")
	before := r.wholeSet()
	test := selftest.Test{Daemon: r.client, Ask: func(api.Plan) error { return nil }, Tell: func(doing string) {
		if doing == "Running a capture." {
			empty.Kill()
			call(r, api.UseLive, api.UseLiveInput{PID: r.live.Pid()})
			r.until("the other Live", func() bool { return call(r, api.GetLiveState, api.None{}).Live == api.Connected })
		}
	}}
	report, err := test.Run(t.Context())
	require.NoError(t, err)
	r.selftestIsGone(before)
	assert.Empty(t, call(r, api.GetLiveAudioCapture, api.GetCaptureInput{}).Captures)
	assert.False(t, report.Passed())
	assert.Equal(t, api.FoundAsAssumed, report.Comparison.Result)
	assert.Equal(t, api.FoundNotObserved, report.Capture.Result, "a Live that quits does not differ from the simulator")
}

func TestSelftestKeepsATrackOnWhichOnlyAKnobWasMoved(t *testing.T) {
	const fader, knob = "t.mixer_device.volume.value = 0.5", "p = t.devices[0].parameters[1]; p.value = p.min if p.value > p.min else p.max"
	for name, each := range map[string]struct {
		quirks     []string
		track      int
		edit, says string
	}{
		"the part's fader":         {nil, 4, fader, "fader, pan or send"},
		"a knob after a late load": {[]string{"late-load"}, 4, knob, "device that has been edited"},
		"a knob on the copy":       {nil, 5, knob, "device that has been edited"},
	} {
		t.Run(name, func(t *testing.T) {
			r := startEmpty(t, each.quirks...)
			do(r, api.BeginSelftest, api.SelftestInput{})
			begun := call(r, api.GetSelftest, api.None{})
			do(r, api.PrepareInstrumentComparison, api.PrepareComparisonInput{Part: *begun.Part, Name: begun.Name})
			r.live.ByHand(fmt.Sprintf("t = song.tracks[%d]; %s", each.track, each.edit))
			var kept, now []int64
			r.live.SeeInto(fmt.Sprintf("[t._live_ptr for n, t in enumerate(song.tracks) if n < 4 or n == %d]", each.track), &kept)

			_, notices, _ := r.cli("selftest", "--clear", "--yes")
			assert.Equal(t, 1, strings.Count(notices, "Not removed:"), notices)
			assert.Contains(t, notices, each.says)
			r.live.SeeInto("[t._live_ptr for t in song.tracks]", &now)
			assert.Equal(t, kept, now)
		})
	}
}
