package audio

import (
	"bytes"
	"encoding/binary"
	"os"
	"regexp"
	"slices"
	"strconv"
	"testing"

	"github.com/stretchr/testify/require"
)

func encodedMusic(t *testing.T, outputs ...string) []string {
	return encodeAll(t, floatWAV(44100, music(1, 44100, 2), music(2, 44100, 2)), outputs)
}

func contentOf(t *testing.T, path string) []byte {
	data, err := os.ReadFile(path)
	require.NoError(t, err)
	return data
}

func TestFLACAndMP3MeasureAsInFFmpeg(t *testing.T) {
	t.Parallel()
	outputs := []string{
		"24.flac", "16.flac -sample_fmt s16", "mono.flac -ac 1 -ar 96000",
		"320.mp3 -b:a 320k", "variable.mp3 -q:a 4 -ar 48000", "mono.mp3 -ac 1", "mpeg2.mp3 -ar 22050", "mpeg2-mono.mp3 -ar 24000 -ac 1",
		"bare.mp3 -write_xing 0 -id3v2_version 0 -write_id3v1 1",
	}
	for i, path := range encodedMusic(t, outputs...) {
		reference := path + ".wav"
		log := ffmpeg(t, "-i", path, "-af", "ebur128=framelog=verbose", "-f", "null", "-", "-c:a", "pcm_f32le", reference)
		theirs, err := strconv.ParseFloat(regexp.MustCompile(`I: +(\S+) LUFS`).FindStringSubmatch(log)[1], 64)
		require.NoError(t, err)
		file := mustOpen(t, path)
		near(t, theirs, analyzeWhole(t, file, Options{}).Integrated, 0.2, outputs[i])
		want, got := mustOpen(t, reference).Format(), file.Format()
		require.Equal(t, []any{want.Frames, want.Channels, want.SampleRate, false}, []any{got.Frames, got.Channels, got.SampleRate, got.Recovered}, outputs[i])
	}
}

func TestAnMP3ThatTheDecoderWouldGarbleIsRefused(t *testing.T) {
	t.Parallel()
	_, err := Open(encodedMusic(t, "low.mp3 -ar 22050 -ac 1 -b:a 32k")[0])
	require.ErrorIs(t, err, ErrUnsupported)
}

func TestAWindowOfACompressedFileIsTheSameInAnyOrder(t *testing.T) {
	t.Parallel()
	for _, path := range encodedMusic(t, "a.flac", "a.mp3") {
		file := mustOpen(t, path)
		var copies [3]bytes.Buffer
		for i, start := range []int64{50_000, 100, 50_000} {
			require.NoError(t, file.CopyWAV(t.Context(), &copies[i], Window{start, 9000}))
		}
		require.Equal(t, copies[0].Bytes(), copies[2].Bytes())
		require.Equal(t, samplesOf(t, file)[0][100:9100], samplesOf(t, mustParse(t, copies[1].Bytes()))[0])
	}
}

func TestACompressedFileThatWasCutOrSpoiltIsFlaggedOrRefused(t *testing.T) {
	t.Parallel()
	for _, path := range encodedMusic(t, "a.flac -t 0.5", "a.mp3 -t 0.5") {
		data := contentOf(t, path)
		whole, cut := mustParse(t, data).Format(), mustParse(t, data[:len(data)*3/4])
		require.True(t, cut.Format().Recovered)
		require.Less(t, cut.Format().Frames, whole.Frames)
		require.False(t, analyzeWhole(t, cut, Options{}).Changed)
		require.Equal(t, whole, mustParse(t, slices.Concat(data, []byte("APETAGEX"), noise(1, 50_000))).Format(), "a picture follows")
		for at := 0; at < len(data)-8; at += 3 + at/3 {
			file, err := parse(patched(data, at, string(noise(uint64(at), 8))))
			if err == nil {
				_, err = file.Analyze(t.Context(), file.Format().Whole(), Options{})
			}
			if err != nil {
				require.NotErrorIs(t, err, ErrUnreadable, "at %d", at)
			}
		}
	}
}

func TestTwentyFourBitsInFourBytesReadTheSameInEitherEnd(t *testing.T) {
	header := patched(fmtChunk(tagPCM, 1, 48000, 32), 22, "\x18\x00")
	for name, stored := range map[string]func(int32) int32{
		"high":             func(v int32) int32 { return v << 8 },
		"low, with a sign": func(v int32) int32 { return v },
		"low, with a zero": func(v int32) int32 { return v & 0xFFFFFF },
	} {
		var samples []byte
		for _, v := range sine(48000, 1000, 0.5, 0, 4800) {
			samples = binary.LittleEndian.AppendUint32(samples, uint32(stored(int32(v*(1<<23)))))
		}
		file := mustParse(t, riff(header, wavChunk("data", samples)))
		var copied bytes.Buffer
		require.NoError(t, file.CopyWAV(t.Context(), &copied, file.Format().Whole()))
		for _, each := range []*File{file, mustParse(t, copied.Bytes())} {
			near(t, -6.02, analyzeWhole(t, each, Options{}).SamplePeak, 0.01, name)
		}
	}
}
