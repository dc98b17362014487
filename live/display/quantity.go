package display

import (
	"cmp"
	"math"
	"regexp"
	"strconv"
	"strings"
)

// quantity is a displayed value, understood as far as it can be.
type quantity struct {
	// text has one spelling for all that differ only in case, spaces, minus sign or decimal mark.
	text    string
	numeric bool
	// number is in the dimension's own unit, so that 1.2 kHz and 800 Hz compare.
	number          float64
	unit, dimension string
}

type scale struct {
	dimension string
	factor    float64
}

var scales = map[string]scale{
	"khz": {"hz", 1000},
	"s":   {"ms", 1000}, "sec": {"ms", 1000}, "µs": {"ms", 0.001}, "μs": {"ms", 0.001}, "us": {"ms", 0.001},
	"l": {"pan", -1}, "r": {"pan", 1},
}

var (
	spelling  = strings.NewReplacer(",", ".", "−", "-", "–", "-", "∞", "inf")
	numbered  = regexp.MustCompile(`^([-+]?(?:inf|\d+\.?\d*|\.\d+))(.*)$`)
	thousands = regexp.MustCompile(`^\s*[-+]?[1-9]\d{0,2},\d{3}(\D|$)`)
)

func parse(text string) quantity {
	q := quantity{text: spelling.Replace(strings.ToLower(strings.Join(strings.Fields(text), "")))}
	if q.text == "c" { // the centre of a pan
		q.numeric, q.unit, q.dimension = true, "c", "pan"
	}
	parts := numbered.FindStringSubmatch(q.text)
	if parts == nil {
		return q
	}
	number, err := strconv.ParseFloat(parts[1], 64)
	if err != nil {
		return q
	}
	q.numeric = true
	return q.in(number, parts[2])
}

func (q quantity) in(number float64, unit string) quantity {
	q.number, q.unit, q.dimension = number, unit, unit
	if s, scaled := scales[unit]; scaled {
		q.number, q.dimension = number*s.factor, s.dimension
	}
	return q
}

// compare orders q against other. It reports false if they are not of one kind.
func (q quantity) compare(other quantity) (int, bool) {
	switch {
	case q.text == other.text:
		return 0, true
	case !q.numeric || !other.numeric || q.dimension != other.dimension:
		return 0, false
	case !math.IsInf(other.number, 0) && math.Abs(q.number-other.number) <= 1e-9*math.Abs(other.number):
		return 0, true
	}
	return cmp.Compare(q.number, other.number), true
}

func (q quantity) equals(other quantity) bool {
	order, alike := q.compare(other)
	return alike && order == 0
}

// Same reports whether two texts display one value, as "1.2 kHz" and "1200,0 Hz" do.
func Same(a, b string) bool { return parse(a).equals(parse(b)) }

// Number returns the number in a text.
func Number(text string) (float64, bool) {
	q := parse(text)
	return q.number, q.numeric
}
