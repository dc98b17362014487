package display

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var (
	expansion = knob{unit, func(v float64) string { return fmt.Sprintf("1 : %.2f", 4-3.75*v) }}
	bothWays  = knob{unit, func(v float64) string {
		if v < 0.5 {
			return fmt.Sprintf("%.2f : 1", 0.5/v)
		}
		return fmt.Sprintf("1 : %.2f", 8*v-3)
	}}
	rootNote = knob{Range{Max: 127, Whole: true}, func(v float64) string {
		return strings.Fields("C C# D D# E F F# G G# A A# B")[int(v)%12] + fmt.Sprint(int(v)/12-2)
	}}
	sixteenths = knob{Range{Min: 1, Max: 1000, Whole: true}, func(v float64) string { return fmt.Sprintf("%.0f / 16", v) }}
	multiple   = knob{unit, func(v float64) string { return fmt.Sprintf("×%.3f", 8*v) }}
)

func TestWhateverAKnobShowsCanBeAskedFor(t *testing.T) {
	for name, k := range map[string]knob{
		"expansion": expansion, "both ways": bothWays, "note": rootNote, "sixteenths": sixteenths, "multiple": multiple,
		"balance": {unit, func(v float64) string { return fmt.Sprintf("%.1f/%.1f", 100*v, 100-100*v) }},
		"side first": {Range{Min: -1, Max: 1}, func(v float64) string {
			return fmt.Sprintf("%s %.1f", map[bool]string{true: "L", false: "R"}[v < 0], math.Abs(100*v))
		}},
		"thousands": {unit, func(v float64) string {
			if n := math.Pow(22000, v); n >= 999.5 {
				return fmt.Sprintf("%.2fk", n/1000)
			}
			return fmt.Sprintf("%.0f", math.Pow(22000, v))
		}},
		"three decimals after a comma": {unit, func(v float64) string { return strings.Replace(fmt.Sprintf("%.3f s", 9*v), ".", ",", 1) }},
	} {
		for step := range 24 {
			value := k.Min + (k.Max-k.Min)*float64(step)/23
			if k.Whole {
				value = math.Round(value)
			}
			found, err := Find(k.show(value), k.Range, k.format)
			require.NoError(t, err, "%s: %s", name, k.show(value))
			assert.Equal(t, Found{Value: found.Value, Text: k.show(value)}, found, name)
		}
	}
}

func TestAValueMayBeSpeltMoreBrieflyThanItIsShown(t *testing.T) {
	for _, c := range []struct {
		knob
		asked, shown string
	}{
		{expansion, "1:1.5", "1 : 1.50"}, {expansion, "2", "1 : 2.00"}, {bothWays, "4:1", "4.00 : 1"}, {bothWays, "1:4", "1 : 4.00"},
		{rootNote, "db3", "C#3"}, {sixteenths, "777", "777 / 16"}, {multiple, "2.5x", "×2.500"},
	} {
		found, err := Find(c.asked, c.Range, c.format)
		require.NoError(t, err, c.asked)
		assert.Equal(t, c.shown, found.Text)
	}
	_, err := Find("2", bothWays.Range, bothWays.format)
	assert.ErrorContains(t, err, "needs a unit")
}

func TestFractionsOfOneSizeAreDifferentValues(t *testing.T) {
	assert.False(t, Same("3/4", "6/8"))
	assert.False(t, Same("1/8", "1/8T"))
	assert.True(t, Same("1 / 8", "1/8"))
}
