package audio

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
)

const (
	zeroSize = "\x00\x00\x00\x00"
	hugeSize = "\xFF\xFF\xFF\xFF"
)

// The files below hold the same 1000 frames.
var (
	wavSamples = pcm16(binary.LittleEndian, 1000)
	wavFormat  = fmtChunk(tagPCM, 2, 48000, 16)
	wavData    = wavChunk("data", wavSamples)
	plainWAV   = riff(wavFormat, wavData)
	plainAIFF  = aiffOf("", pcm16(binary.BigEndian, 1000))
)

func rf64(formBytes, audioBytes uint64) []byte {
	sizes := wavChunk("ds64", pack(binary.LittleEndian, formBytes, audioBytes, audioBytes/4, uint32(0)))
	return slices.Concat([]byte("RF64"+hugeSize+"WAVE"), sizes, wavFormat, []byte("data"+hugeSize), wavSamples)
}

func finishedFiles() map[string][]byte {
	odd := wavChunk("odd!", []byte("abc"))
	return map[string][]byte{
		"WAV":                       plainWAV,
		"AIFF":                      plainAIFF,
		"AIFF-C NONE":               aiffOf("NONE", pcm16(binary.BigEndian, 1000)),
		"AIFF-C sowt":               aiffOf("sowt", wavSamples),
		"RF64 and a later chunk":    append(rf64(4084, 4000), odd...),
		"unknown and odd chunks":    riff(wavChunk("JUNK", make([]byte, 28)), odd, wavFormat, odd, wavData, odd),
		"odd chunk with no padding": riff(wavFormat, odd[:11], wavData),
		"format after the audio":    riff(wavData, wavFormat),
		"damaged later chunk":       riff(wavFormat, wavData, []byte("\x01x\x02y"+hugeSize+"cut")),
		"later chunk cut off":       riff(wavFormat, wavData, wavChunk("LIST", make([]byte, 900)))[:4500],
		"appended tag":              slices.Concat(plainWAV, []byte("TAG"), wavSamples[:125]),
		"appended zeros":            slices.Concat(plainWAV, make([]byte, 20000)),
		"appended rubbish":          slices.Concat(plainWAV, noise(1, 5000)),
		"appended text":             slices.Concat(plainWAV, bytes.Repeat([]byte("some text here\n"), 99)),
		"AIFF and rubbish":          slices.Concat(plainAIFF, noise(2, 5000)),
	}
}

func unfinishedFiles() map[string][]byte {
	const wavSizeAt, framesAt, soundSizeAt = 40, 22, 42
	return map[string][]byte{
		"zero sizes":         patched(patched(plainWAV, 4, zeroSize), wavSizeAt, zeroSize),
		"zero data size":     patched(plainWAV, wavSizeAt, zeroSize),
		"zero form size":     patched(plainWAV, 4, zeroSize),
		"sizes of no audio":  append(wav16(0), wavSamples...),
		"unknown sizes":      patched(patched(plainWAV, 4, hugeSize), wavSizeAt, hugeSize),
		"stale sizes":        append(wav16(300), wavSamples[1200:]...),
		"cut within a frame": wav16(2000)[:44+4003],
		"RF64 zero sizes":    rf64(0, 0),
		"RF64 absurd sizes":  rf64(1<<64-1, 1<<64-1),
		"AIFF zero sizes":    patched(patched(patched(plainAIFF, 4, zeroSize), framesAt, zeroSize), soundSizeAt, zeroSize),
		"AIFF unknown sizes": patched(patched(patched(plainAIFF, 4, hugeSize), framesAt, hugeSize), soundSizeAt, hugeSize),
		"AIFF zero frames":   patched(plainAIFF, framesAt, zeroSize),
		"AIFF stale sizes":   append(aiffOf("sowt", wavSamples[:1200]), wavSamples[1200:]...),
		"AIFF cut":           aiffOf("", pcm16(binary.BigEndian, 2000))[:54+4001],
	}
}

func TestEveryLayoutYieldsTheSameAudioAndOnlyUnfinishedOnesAreFlagged(t *testing.T) {
	want := samplesOf(t, mustParse(t, plainWAV))
	for recovered, files := range map[bool]map[string][]byte{false: finishedFiles(), true: unfinishedFiles()} {
		for name, data := range files {
			t.Run(name, func(t *testing.T) {
				f := mustParse(t, data)
				require.EqualValues(t, 1000, f.Format().Frames)
				require.Equal(t, recovered, f.Format().Recovered)
				require.Equal(t, want, samplesOf(t, f))
			})
		}
	}
}

func TestAudioIsRecoveredBeyondASilentGap(t *testing.T) {
	f := mustParse(t, slices.Concat(plainWAV, make([]byte, 40000), wavSamples))
	require.EqualValues(t, 12000, f.Format().Frames)
}

func TestAnEmptyFileDoesNotMistakeItsTagsForAudio(t *testing.T) {
	format := mustParse(t, riff(wavFormat, wavChunk("data", nil), wavChunk("note", wavSamples))).Format()
	require.Zero(t, format.Frames)
	require.False(t, format.Recovered)
}

func TestOtherFormatsAreRefusedByName(t *testing.T) {
	for name, data := range map[string][]byte{
		"Ableton protected pack": aiffOf("able", wavSamples),
		`"\x1b[2J"`:              aiffOf("\x1b[2J", wavSamples),
		"MP3":                    []byte("\xFF\xFB\x00\x00"),
		"Ogg":                    []byte("OggS\x00\x02"),
		"0x1234":                 riff(fmtChunk(0x1234, 2, 48000, 16), wavData),
		"65535 channels":         riff(fmtChunk(tagPCM, 65535, 48000, 16), wavData),
		"at 1 Hz":                riff(fmtChunk(tagPCM, 2, 1, 16), wavData),
		"e+09 Hz":                riff(fmtChunk(tagPCM, 2, 1<<31-1, 16), wavData),
		"+Inf Hz":                patched(plainAIFF, 28, "\x7F\xFF"),
		"16-bit float":           riff(fmtChunk(tagFloat, 2, 48000, 16), wavData),
		"64-bit integer":         riff(fmtChunk(tagPCM, 2, 48000, 64), wavData),
		"unknown format":         []byte("hello, this is text"),
	} {
		_, err := parse(data)
		require.ErrorIs(t, err, ErrUnsupported, name)
		var refusal *UnsupportedError
		require.ErrorAs(t, err, &refusal)
		require.Contains(t, refusal.Format, name)
	}
}

func TestAHeaderThatLocatesNoAudioIsDamaged(t *testing.T) {
	files := [][]byte{
		make([]byte, 4096), riff(wavData), riff(wavFormat), riff(make([]byte, 1<<20)),
		riff(fmtChunk(tagPCM, 0, 48000, 16), wavData), riff(fmtChunk(tagPCM, 2, 0, 16), wavData),
		riff(fmtChunk(tagPCM, 2, 48000, 0), wavData), riff(fmtChunk(tagExtensible, 2, 48000, 16), wavData),
		patched(plainWAV, 16, hugeSize), patched(plainAIFF, 46, hugeSize),
	}
	for cut := range 44 {
		files = append(files, plainWAV[:cut], plainAIFF[:cut])
	}
	for i, data := range files {
		_, err := parse(data)
		require.ErrorIs(t, err, ErrDamaged, "file %d", i)
	}
}

func TestOnlyRegularFilesAreOpened(t *testing.T) {
	dir := t.TempDir()
	_, err := Open(filepath.Join(dir, "missing.wav"))
	require.ErrorIs(t, err, ErrUnreadable)
	require.ErrorIs(t, err, fs.ErrNotExist)

	paths := []string{dir, os.DevNull}
	if runtime.GOOS != "windows" {
		paths = append(paths, filepath.Join(dir, "pipe"))
		require.NoError(t, exec.CommandContext(t.Context(), "mkfifo", paths[2]).Run())
	}
	for _, path := range paths {
		_, err := Open(path)
		require.ErrorIs(t, err, ErrUnreadable)
		require.ErrorIs(t, err, ErrNotRegular)
	}
}

func allocatedByAnalysis(t *testing.T, data []byte) uint64 {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	analyzeWhole(t, mustParse(t, data), Options{WaveformPoints: 100, SpectrumBands: 30})
	runtime.ReadMemStats(&after)
	return after.TotalAlloc - before.TotalAlloc
}

func TestMemoryFollowsNeitherTheHeaderNorTheLength(t *testing.T) {
	require.Less(t, allocatedByAnalysis(t, rf64(1<<59, 1<<59)), uint64(2<<20))
	widest := riff(fmtChunk(tagPCM, maxChannels, maxSampleRate, 16), []byte("data"+hugeSize), wavSamples)
	require.Less(t, allocatedByAnalysis(t, widest), uint64(2<<20))
	short := allocatedByAnalysis(t, wav16(2*48000))
	require.Less(t, allocatedByAnalysis(t, wav16(20*48000)), short+512<<10)
}

func FuzzAnyBytesAreRefusedOrMeasuredAndCopied(f *testing.F) {
	for _, files := range []map[string][]byte{finishedFiles(), unfinishedFiles()} {
		for _, data := range files {
			f.Add(data)
		}
	}
	for _, bits := range []int{8, 12, 24, 32, 64} {
		f.Add(riff(fmtChunk(tagPCM, 3, 1000, bits), wavChunk("data", noise(3, 999))))
		f.Add(riff(fmtChunk(tagFloat, 1, 1000, bits), wavChunk("data", noise(4, 2000))))
	}
	f.Add(aiffOf("fl32", noise(5, 400)))
	f.Add(append([]byte("\xff\xfb00"), make([]byte, 152)...)) // one MP3 packet
	f.Fuzz(func(t *testing.T, data []byte) {
		file, err := parse(data)
		if err != nil {
			require.True(t, errors.Is(err, ErrDamaged) || errors.Is(err, ErrUnsupported), err)
			return
		}
		compressed := file.format.Container == MP3 || file.format.Container == FLAC
		if !compressed {
			require.LessOrEqual(t, file.offset+file.format.Frames*int64(file.frameBytes()), int64(len(data)))
		}
		analysis, err := file.Analyze(t.Context(), file.Format().Whole(), Options{WaveformPoints: 7, SpectrumBands: 7})
		if compressed && errors.Is(err, ErrDamaged) {
			return // opening it only counted its packets
		}
		require.NoError(t, err)
		_, err = json.Marshal(analysis)
		require.NoError(t, err)
		if compressed && analysis.Changed {
			return // it ended early, so there is no whole to copy
		}

		copied := mustParse(t, copyOf(t, file, file.Format().Whole()))
		require.False(t, copied.Format().Recovered)
		require.Equal(t, file.Format().Frames, copied.Format().Frames)
		if file.Format().Frames > 0 {
			require.Equal(t, samplesOf(t, file), samplesOf(t, copied))
		}
	})
}
