package diff

import (
	"cmp"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/reprise-live/reprise/live"
)

// near reports whether two numbers differ by no more than Live's own rounding does from one save to the next.
func near[T ~float64](a, b T) bool {
	return a == b || math.Abs(float64(a-b)) <= max(1e-6*math.Abs(float64(a)), 1e-7)
}

// sameTime reports whether two times are closer than a frame of audio, however late in the song they are.
func sameTime(a, b live.Beats) bool { return a == b || math.Abs(float64(a-b)) < 1e-5 }

func (v Value) equals(other Value) bool {
	switch a := v.Raw.(type) {
	case float64:
		b, ok := other.Raw.(float64)
		return ok && near(a, b)
	case live.Beats:
		b, ok := other.Raw.(live.Beats)
		return ok && sameTime(a, b)
	}
	return v.Raw == other.Raw
}

func number[T ~float64](v T) string {
	return strconv.FormatFloat(math.Round(float64(v)*1e4)/1e4+0, 'f', -1, 64)
}

func flag(on bool) Value {
	if on {
		return Value{on, "on"}
	}
	return Value{on, "off"}
}

func text(s string) Value                 { return Value{s, s} }
func whole(n int) Value                   { return Value{n, strconv.Itoa(n)} }
func counted(n int, noun string) Value    { return Value{n, live.Count(n, noun)} }
func amount(v float64, unit string) Value { return Value{v, strings.TrimSpace(number(v) + " " + unit)} }
func beats(b live.Beats) Value            { return Value{b, number(b) + " beats"} }
func position(l live.Level) Value         { return Value{l.Value, cmp.Or(l.Display, number(l.Value))} }

func metre(numerator, denominator int) Value {
	return Value{[2]int{numerator, denominator}, fmt.Sprintf("%d/%d", numerator, denominator)}
}

// choice names a value of one of Live's enumerations.
func choice(n int, names ...string) Value {
	if n >= 0 && n < len(names) {
		return Value{n, names[n]}
	}
	return whole(n)
}

// sameGain compares the levels that a file and Live display. A file holds a gain where Live shows a control's
// position, and the law between the two is known only for a track's fader. known is false if either text is no level.
func sameGain(was, now string) (same, known bool) {
	const displayStep = 0.1
	a, readA := live.ShownDecibels(was)
	b, readB := live.ShownDecibels(now)
	return math.Abs(float64(max(a, live.QuietestVolume)-max(b, live.QuietestVolume))) <= displayStep, readA && readB
}
