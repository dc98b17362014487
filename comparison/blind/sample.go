package blind

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/binary"
	"math"
	"math/rand/v2"
	"path/filepath"
	"slices"

	"github.com/reprise-live/reprise/capture/audio"
	"github.com/reprise-live/reprise/live/fault"
)

const (
	sampleChannels = 2
	floatBytes     = 4
	// veil is the peak of the noise laid over a sample: -114 dBFS, far under a 16-bit step, yet above float32's grain at full scale.
	veil = 2e-6
)

// errUnreadable names no file, as a take's name holds its letter.
var errUnreadable = fault.New(fault.NotEligible, "a take of this test can no longer be read; abandon it and match levels again").
	WithNext("abandon_blind_test")

// Render returns the WAV file of a sample of the current trial. Every sample has the same header and size, and
// noise of its own, so that no checksum pairs it with another or with a take. One key always gives the same bytes.
func (t *Test) Render(ctx context.Context, home, key string) ([]byte, error) {
	trial, _ := t.Current()
	if trial != nil {
		for _, sample := range trial.Samples {
			if sample.Key == key {
				return t.render(ctx, home, sample)
			}
		}
	}
	return nil, fault.New(fault.NotFound, "this is not a sample of the current trial").WithNext("get_blind_test")
}

func (t *Test) render(ctx context.Context, home string, sample Sample) ([]byte, error) {
	// All or none: a sample that alone failed to load would be known by that.
	if err := t.playable(home); err != nil {
		return nil, err
	}
	source := t.Sources[slices.Index(t.Letters(), sample.Letter)]
	file, err := audio.Open(filepath.Join(home, source.File))
	if err != nil {
		return nil, errUnreadable
	}
	defer file.Close()
	var wav bytes.Buffer
	rendering := audio.Rendering{Window: audio.Window{Frames: t.Frames}, Gain: source.Gain, Channels: sampleChannels, Float: true}
	if err := file.RenderWAV(ctx, &wav, rendering); ctx.Err() != nil {
		return nil, context.Cause(ctx)
	} else if err != nil {
		return nil, errUnreadable
	}
	noise := rand.New(rand.NewChaCha8(sha256.Sum256([]byte(sample.Seed)))) //nolint:gosec // the seed is secret and ChaCha8 is strong
	for value := range slices.Chunk(wav.Bytes()[wav.Len()-int(t.Frames)*sampleChannels*floatBytes:], floatBytes) {
		veiled := math.Float32frombits(binary.LittleEndian.Uint32(value)) + veil*(2*noise.Float32()-1)
		binary.LittleEndian.PutUint32(value, math.Float32bits(veiled))
	}
	return wav.Bytes(), nil
}

// playable returns an error unless every take can be read, whole and at one sample rate.
func (t *Test) playable(home string) error {
	rate := 0
	for _, source := range t.Sources {
		file, err := audio.Open(filepath.Join(home, source.File))
		if err != nil {
			return errUnreadable
		}
		format := file.Format()
		if err := file.Close(); err != nil || format.Frames < t.Frames || rate != 0 && format.SampleRate != rate {
			return errUnreadable
		}
		rate = format.SampleRate
	}
	return nil
}
