package diff

import (
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/reprise-live/reprise/live"
)

// term is how a setting is told to a producer.
type term struct {
	name      string
	show      func(float64) string
	inaudible bool
}

func oneOf(names ...string) func(float64) string {
	return func(v float64) string { return choice(int(v), names...).Text }
}

func percent(v float64) string { return number(v*100) + "%" }

func ifSet(v float64) string {
	if v < 0 {
		return "not set"
	}
	return number(v)
}

var settingTerms = map[live.Setting]term{
	live.Colour:             {"colour", ifSet, true},
	live.Swing:              {"swing", percent, false},
	live.GrooveAmount:       {"groove amount", percent, false},
	live.SceneTempo:         {"tempo", ifSet, false},
	live.SceneNumerator:     {"beats in a bar", ifSet, false},
	live.SceneDenominator:   {"note value of a beat", ifSet, false},
	live.Crossfader:         {"crossfader", number[float64], false},
	live.CrossfaderSide:     {"crossfader side", oneOf("A", "none", "B"), false},
	live.PanMode:            {"pan mode", oneOf("stereo", "split stereo"), false},
	live.LeftPan:            {"left pan", number[float64], false},
	live.RightPan:           {"right pan", number[float64], false},
	live.LaunchMode:         {"launch mode", oneOf("Trigger", "Gate", "Toggle", "Repeat"), true},
	live.LaunchQuantization: {"launch quantization", oneOf(append([]string{"global"}, quantizations...)...), true},
	live.Legato:             {"legato", oneOf("off", "on"), true},
	live.VelocityAmount:     {"launch velocity amount", percent, false},
	live.HasGroove:          {"groove", oneOf("off", "on"), false},
}

func termOf(setting live.Setting) term {
	if known, ok := settingTerms[setting]; ok {
		return known
	}
	return term{name: strings.ReplaceAll(string(setting), "_", " "), show: number[float64]}
}

// settings compares those that both readings have.
func (s scope) settings(was, now live.Settings) {
	if maps.Equal(was, now) {
		return
	}
	for _, setting := range slices.Sorted(maps.Keys(was)) {
		before := was[setting]
		after, seen := now[setting]
		// A file says -1 for no colour, and what Live shows for that is not known.
		uncoloured := s.mixed() && setting == live.Colour && min(before, after) < 0
		if seen && !near(before, after) && !uncoloured {
			show := termOf(setting).show
			s.add(Change{Field: Setting, Name: string(setting), Old: Value{before, show(before)}, New: Value{after, show(after)}})
		}
	}
}

// stored compares whatever else two files hold. Another version of Live adds and drops elements by itself.
func (s scope) stored(was, now live.Stored) {
	if !s.files() || maps.Equal(was, now) {
		return
	}
	paths := slices.AppendSeq(slices.Collect(maps.Keys(was)), maps.Keys(now))
	slices.Sort(paths)
	for _, path := range slices.Compact(paths) {
		before, had := was[path]
		after, has := now[path]
		change := Change{Field: Stored, Name: path, Old: storedValue(before), New: storedValue(after)}
		if change.Old.equals(change.New) || s.upgraded() && had != has {
			continue
		}
		if s.upgraded() {
			change.Kind = Uncertain
		}
		if s.upgraded() && change.Old.Text == "" && change.New.Text == "" {
			s.respelled()
		} else {
			s.add(change)
		}
	}
}

// respelled reports once for a track that parts of it differ which another version of Live may only spell anew.
func (s scope) respelled() {
	s.was, s.now = Place{Track: s.was.Track}, Place{Track: s.now.Track}
	if key := (Unseen{Field: Stored, Place: s.now}); !s.listed[key] {
		s.listed[key] = true
		s.add(Change{Kind: Uncertain, Field: Stored})
	}
}

func storedValue(stored string) Value {
	if v, err := strconv.ParseFloat(stored, 64); err == nil && !math.IsNaN(v) {
		return amount(v, "")
	}
	switch {
	case stored == "true" || stored == "false":
		return flag(stored == "true")
	case strings.HasPrefix(stored, live.StoredWhole):
		return Value{Raw: stored}
	}
	return text(stored)
}
