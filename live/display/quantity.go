package display

import (
	"cmp"
	"math"
	"regexp"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"
)

// quantity is a displayed value, understood as far as it can be.
type quantity struct {
	// text has one spelling for all that differ only in case, spaces, minus sign or decimal mark.
	text    string
	numeric bool
	// number is in the dimension's own unit, so that 1.2 kHz and 800 Hz compare.
	number    float64
	dimension string
	// grain is what the last digit of a plain number counts, in that unit.
	grain float64
	// numerator tells apart fractions of one size, as 3/4 and 6/8 are different metres.
	numerator float64
	// form is the text with a placeholder where its number is. It is empty if a bare number could not stand for it.
	form string
}

const placeholder = "\x00"

type scale struct {
	dimension string
	factor    float64
}

var scales = map[string]scale{
	"khz": {"hz", 1000}, "k": {"", 1000}, "bars": {"bar", 1}, "beats": {"beat", 1}, "voices": {"voice", 1},
	"s": {"ms", 1000}, "sec": {"ms", 1000}, "μs": {"ms", 0.001}, "us": {"ms", 0.001}, "min": {"ms", 60_000},
	"l": {"pan", -1}, "r": {"pan", 1},
}

const decimal = `[-+]?(?:\d+\.?\d*|\.\d+)`

var (
	spelling  = strings.NewReplacer(",", ".", "−", "-", "–", "-", "∞", "inf", "×", "x", "⁄", "/", "♯", "#", "♭", "b")
	thousands = regexp.MustCompile(`^\s*[-+]?[1-9]\d{0,2},\d{3}(\D|$)`)

	ratio    = regexp.MustCompile(`^(inf|` + decimal + `):(inf|` + decimal + `)$`)
	fraction = regexp.MustCompile(`^(` + decimal + `)/(` + decimal + `)(\D*)$`)
	pitch    = regexp.MustCompile(`^([a-g])([#b]?)(-?\d)$`)
	// A number may have its unit or label on either side: "50 %", "x2", "L 25".
	numbered = regexp.MustCompile(`^(?:()([-+]?inf)|(\D*?)(` + decimal + `))(.*)$`)
)

func parse(shown string) quantity {
	text := spelling.Replace(strings.ToLower(strings.Join(strings.Fields(norm.NFKC.String(shown)), "")))
	q := quantity{text: text, numeric: true}
	if text == "c" { // the centre of a pan
		q.dimension = "pan"
	} else if parts := ratio.FindStringSubmatch(text); parts != nil {
		q.readRatio(number(parts[1]), number(parts[2]))
	} else if parts := fraction.FindStringSubmatch(text); parts != nil {
		q.numerator, q.dimension, q.form = number(parts[1]), "/"+parts[3], placeholder+"/"+parts[2]+parts[3]
		q.number = q.numerator / number(parts[2])
	} else if parts := pitch.FindStringSubmatch(text); parts != nil {
		semitone := strings.Index("c d ef g a b", parts[1]) + strings.Count(parts[2], "#") - strings.Count(parts[2], "b")
		q.number, q.dimension = 12*number(parts[3])+float64(semitone), "pitch"
	} else if parts := numbered.FindStringSubmatch(text); parts != nil {
		before, after := parts[3], parts[5]
		q.number, q.dimension, q.form = number(parts[2]+parts[4]), before+after, before+placeholder+after
		_, decimals, _ := strings.Cut(parts[4], ".")
		q.grain = math.Pow10(-len(decimals))
		if s, scaled := scales[q.dimension]; scaled {
			q.number, q.grain, q.dimension = q.number*s.factor, q.grain*math.Abs(s.factor), s.dimension
		}
	} else {
		q.numeric = false
	}
	q.numeric = q.numeric && !math.IsNaN(q.number)
	return q
}

// readRatio puts compression, "4 : 1", and expansion, "1 : 2", on one scale.
func (q *quantity) readRatio(left, right float64) {
	q.number, q.dimension = left/right, "ratio"
	switch {
	case left == right:
	case right == 1:
		q.form = placeholder + ":1"
	case left == 1:
		q.form = "1:" + placeholder
	}
}

// number reads digits that a pattern has matched. Too many of them read as infinity.
func number(digits string) float64 {
	value, _ := strconv.ParseFloat(digits, 64)
	return value
}

// compare orders q against other. It reports false if they are not of one kind.
func (q quantity) compare(other quantity) (int, bool) {
	switch {
	case q.text == other.text:
		return 0, true
	case !q.numeric || !other.numeric || q.dimension != other.dimension:
		return 0, false
	case !math.IsInf(other.number, 0) && math.Abs(q.number-other.number) <= 1e-9*math.Abs(other.number):
		return cmp.Compare(q.numerator, other.numerator), true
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

// Units that [Rounds] gives. A frequency is in Hertz and a time in Milliseconds, whichever multiple the text has.
const (
	Decibels     = "db"
	Hertz        = "hz"
	Milliseconds = "ms"
)

// Rounds returns a text's unit, and whether a number in that unit rounds to the one in the text, as 10023.7 does to "10,0 kHz".
func Rounds(number float64, text string) (unit string, rounds bool) {
	q := parse(text)
	return q.dimension, q.grain > 0 && math.Abs(number-q.number) <= q.grain/2
}
