// Package display finds the raw value at which Live displays a text such as "800 Hz".
//
// It knows no device's curve. It asks Live to format a bounded number of values,
// and returns only a value whose text it has seen. A scale may rise or fall, and
// change its unit on the way. A value that shows on less than a 256th of the
// range is found only if it lies in order between its neighbours.
package display

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/reprise-live/reprise/live"
	"github.com/reprise-live/reprise/live/fault"
)

const (
	// surveySteps is how finely the whole range is read first. Each later round cuts a gap in gapSteps.
	surveySteps = 256
	gapSteps    = 16
	rounds      = 4
)

// Format returns Live's text for each raw value.
type Format func(values []float64) ([]string, error)

// Range is the raw values that a parameter takes.
type Range struct {
	Min, Max float64
	// Whole is true if only whole numbers are values.
	Whole bool
}

// Found is a raw value with Live's text for it.
type Found struct {
	Value float64
	Text  string
	// Nearest is true if Live never displays what was asked, and this is the closest that it does.
	Nearest bool
}

type sample struct {
	value float64
	shown string
	quantity
}

// search holds what has been read of one parameter, in order of raw value.
type search struct {
	Range
	format  Format
	samples []sample
}

// Find returns the value that displays as text.
func Find(text string, over Range, format Format) (Found, error) {
	s := &search{Range: over, format: format}
	if err := s.read(s.survey()); err != nil {
		return Found{}, err
	}
	if thousands.MatchString(text) && !s.writesCommaAs(text) {
		return Found{}, fault.New(fault.InvalidArgument, "the comma in %s could mark decimals or thousands; write it with a point, or with neither", live.Quote(text))
	}
	want, err := s.withUnit(parse(text), text)
	if err != nil {
		return Found{}, err
	}
	if err := s.closeIn(want); err != nil {
		return Found{}, err
	}
	first, _ := s.run(want)
	nearest := first < 0
	if nearest {
		at := s.crossing(want)
		if at < 0 || over.Whole {
			return Found{}, fault.New(fault.InvalidArgument, "it never shows %s; it runs from %s to %s", live.Quote(text), live.Quote(s.samples[0].shown), live.Quote(s.samples[len(s.samples)-1].shown))
		}
		want = s.samples[at+closest(s.samples[at:at+2], want)].quantity
		if err := s.closeIn(want); err != nil {
			return Found{}, err
		}
	}
	found, err := s.choose(want)
	return Found{found.value, found.shown, nearest}, err
}

func (s *search) survey() []float64 {
	values := append(between(s.Min, s.Max, surveySteps), s.Min, s.Max)
	if s.Max-s.Min <= surveySteps {
		for whole := math.Ceil(s.Min); whole <= s.Max && len(values) <= 2*surveySteps+1; whole++ {
			values = append(values, whole)
		}
	}
	return values
}

func between(low, high float64, steps int) []float64 {
	values := make([]float64, steps-1)
	for i := range values {
		values[i] = low + (high-low)*float64(i+1)/float64(steps)
	}
	return values
}

// read formats those of the values that are new, as Live would store them.
func (s *search) read(values []float64) error {
	for i, value := range values {
		if s.Whole {
			value = math.Round(value)
		}
		values[i] = min(max(float64(float32(value)), s.Min), s.Max)
	}
	slices.Sort(values)
	values = slices.DeleteFunc(slices.Compact(values), func(value float64) bool { return s.at(value) >= 0 })
	if len(values) == 0 {
		return nil
	}
	texts, err := s.format(values)
	if err != nil {
		return err
	}
	for i, text := range texts {
		s.samples = append(s.samples, sample{values[i], text, parse(text)})
	}
	slices.SortFunc(s.samples, func(a, b sample) int { return cmp.Compare(a.value, b.value) })
	return nil
}

func (s *search) at(value float64) int {
	return slices.IndexFunc(s.samples, func(each sample) bool { return each.value == value })
}

// writesCommaAs reports whether the parameter itself shows three digits after a comma, in the unit of text.
func (s *search) writesCommaAs(text string) bool {
	form := parse(text).form
	return slices.ContainsFunc(s.samples, func(each sample) bool { return each.form == form && thousands.MatchString(each.shown) })
}

// withUnit gives a bare number the parameter's unit, if it has just one.
func (s *search) withUnit(want quantity, text string) (quantity, error) {
	if want.form != placeholder {
		return want, nil
	}
	var forms []string
	for _, each := range s.samples {
		if each.form != "" && !slices.Contains(forms, each.form) {
			forms = append(forms, each.form)
		}
	}
	switch {
	case len(forms) == 0 || slices.Contains(forms, placeholder):
		return want, nil
	case len(forms) == 1:
		return parse(strings.Replace(forms[0], placeholder, want.text, 1)), nil
	}
	return want, fault.New(fault.InvalidArgument, "%s needs a unit, as this runs from %s to %s", live.Quote(text), live.Quote(s.samples[0].shown), live.Quote(s.samples[len(s.samples)-1].shown))
}

// closeIn reads ever more finely at both edges of where want shows, or else where it would.
func (s *search) closeIn(want quantity) error {
	for range rounds {
		var gaps []int
		if first, last := s.run(want); first >= 0 {
			gaps = []int{first - 1, last}
		} else if at := s.crossing(want); at >= 0 {
			gaps = []int{at}
		} else if at := closest(s.samples, want); at >= 0 {
			gaps = []int{at - 1, at} // the numbers may go on beside a word such as "Off"
		}
		var values []float64
		for _, gap := range gaps {
			if gap >= 0 && gap+1 < len(s.samples) {
				values = append(values, between(s.samples[gap].value, s.samples[gap+1].value, gapSteps)...)
			}
		}
		if err := s.read(values); err != nil {
			return err
		}
	}
	return nil
}

// run returns the first stretch of samples that show want, or -1.
func (s *search) run(want quantity) (first, last int) {
	first = slices.IndexFunc(s.samples, func(each sample) bool { return each.equals(want) })
	last = first
	for first >= 0 && last+1 < len(s.samples) && s.samples[last+1].equals(want) {
		last++
	}
	return first, last
}

// crossing returns the first sample after which the scale passes want, in either direction, or -1.
func (s *search) crossing(want quantity) int {
	for i := range len(s.samples) - 1 {
		before, _ := s.samples[i].compare(want)
		after, _ := s.samples[i+1].compare(want)
		if before*after < 0 {
			return i
		}
	}
	return -1
}

func closest(among []sample, want quantity) int {
	best, least := -1, math.Inf(1)
	for i, each := range among {
		if _, alike := each.compare(want); alike {
			if distance := math.Abs(each.number - want.number); best < 0 || distance < least {
				best, least = i, distance
			}
		}
	}
	return best
}

// choose picks, among the values that show want, the one that a person means: 50 % is 0.5 and not 0.4951.
func (s *search) choose(want quantity) (sample, error) {
	first, last := s.run(want)
	low, high := s.samples[first], s.samples[last]
	switch {
	case first == 0:
		return low, nil
	case last == len(s.samples)-1:
		return high, nil
	}
	value := float64(float32(roundest(low.value, high.value)))
	if err := s.read([]float64{value}); err != nil {
		return sample{}, err
	}
	if at := s.at(value); at >= 0 && s.samples[at].equals(want) {
		return s.samples[at], nil
	}
	return low, nil
}

// roundest returns a whole number between low and high, or else the shortest decimal near their middle.
func roundest(low, high float64) float64 {
	middle := (low + high) / 2
	for _, whole := range []float64{math.Round(middle), math.Ceil(low)} {
		if low <= whole && whole <= high {
			return whole
		}
	}
	for scale := 10.0; scale < 1e8; scale *= 10 {
		if short := math.Round(middle*scale) / scale; math.Abs(short-middle) <= (high-low)/10 {
			return short
		}
	}
	return middle
}
