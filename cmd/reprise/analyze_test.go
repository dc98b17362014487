package main

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/reprise-live/reprise/bridge/api"
)

// inAudioFolder moves to a folder with song.mp3 and, under the given name, a second of a mono
// 1 kHz tone at -20 dBFS whose header a crash left unfinished.
func inAudioFolder(t *testing.T, name string) {
	t.Chdir(t.TempDir())
	t.Setenv("REPRISE_HOME", filepath.Join(t.TempDir(), "home"))
	wav := []byte("RIFF\x00\x00\x00\x00WAVEfmt \x10\x00\x00\x00\x01\x00\x01\x00\x80\xBB\x00\x00\x00\x77\x01\x00\x02\x00\x10\x00data\x00\x00\x00\x00")
	for i := range 48000 {
		wav = binary.LittleEndian.AppendUint16(wav, uint16(int16(math.Round(3277*math.Sin(2*math.Pi*float64(i)/48)))))
	}
	require.NoError(t, os.WriteFile(name, wav, 0o600))
	require.NoError(t, os.WriteFile("song.mp3", []byte("ID3\x04\x00"), 0o600))
}

func runAnalyze(t *testing.T, args ...string) (code int, stdout, stderr string) {
	var out, errOut bytes.Buffer
	code = run(t.Context(), append([]string{"analyze"}, args...), strings.NewReader(""), &out, &errOut)
	return code, out.String(), errOut.String()
}

func TestAnalyzeCarriesOnPastABadFileAndNeedsNoHome(t *testing.T) {
	inAudioFolder(t, "tone.wav")
	code, stdout, stderr := runAnalyze(t, "song.mp3", "tone.wav")
	require.Equal(t, 1, code)
	require.Regexp(t, `\ntone.wav +WAV 48k 16-bit 1ch +1.000 +-23.0 +-23.0 +- +- +-20.0 +-20.0 +0 +- +-\d+`, stdout)
	require.Contains(t, stderr, "MP3")
	require.Contains(t, stderr, "tone.wav: The header is unfinished")
	require.NoDirExists(t, os.Getenv("REPRISE_HOME"))
}

func TestAnalyzePrintsOneReplyForEachFile(t *testing.T) {
	inAudioFolder(t, "tone.wav")
	code, stdout, _ := runAnalyze(t, "--json", "--start=0.75", "--duration=9", "--waveform=2", "--spectrum", "tone.wav", "song.mp3")
	require.Equal(t, 1, code)
	first, second, _ := strings.Cut(stdout, "\n")

	var a api.Analysis
	require.NoError(t, json.Unmarshal([]byte(first), &a))
	require.Equal(t, [2]int64{12000, 48000}, [2]int64{a.Frames, a.TotalFrames})
	require.Contains(t, first, `"integratedLufs":null`)
	require.Equal(t, []api.WaveformPoint{{Min: -0.10001, Max: 0.10001}, {Min: -0.10001, Max: 0.10001}}, a.Waveform)
	require.Len(t, a.Spectrum, 60)
	require.True(t, a.HeaderRecovered)
	require.Contains(t, a.Warnings, "The audio ends early: the window holds 0.250 s.")
	require.Contains(t, second, `"code":"unsupported_audio"`)
}

func TestAnalyzeRefusalsHaveACodeAndNameTheField(t *testing.T) {
	inAudioFolder(t, "tone.wav")
	for args, want := range map[string]string{
		"missing.wav":              "not_found path",
		".":                        "invalid_argument path",
		"tone.wav --start=1":       "invalid_argument startSeconds",
		"tone.wav --start=NaN":     "invalid_argument startSeconds",
		"tone.wav --duration=0":    "invalid_argument durationSeconds",
		"tone.wav --waveform=5000": "invalid_argument waveformPoints",
	} {
		code, stdout, _ := runAnalyze(t, strings.Fields(args+" --json")...)
		require.Equal(t, 1, code, args)
		var failure api.Failure
		require.NoError(t, json.Unmarshal([]byte(stdout), &failure))
		require.Equal(t, want, string(failure.Error.Code)+" "+failure.Error.Field, args)
	}
}

func TestAnalyzePassesNoControlFromAFileNameToTheTerminal(t *testing.T) {
	const name = "a\u009b2J\u202e.wav"
	inAudioFolder(t, name)
	for _, flag := range []string{"--json", "--json=false"} {
		code, stdout, stderr := runAnalyze(t, flag, name)
		require.Zero(t, code)
		require.False(t, strings.ContainsAny(stdout+stderr, "\u009b\u202e"))
	}
}
