package display

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/reprise-live/reprise/live/fault"
)

type knob struct {
	Range
	show func(float64) string
}

func (k knob) format(values []float64) ([]string, error) {
	var texts []string
	for _, value := range values {
		if value < k.Min || value > k.Max {
			return nil, fmt.Errorf("%v is out of range", value)
		}
		texts = append(texts, k.show(value))
	}
	return texts, nil
}

func scaled(value float64, small, large string) string {
	if value >= 999.5 {
		return fmt.Sprintf("%.2f %s", value/1000, large)
	}
	return fmt.Sprintf("%.1f %s", value, small)
}

var (
	unit      = Range{Max: 1}
	frequency = knob{unit, func(v float64) string { return scaled(20*math.Pow(1000, v), "Hz", "kHz") }}
	falling   = knob{unit, func(v float64) string { return frequency.show(1 - v) }}
	german    = knob{unit, func(v float64) string { return strings.ReplaceAll(scaled(math.Pow(60000, v), "ms", "s"), ".", ",") }}
	percent   = knob{unit, func(v float64) string { return fmt.Sprintf("%.0f %%", 100*v) }}
	semitones = knob{Range{Min: -48, Max: 48}, func(v float64) string { return fmt.Sprintf("%+.0f st", math.Floor(v)) }}
	gain      = knob{unit, func(v float64) string {
		return strings.ToLower(fmt.Sprintf("%.1f", 20*math.Log10(v))) + " dB"
	}}
	pan = knob{Range{Min: -1, Max: 1}, func(v float64) string {
		if n := math.Round(50 * v); n != 0 {
			return fmt.Sprintf("%.0f%c", math.Abs(n), "R L"[int(1-math.Copysign(1, n))])
		}
		return "C"
	}}
	gate = knob{unit, func(v float64) string {
		if v < 0.1 {
			return "Off"
		}
		return fmt.Sprintf("%.0f ms", 1+(v-0.1)*1000)
	}}
	rate = knob{Range{Max: 3, Whole: true}, func(v float64) string { return []string{"1/16", "1/8", "1/4", "1 Bar"}[int(v)] }}
)

func TestFindReachesWhatWasAsked(t *testing.T) {
	for _, c := range []struct {
		knob        knob
		asked, text string
		value       float64
	}{
		{frequency, "800 Hz", "800.0 Hz", math.Log(40) / math.Log(1000)},
		{frequency, "1200hz", "1.20 kHz", math.Log(60) / math.Log(1000)},
		{frequency, "0.8 kHz", "800.0 Hz", math.Log(40) / math.Log(1000)},
		{frequency, "20 kHz", "20.00 kHz", 1},
		{falling, "1.2 kHz", "1.20 kHz", 1 - math.Log(60)/math.Log(1000)},
		{german, "1.5 s", "1,50 s", math.Log(1500) / math.Log(60000)},
		{german, "1,5 s", "1,50 s", math.Log(1500) / math.Log(60000)},
		{percent, "50", "50 %", 0.5},
		{percent, "0%", "0 %", 0},
		{semitones, "12 st", "+12 st", 12},
		{gain, "−6 dB", "-6.0 dB", 0.501},
		{gain, "-70 dB", "-70.0 dB", 0.0003},
		{gain, "-inf dB", "-inf dB", 0},
		{pan, "25L", "25L", -0.5},
		{pan, "c", "C", 0},
		{gate, "off", "Off", 0},
		{gate, "1 ms", "1 ms", 0.10025},
		{rate, "1/4", "1/4", 2},
	} {
		found, err := Find(c.asked, c.knob.Range, c.knob.format)
		require.NoError(t, err, c.asked)
		assert.Equal(t, c.text, found.Text)
		assert.InDelta(t, c.value, found.Value, 2e-4, c.asked)
		assert.False(t, found.Nearest, c.asked)
	}
}

func TestFindSaysWhenItOnlyComesNear(t *testing.T) {
	found, err := Find("50.7 %", unit, percent.format)
	require.NoError(t, err)
	assert.Equal(t, Found{float64(float32(0.51)), "51 %", true}, found)
}

func TestFindNeverGuesses(t *testing.T) {
	for asked, k := range map[string]knob{
		"30 kHz": frequency, "5 Hz": falling, "800 ms": frequency, "800": frequency, "1,200 Hz": frequency,
		"bright": frequency, "inf Hz": frequency, "101 %": percent, "1/32": rate, " ": percent,
	} {
		_, err := Find(asked, k.Range, k.format)
		assert.True(t, fault.Is(err, fault.InvalidArgument), "%q: %v", asked, err)
	}
}

func TestWhateverLiveDisplaysIsFoundWithinBounds(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, k := range []knob{frequency, falling, german, percent, semitones, gain, pan, gate} {
		for range 12 {
			text, reads, values := k.show(k.Min+random.Float64()*(k.Max-k.Min)), 0, 0
			found, err := Find(text, k.Range, func(some []float64) ([]string, error) {
				reads, values = reads+1, values+len(some)
				return k.format(some)
			})
			require.NoError(t, err, text)
			assert.True(t, Same(text, k.show(found.Value)), "%s became %s", text, found.Text)
			assert.LessOrEqual(t, reads, rounds+2)
			assert.Less(t, values, 700)
		}
	}
}
