package scenario

import (
	"bufio"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/reprise-live/reprise/bridge/api"
)

// takeWithNoDaemon records a whole take that no daemon has seen end, and returns Live's file.
func (r *rig) takeWithNoDaemon() (file string) {
	r.t.Helper()
	r.crashAt("after-settling", "capture_live_audio", "3")
	plan(r, api.CaptureLiveAudio, shortTake).walkAway()
	r.crashed()
	r.live.Until("track('Take').clip_slots[0].has_clip and not track('Take').arm and not track('Take').clip_slots[0].is_playing")
	r.live.SeeInto("track('Take').clip_slots[0].clip.file_path", &file)
	return file
}

func TestATakeIsCopiedAtTheNextStartWithNoLiveAndNoClient(t *testing.T) {
	r := startPlayingBass(t, "path-empty-while-recording")
	file := r.takeWithNoDaemon()
	r.live.Kill()
	r.startDaemon()
	r.until("a copy", func() bool {
		copies, _ := filepath.Glob(filepath.Join(r.home, "captures", "*.wav"))
		return len(copies) == 1
	})
	require.NoError(t, os.Remove(file))

	capture := r.captured(r.captures()[0].CaptureID)
	assert.Equal(t, "complete", verdictOf(capture))
	assert.False(t, *capture.FileUnchanged)
	kept, err := os.ReadFile(capture.Retained.Path)
	require.NoError(t, err)
	assert.Equal(t, fmt.Sprintf("%x", sha256.Sum256(kept)), capture.Retained.SHA256)

	download := func(id string, authorized bool) (int, []byte) {
		var address struct{ URL, Token string }
		text, err := os.ReadFile(filepath.Join(r.home, "daemon.json"))
		require.NoError(t, err)
		require.NoError(t, json.Unmarshal(text, &address))
		request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, strings.TrimSuffix(address.URL, "/")+"/v1/audio/"+id, nil)
		require.NoError(t, err)
		request.Header.Set("Range", "bytes=100-199")
		if authorized {
			request.Header.Set("Authorization", "Bearer "+address.Token)
		}
		response, err := http.DefaultClient.Do(request)
		require.NoError(t, err)
		defer response.Body.Close()
		body, err := io.ReadAll(response.Body)
		require.NoError(t, err)
		return response.StatusCode, body
	}
	status, body := download(capture.AudioID, true)
	assert.Equal(t, http.StatusPartialContent, status)
	assert.Equal(t, kept[100:200], body)
	status, _ = download(capture.AudioID, false)
	assert.Equal(t, http.StatusUnauthorized, status)
	status, _ = download("capture_none", true)
	assert.Equal(t, http.StatusNotFound, status)

	refused(r, api.CodeInvalidArgument, api.AnalyzeAudioFile, api.AnalyzeInput{})
	refused(r, api.CodeInvalidArgument, api.AnalyzeAudioFile, api.AnalyzeInput{Path: file, CaptureID: capture.CaptureID})
	assert.True(t, do(r, api.FinishLiveAudioCapture, api.FinishCaptureInput{CaptureID: capture.CaptureID}).Capture.Released)
}

func TestACopyThatWasNeverRecordedStandsInForAFileThatIsGone(t *testing.T) {
	r := startPlayingBass(t)
	file := r.takeWithNoDaemon()
	r.live.Kill()
	require.NoError(t, os.Rename(file, r.path("take.wav")))
	r.startDaemon()
	id := r.captures()[0].CaptureID
	r.killDaemon()
	require.NoError(t, os.MkdirAll(filepath.Join(r.home, "captures"), 0o700))
	require.NoError(t, os.Rename(r.path("take.wav"), filepath.Join(r.home, "captures", id+".wav")))

	r.startDaemon()
	r.until("the audio", func() bool { return r.capture(id).Status == "complete" })
	assert.False(t, *r.capture(id).FileUnchanged)
}

func TestAFileThatIsMissingAndThenShortIsCalledSo(t *testing.T) {
	r := startPlayingBass(t)
	file := r.takeWithNoDaemon()
	r.live.Kill()
	whole, err := os.ReadFile(file)
	require.NoError(t, err)
	require.NoError(t, os.Remove(file))
	r.startDaemon()
	id := r.captures()[0].CaptureID
	assert.Equal(t, "unverified file_missing", verdictOf(r.captured(id)))

	require.NoError(t, os.WriteFile(file, whole[:len(whole)/2], 0o600))
	r.until("the audio", func() bool { return r.capture(id).Retained != nil })
	assert.Equal(t, "partial file_short", verdictOf(r.capture(id)))
	assert.InDelta(t, 0.2, *r.capture(id).MeasuredSeconds, 0.002)
}

func TestALockedTakeIsReadOnceTheSetIsSavedAndClosed(t *testing.T) {
	r := startPlayingBass(t, "locked-takes")
	id := r.launchTake(shortTake)
	capture := r.captured(id)
	assert.Equal(t, "unverified locked_save_and_close_set", verdictOf(capture))
	assert.Contains(t, capture.Message, "save and close the Set")

	r.live.Command("save " + r.path("song.json"))
	r.live.Command("new")
	r.until("the audio", func() bool { return r.capture(id).Status == "complete" })
	assert.Equal(t, r.path("Samples/Recorded"), filepath.Dir(r.capture(id).File.Path))
}

func TestACopyThatCannotBeStoredIsMadeLater(t *testing.T) {
	r := startPlayingBass(t)
	inTheWay := filepath.Join(r.home, "captures")
	require.NoError(t, os.WriteFile(inTheWay, nil, 0o600))
	id := r.launchTake(shortTake)
	capture := r.captured(id)
	assert.Equal(t, "unverified storage_failed", verdictOf(capture))
	assert.FileExists(t, capture.File.Path)

	require.NoError(t, os.Remove(inTheWay))
	r.until("the audio", func() bool { return r.capture(id).Status == "complete" })
}

func TestSilenceAndAMissingAudioDeviceAreNamed(t *testing.T) {
	r := startPlayingBass(t)
	r.live.ByHand("track('Bass').mute = True")
	silent := r.captured(r.launchTake(shortTake))
	assert.Equal(t, "complete digital_silence", verdictOf(silent))
	assert.True(t, *silent.Silent)

	r.live.ByHand("ui.set_quirk('no-audio-device')")
	assert.Equal(t, "partial no_audio_device", verdictOf(r.captured(r.launchTake(api.CaptureInput{Name: "Frozen", Beats: 1}))))
	assert.Empty(t, r.live.See(armedTracks))
}

func TestACaptureFollowsItsFileAndItsTrack(t *testing.T) {
	t.Parallel()
	for _, quirks := range [][]string{nil, {"save-copies-takes"}} {
		t.Run(fmt.Sprint(quirks), func(t *testing.T) {
			r := startPlayingBass(t, quirks...)
			id := r.captured(r.launchTake(shortTake)).CaptureID
			r.killDaemon()
			r.live.Command("save " + r.path("song.json"))
			r.live.Command("new")
			r.startDaemon()
			r.connected()
			capture := r.capture(id)
			assert.Nil(t, capture.TrackID, "another Set is open")
			assert.Equal(t, r.path("Samples/Recorded"), filepath.Dir(capture.File.Path))
			assert.True(t, *capture.FileUnchanged)

			r.live.Command("open " + r.path("song.json"))
			r.until("the Set", func() bool { capture = r.capture(id); return capture.Live == api.Connected && capture.ClipID != nil })
			assert.Equal(t, r.part("Take"), api.Part{TrackID: *capture.TrackID, ClipID: *capture.ClipID})

			info, err := os.Stat(capture.File.Path)
			require.NoError(t, err)
			content, err := os.ReadFile(capture.File.Path)
			require.NoError(t, err)
			content[len(content)/2]++
			require.NoError(t, os.WriteFile(capture.File.Path, content, 0o600))
			require.NoError(t, os.Chtimes(capture.File.Path, info.ModTime(), info.ModTime()))
			assert.False(t, *r.capture(id).FileUnchanged, "size and time prove nothing")
			assert.Equal(t, "complete", r.capture(id).Status)
		})
	}
}

func TestOnlyReleasedCopiesThatExistElsewhereArePrunedAndTheLimitLasts(t *testing.T) {
	r := startPlayingBass(t)
	var takes []*api.Capture
	for _, name := range []string{"Unreleased", "First", "Second"} {
		takes = append(takes, r.captured(r.launchTake(api.CaptureInput{Name: name, Beats: 4})))
	}
	_, stderr, code := r.cli("captures", "--keep-mb", fmt.Sprint(1.5*float64(takes[0].Retained.Bytes)/1e6))
	require.Zero(t, code, stderr)
	r.restartDaemon()
	for _, take := range takes[1:] {
		do(r, api.FinishLiveAudioCapture, api.FinishCaptureInput{CaptureID: take.CaptureID})
	}
	assert.FileExists(t, takes[1].Retained.Path, "Live's file is in its temporary folder")
	_, stderr, code = r.cli("captures", "--export", r.path("exported"))
	require.Zero(t, code, stderr)
	call(r, api.LimitCaptureStorage, api.CaptureStorageInput{})

	assert.FileExists(t, takes[0].Retained.Path)
	assert.FileExists(t, takes[2].Retained.Path)
	assert.NoFileExists(t, takes[1].Retained.Path)
	assert.FileExists(t, takes[1].File.Path)
	history := r.capture(takes[1].CaptureID)
	assert.True(t, history.Pruned && history.Retained == nil && history.Status == "complete")
	refused(r, api.CodeNotFound, api.AnalyzeAudioFile, api.AnalyzeInput{CaptureID: history.CaptureID})
}

func TestTheCaptureCommandRecordsAndCapturesExports(t *testing.T) {
	r := startPlayingBass(t)
	stdout, stderr, code := r.cli("capture", "A/B: take", "--beats", "4")
	require.Zero(t, code, stderr)
	assert.Contains(t, stdout, "complete")
	assert.NotContains(t, stderr, "\r")

	_, stderr, code = r.cli("captures", "--export", r.path("out"))
	require.Zero(t, code, stderr)
	assert.InDelta(t, 0.4, call(r, api.AnalyzeAudioFile, api.AnalyzeInput{Path: r.path("out/A_B_ take.wav")}).DurationSeconds, 0.002)
}

func TestCtrlCCancelsTheCaptureCommand(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("a test cannot send Ctrl-C to one process")
	}
	t.Parallel()
	for verdict, quirks := range map[string][]string{"cancelled cancelled": nil, "failed not_launched": {"slow-routing"}} {
		t.Run(verdict, func(t *testing.T) {
			r := startPlayingBass(t, quirks...)
			cmd := r.command("capture", "Take", "--beats", "256")
			stderr, err := cmd.StderrPipe()
			require.NoError(t, err)
			require.NoError(t, cmd.Start())
			r.live.Until("len(song.tracks) == 4")
			for lines := bufio.NewScanner(stderr); quirks == nil && lines.Scan() && !strings.HasPrefix(lines.Text(), "recording"); {
				t.Log(lines.Text())
			}
			require.NoError(t, cmd.Process.Signal(os.Interrupt))
			require.Error(t, cmd.Wait())

			assert.Empty(t, r.live.See(armedTracks))
			capture := r.captures()[0]
			assert.Equal(t, verdict, verdictOf(&capture))
			assert.True(t, capture.Released)
		})
	}
}
