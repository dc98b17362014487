package audio

import (
	"bytes"
	"context"
	"encoding/binary"
	"io"
	"math"
	"os"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
)

func copyOf(t testing.TB, f *File, window Window) []byte {
	t.Helper()
	var out bytes.Buffer
	require.NoError(t, f.CopyWAV(t.Context(), &out, window))
	return out.Bytes()
}

func rendered(t *testing.T, source []byte, r Rendering) []byte {
	t.Helper()
	var out bytes.Buffer
	require.NoError(t, mustParse(t, source).RenderWAV(t.Context(), &out, r))
	return out.Bytes()
}

func TestACopyIsTheWindowAsAFinishedWAV(t *testing.T) {
	want := riff(wavFormat, wavChunk("data", wavSamples[400:1200]))
	for name, data := range unfinishedFiles() {
		require.Equal(t, want, copyOf(t, mustParse(t, data), Window{Start: 100, Frames: 200}), name)
	}
}

func TestAWholeCopyIsByteForByteThePlainWAV(t *testing.T) {
	oddLength := riff(fmtChunk(tagPCM, 1, 48000, 24), wavChunk("data", noise(1, 33)))
	manyBlocks := riff(fmtChunk(tagPCM, 1, 48000, 24), wavChunk("data", noise(1, 3*(copyBytes+1))))
	for _, c := range [][2][]byte{{plainAIFF, plainWAV}, {oddLength, oddLength}, {manyBlocks, manyBlocks}} {
		f := mustParse(t, c[0])
		require.Equal(t, c[1], copyOf(t, f, f.Format().Whole()))
	}
}

func TestACopyBeyondFourGiBIsRF64(t *testing.T) {
	const frames = 1<<30 + 5
	header := mustParse(t, plainWAV).wavHeader(frames)
	found, err := readLayout(io.NewSectionReader(bytes.NewReader(header), 0, int64(len(header))+4*frames))
	require.NoError(t, err)
	require.Equal(t, Format{Container: RF64, Codec: "pcm_s16le", BitDepth: 16, SampleRate: 48000, Channels: 2, Frames: frames}, found.format)
}

func TestACopyThatCannotBeFinishedFails(t *testing.T) {
	path := saved(t, plainWAV)
	f := mustOpen(t, path)
	whole := f.Format().Whole()
	require.ErrorIs(t, f.CopyWAV(t.Context(), io.Discard, Window{Frames: 1001}), ErrWindow)

	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	require.ErrorIs(t, f.CopyWAV(cancelled, io.Discard, whole), context.Canceled)

	reader, broken := io.Pipe()
	require.NoError(t, reader.Close())
	require.ErrorIs(t, f.CopyWAV(t.Context(), broken, whole), io.ErrClosedPipe)

	require.NoError(t, os.Truncate(path, 2000))
	require.ErrorIs(t, f.CopyWAV(t.Context(), io.Discard, whole), ErrShrunk)
	require.ErrorIs(t, f.RenderWAV(t.Context(), io.Discard, Rendering{Window: whole}), ErrShrunk)
}

func TestRenderingsOfUnlikeSourcesShareTheirHeaderAndSize(t *testing.T) {
	for _, float := range []bool{false, true} {
		r := Rendering{Window: Window{Start: 10, Frames: 40001}, Channels: 2, Float: float}
		a, b := rendered(t, plainAIFF, r), rendered(t, floatWAV(48000, steps(step{-6, 1})), r)
		f := mustParse(t, a)
		require.Len(t, b, len(a))
		require.Equal(t, a[:f.offset], b[:f.offset])
		for c, source := range samplesOf(t, mustParse(t, plainAIFF)) {
			require.Equal(t, slices.Concat(source[10:], make([]float64, 40001-990)), samplesOf(t, f)[c])
		}
		spread := samplesOf(t, mustParse(t, b))
		require.Equal(t, spread[0], spread[1])
	}
}

func TestARenderingAppliesItsGainAndNeverWrapsAround(t *testing.T) {
	source := floatWAV(48000, []float64{0.25, 0.75, -0.75})
	r := Rendering{Window: Window{Frames: 3}, Gain: Decibels(20 * math.Log10(2))}
	data := rendered(t, source, r)
	require.Equal(t, planes{{0.5, 1 - 1.0/(1<<23), -1}}, samplesOf(t, mustParse(t, data)))
	require.EqualValues(t, len(data)-8, binary.LittleEndian.Uint32(data[4:]))
	r.Float = true
	require.Equal(t, planes{{0.5, 1.5, -1.5}}, samplesOf(t, mustParse(t, rendered(t, source, r))))
}

func TestAnImpossibleRenderingWritesNothing(t *testing.T) {
	for _, r := range []Rendering{{Gain: Decibels(math.NaN())}, {Gain: 1000}, {Channels: 1}, {Window: Window{Start: 1001}}} {
		var out bytes.Buffer
		require.Error(t, mustParse(t, plainWAV).RenderWAV(t.Context(), &out, r))
		require.Zero(t, out.Len())
	}
}
