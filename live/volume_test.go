package live

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestFaderMatchesThePublishedMeasurements(t *testing.T) {
	for position, level := range map[float64]Decibels{1: 6, 0.85: 0, 0.7: -6, 0.4: -18, 0.2: -34.4, 0.1: -48.6} {
		assert.InDelta(t, float64(level), float64(VolumeDB(position)), 0.01)
		assert.InDelta(t, position, FaderAt(level), 0.0001)
	}
	assert.True(t, math.IsInf(float64(VolumeDB(0)), -1))
	assert.Zero(t, FaderAt(Decibels(math.Inf(-1))))
}
