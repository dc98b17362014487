package audio

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// ffmpeg runs it and returns its log.
func ffmpeg(t testing.TB, args ...string) string {
	t.Helper()
	needFFmpeg(t)
	log, err := exec.CommandContext(t.Context(), "ffmpeg", append([]string{"-nostdin", "-nostats"}, args...)...).CombinedOutput()
	require.NoError(t, err, "%s", log)
	return string(log)
}

func needFFmpeg(t testing.TB) {
	t.Helper()
	if _, err := exec.LookPath("ffmpeg"); err != nil {
		require.NotEqual(t, "true", os.Getenv("CI"), "CI needs ffmpeg")
		t.Skip("ffmpeg is not installed")
	}
}

// music is a kick, a bass line, a chord and noisy hats, driven into a soft limiter as a master is.
// The drive swells over half a minute. Each seed has its own noise and tuning.
func music(seed uint64, rate int, seconds float64) []float64 {
	random := rand.New(rand.NewPCG(seed, 0))
	out := make([]float64, int(seconds*float64(rate)))
	tuning := 2 * math.Pi * (1 + 0.002*float64(seed))
	for i := range out {
		t := float64(i) / float64(rate)
		beat, eighth := math.Mod(t, 0.5), math.Mod(t, 0.25)
		root := []float64{55, 43.65, 65.41, 49}[int(t/2)%4]
		v := 0.8 * math.Exp(-14*beat) * math.Sin(2*math.Pi*(48*beat-3*math.Exp(-40*beat)))
		v += 0.3 * math.Sin(2*math.Pi*root*t)
		for _, ratio := range []float64{4, 6, 9.5, 16} {
			v += 0.08 * math.Sin(tuning*root*ratio*t)
		}
		v += (0.01 + 0.12*math.Exp(-30*eighth)) * random.NormFloat64()
		out[i] = 0.95 * math.Tanh(v*(1.3-math.Cos(2*math.Pi*t/30)))
	}
	return faded(out, rate/100)
}

// encodeAll has one run of ffmpeg write source in several ways. Each is a file name and options.
func encodeAll(t *testing.T, source []byte, outputs []string) (paths []string) {
	t.Helper()
	dir, args := t.TempDir(), []string{"-i", saved(t, source)}
	for i, output := range outputs {
		fields := strings.Fields(output)
		paths = append(paths, filepath.Join(dir, fmt.Sprint(i, "-", fields[0])))
		args = append(append(args, fields[1:]...), paths[i])
	}
	ffmpeg(t, args...)
	return paths
}

func TestEveryFormatAndItsCopyDecodeExactlyAsInFFmpeg(t *testing.T) {
	t.Parallel()
	var outputs []string
	for container, codecs := range map[string]string{
		"a.wav":                     "u8 s16le s24le s32le f32le f64le",
		"mono.wav -ac 1":            "u8 s24le",
		"extensible.wav -ac 6":      "u8 s16le s24le s32le f32le f64le",
		"rf64.wav -rf64 always":     "s16le s24le f32le",
		"junk.wav -rf64 auto":       "s24le",
		"bext.wav -write_bext 1":    "s16le",
		"a.aiff":                    "s8 u8 s16be s24be s32be s16le f32be f64be",
		"mono.aiff -ac 1":           "s8 s24be",
		"tag.aiff -write_id3v2 1":   "s16be",
		"fast.aiff -ar 192000":      "s24be",
		"streamed.wav -seekable 0 ": "s24le",
	} {
		for codec := range strings.FieldsSeq(codecs) {
			outputs = append(outputs, container+" -metadata title=odd -c:a pcm_"+codec)
		}
	}
	paths := encodeAll(t, floatWAV(44100, music(1, 44100, 0.1)[:4001], music(2, 44100, 0.1)[:4001]), outputs)
	// ffmpeg writes neither a plain header above 16 bits nor AIFF-C with NONE, but it reads them.
	for _, data := range [][]byte{
		riff(fmtChunk(tagPCM, 2, 48000, 24), wavChunk("odd!", []byte("abc")), wavChunk("data", noise(1, 600))),
		riff(fmtChunk(tagPCM, 2, 48000, 32), wavChunk("data", noise(1, 800))),
		floatWAV(48000, steps(step{3, 0.1})),
		aiffOf("NONE", noise(1, 800)),
	} {
		paths, outputs = append(paths, saved(t, data)), append(outputs, mustParse(t, data).Format().Codec)
	}

	var inputs, decodes []string
	for i, path := range paths {
		f := mustOpen(t, path)
		require.NoError(t, os.WriteFile(path+".copy", copyOf(t, f, f.Format().Whole()), 0o600))
		inputs = append(inputs, "-i", path, "-i", path+".copy")
		decodes = append(decodes, "-map", fmt.Sprint(2*i, ":a"), "-f", "f64le", path+".raw")
		decodes = append(decodes, "-map", fmt.Sprint(2*i+1, ":a"), "-f", "f64le", path+".copy.raw")
	}
	ffmpeg(t, append(inputs, decodes...)...)

	for i, path := range paths {
		f := mustOpen(t, path)
		require.True(t, strings.HasSuffix(outputs[i], f.Format().Codec), "%s read as %s", outputs[i], f.Format().Codec)
		require.Equal(t, strings.HasPrefix(outputs[i], "streamed"), f.Format().Recovered, outputs[i])
		var ours []byte
		samples := samplesOf(t, f)
		for frame := range samples[0] {
			for _, plane := range samples {
				ours = binary.LittleEndian.AppendUint64(ours, math.Float64bits(plane[frame]))
			}
		}
		for _, suffix := range []string{".raw", ".copy.raw"} {
			theirs, err := os.ReadFile(path + suffix)
			require.NoError(t, err)
			require.True(t, bytes.Equal(theirs, ours), "%s%s: %d bytes and %d", outputs[i], suffix, len(theirs), len(ours))
		}
	}
}

func TestLoudnessAndTruePeakAgreeWithFFmpeg(t *testing.T) {
	t.Parallel()
	outputs := []string{"a.wav -c:a pcm_s24le", "a.aiff -ar 44100 -ac 1", "a.wav -ar 96000 -c:a pcm_f32le", "a.wav -af pan=5.1|c0=c0|c3=c0|c5=c1"}
	for i, path := range encodeAll(t, floatWAV(48000, music(1, 48000, 8), music(2, 48000, 8)), outputs) {
		log := ffmpeg(t, "-i", path, "-af", "ebur128=peak=true:framelog=verbose", "-f", "null", "-")
		theirs := func(label string) float64 {
			found := regexp.MustCompile(`(?s).*\s` + label + `:\s+(\S+)`).FindStringSubmatch(log)
			require.NotNil(t, found, log)
			value, err := strconv.ParseFloat(found[1], 64)
			require.NoError(t, err)
			return value
		}
		a := analyzeWhole(t, mustOpen(t, path), Options{})
		near(t, theirs("I"), a.Integrated, 0.1, outputs[i])
		near(t, theirs("LRA"), a.Range, 0.5, outputs[i])
		near(t, theirs("Peak"), a.TruePeak, 0.2, outputs[i])
	}
}

func TestOtherCompressedFilesFromFFmpegAreRefusedByName(t *testing.T) {
	t.Parallel()
	outputs := []string{"M4A.m4a", "AAC.aac", "Ogg.ogg -c:a flac", "MP2.mp2", "CAF.caf", "Wave64.w64",
		"ADPCM.wav -c:a adpcm_ms", "ADPCM.wav -c:a adpcm_ima_wav", "ADPCM.aiff -c:a adpcm_ima_qt", "mu-law.wav -c:a pcm_mulaw"}
	for i, path := range encodeAll(t, wav16(4800), outputs) {
		_, err := Open(path)
		var refusal *UnsupportedError
		require.ErrorAs(t, err, &refusal, outputs[i])
		name, _, _ := strings.Cut(outputs[i], ".")
		require.Contains(t, refusal.Format, name)
	}
}
