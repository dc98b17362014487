package audio

import (
	"bytes"
	"encoding/binary"
	"io"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
)

var silence = math.Inf(-1)

// step is so many seconds of a 1 kHz sine with its peak at a level in dBFS.
type step struct{ level, seconds float64 }

func steps(parts ...step) []float64 {
	cycle := sine(48000, 1000, 1, 0, 48)
	var out []float64
	for _, p := range parts {
		gain, frames := math.Pow(10, p.level/20), int(math.Round(p.seconds*48000))
		out = slices.Grow(out, frames)
		for range frames {
			out = append(out, gain*cycle[len(out)%48])
		}
	}
	return out
}

func sine(rate int, hz, amplitude, degrees float64, frames int) []float64 {
	out := make([]float64, frames)
	for i := range out {
		out[i] = amplitude * math.Sin(2*math.Pi*hz*float64(i)/float64(rate)+degrees*math.Pi/180)
	}
	return out
}

func faded(samples []float64, frames int) []float64 {
	for i := range frames {
		gain := 0.5 - 0.5*math.Cos(math.Pi*float64(i)/float64(frames))
		samples[i] *= gain
		samples[len(samples)-1-i] *= gain
	}
	return samples
}

func noise(seed uint64, n int) []byte {
	out := make([]byte, n)
	source := rand.New(rand.NewPCG(seed, 0))
	for i := range out {
		out[i] = byte(source.Uint32())
	}
	return out
}

func pack(order binary.ByteOrder, fields ...any) []byte {
	var out []byte
	for _, field := range fields {
		if text, ok := field.(string); ok {
			field = []byte(text)
		}
		var err error
		if out, err = binary.Append(out, order, field); err != nil {
			panic(err)
		}
	}
	return out
}

func chunkOf(order binary.ByteOrder, id string, body []byte) []byte {
	return slices.Concat(pack(order, id, uint32(len(body))), body, make([]byte, len(body)%2))
}

func wavChunk(id string, body []byte) []byte  { return chunkOf(binary.LittleEndian, id, body) }
func aiffChunk(id string, body []byte) []byte { return chunkOf(binary.BigEndian, id, body) }

func riff(chunks ...[]byte) []byte {
	return wavChunk("RIFF", append([]byte("WAVE"), slices.Concat(chunks...)...))
}

func fmtChunk(tag, channels, rate, bits int) []byte {
	frame := channels * ((bits + 7) / 8)
	return wavChunk("fmt ", pack(binary.LittleEndian,
		uint16(tag), uint16(channels), uint32(rate), uint32(rate*frame), uint16(frame), uint16(bits)))
}

// aiffOf holds 16-bit stereo at 48 kHz, and is AIFF-C if a compression is given.
func aiffOf(compression string, samples []byte) []byte {
	kind, common := "AIFF", pack(binary.BigEndian, uint16(2), uint32(len(samples)/4), uint16(16), uint16(0x400E), uint64(48000)<<48)
	if compression != "" {
		kind, common = "AIFC", append(common, compression+"\x00\x00"...)
	}
	return aiffChunk("FORM", slices.Concat([]byte(kind), aiffChunk("COMM", common), aiffChunk("SSND", append(make([]byte, 8), samples...))))
}

// pcm16 is so many frames of a stereo tone.
func pcm16(order binary.AppendByteOrder, frames int) []byte {
	var out []byte
	for _, v := range sine(48000, 440, 16000, 0, frames) {
		out = order.AppendUint16(order.AppendUint16(out, uint16(int16(v))), uint16(int16(-v/2)))
	}
	return out
}

func wav16(frames int) []byte {
	return riff(fmtChunk(tagPCM, 2, 48000, 16), wavChunk("data", pcm16(binary.LittleEndian, frames)))
}

func floatWAV(rate int, channels ...[]float64) []byte {
	data := make([]byte, 0, 4*len(channels)*len(channels[0]))
	for i := range channels[0] {
		for _, channel := range channels {
			data = binary.LittleEndian.AppendUint32(data, math.Float32bits(float32(channel[i])))
		}
	}
	return riff(fmtChunk(tagFloat, len(channels), rate, 32), wavChunk("data", data))
}

func patched(data []byte, at int, with string) []byte {
	data = slices.Clone(data)
	copy(data[at:], with)
	return data
}

func parse(data []byte) (*File, error) {
	source := io.NewSectionReader(bytes.NewReader(data), 0, int64(len(data)))
	found, err := readLayout(source)
	return &File{layout: found}, err
}

func mustParse(t testing.TB, data []byte) *File {
	t.Helper()
	f, err := parse(data)
	require.NoError(t, err)
	return f
}

func saved(t testing.TB, data []byte) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "take.wav")
	require.NoError(t, os.WriteFile(path, data, 0o600))
	return path
}

func mustOpen(t testing.TB, path string) *File {
	t.Helper()
	f, err := Open(path)
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, f.Close()) })
	return f
}

func analyzeWhole(t testing.TB, f *File, options Options) Analysis {
	t.Helper()
	a, err := f.Analyze(t.Context(), f.Format().Whole(), options)
	require.NoError(t, err)
	return a
}

func measure(t testing.TB, rate int, channels ...[]float64) Analysis {
	t.Helper()
	return analyzeWhole(t, mustParse(t, floatWAV(rate, channels...)), Options{})
}

func samplesOf(t testing.TB, f *File) planes {
	t.Helper()
	raw, err := f.readFrames(make([]byte, int(f.format.Frames)*f.frameBytes()), 0)
	require.NoError(t, err)
	block := newPlanes(f.format.Channels, int(f.format.Frames))
	f.encoding.decode(block, raw)
	return block
}

func near[T ~float64](t testing.TB, want float64, got *T, tolerance float64, about ...any) {
	t.Helper()
	require.NotNil(t, got, about...)
	require.InDelta(t, want, float64(*got), tolerance, about...)
}
