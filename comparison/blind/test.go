// Package blind holds the rules of a blind test on a comparison's takes.
//
// The number of trials and every shuffle are fixed when a test starts, from the
// system's random source, and are stored with it: a restart asks the same trial
// again. Until the last vote nothing that leaves the daemon depends on which
// side a sample is, other than its sound. Someone who measures that sound, or
// reads the home folder, can still find out; the test is for honest ears.
package blind

import (
	"crypto/rand"
	mathrand "math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/reprise-live/reprise/capture/audio"
	"github.com/reprise-live/reprise/live"
	"github.com/reprise-live/reprise/live/fault"
)

// Mode is the question that a test asks.
type Mode string

// The modes: which of these do you like best, and which of these two is X.
const (
	Preference Mode = "preference"
	ABX        Mode = "abx"
)

const (
	noPreference = "none"
	unknownLabel = "X"

	defaultTrials = 10
	maxTrials     = 100
)

// Source is one side's take, with the gain that makes it as loud as the others.
type Source struct {
	Letter string `json:"letter"`
	Sound  string `json:"sound,omitempty"`
	// File is relative to the home.
	File string         `json:"file"`
	Gain audio.Decibels `json:"gainDb"`
}

// Terms are what a test is asked to be. Each zero value means the default.
type Terms struct {
	Mode    Mode
	Letters []string
	Trials  int
}

// Test is a blind test with its secrets. Its JSON is part of the stored format.
type Test struct {
	ComparisonID string   `json:"comparisonId"`
	Mode         Mode     `json:"mode"`
	Sources      []Source `json:"sources"`
	// Frames is the length of every sample.
	Frames    int64     `json:"frames"`
	Trials    []Trial   `json:"trials"`
	Abandoned bool      `json:"abandoned,omitempty"`
	EndedAt   time.Time `json:"endedAt,omitzero"`
}

// Trial is one question. Choice is empty until it is answered.
type Trial struct {
	Samples []Sample `json:"samples"`
	Choice  string   `json:"choice,omitempty"`
}

// Sample is a take in disguise. Label and Key are public; Letter and Seed are not.
type Sample struct {
	Label  string `json:"label"`
	Key    string `json:"key"`
	Letter string `json:"letter"`
	Seed   string `json:"seed"`
}

// New shuffles a test on takes that are all the given number of frames long.
func New(comparisonID string, takes []Source, frames int64, terms Terms) (*Test, error) {
	t := &Test{ComparisonID: comparisonID, Mode: terms.Mode, Frames: frames}
	if t.Mode == "" {
		t.Mode = Preference
	}
	if terms.Trials == 0 {
		terms.Trials = defaultTrials
	}
	var err error
	switch t.Sources, err = choose(takes, terms.Letters); {
	case err != nil:
		return nil, err
	case t.Mode != Preference && t.Mode != ABX:
		return nil, invalid("mode", "give preference or abx")
	case terms.Trials < 1 || terms.Trials > maxTrials:
		return nil, invalid("trials", "give 1 to %d", maxTrials)
	case len(t.Sources) < 2:
		return nil, invalid("letters", "a blind test needs at least two sides")
	case t.Mode == ABX && len(t.Sources) != 2:
		return nil, invalid("letters", "abx is for two finalists; name two of %s", strings.Join(letters(takes), ", "))
	}
	var seed [32]byte
	_, _ = rand.Read(seed[:])                         // it never fails
	chance := mathrand.New(mathrand.NewChaCha8(seed)) //nolint:gosec // ChaCha8 is cryptographically strong
	for range terms.Trials {
		t.Trials = append(t.Trials, t.shuffle(chance))
	}
	return t, nil
}

func choose(takes []Source, wanted []string) ([]Source, error) {
	if len(wanted) == 0 {
		return takes, nil
	}
	var chosen []Source
	for _, letter := range wanted {
		named := func(s Source) bool { return strings.EqualFold(s.Letter, strings.TrimSpace(letter)) }
		at := slices.IndexFunc(takes, named)
		if at < 0 {
			return nil, invalid("letters", "%s is not one of the sides: %s", live.Quote(letter), strings.Join(letters(takes), ", "))
		} else if slices.ContainsFunc(chosen, named) {
			return nil, invalid("letters", "%s is named twice", takes[at].Letter)
		}
		chosen = append(chosen, takes[at])
	}
	// In the comparison's order, so that the same sides make the same terms.
	return slices.DeleteFunc(slices.Clone(takes), func(s Source) bool { return !slices.Contains(chosen, s) }), nil
}

// shuffle draws each trial afresh. Balancing the orders over a test would make its last trials guessable.
func (t *Test) shuffle(chance *mathrand.Rand) Trial {
	var trial Trial
	add := func(label string, source int) {
		trial.Samples = append(trial.Samples, Sample{label, strings.ToLower(rand.Text()), t.Sources[source].Letter, rand.Text()})
	}
	for place, source := range chance.Perm(len(t.Sources)) {
		add(strconv.Itoa(place+1), source)
	}
	if t.Mode == ABX {
		add(unknownLabel, chance.IntN(len(t.Sources)))
	}
	return trial
}

// Letters returns the sides that are tested.
func (t *Test) Letters() []string { return letters(t.Sources) }

func letters(sources []Source) []string {
	found := make([]string, len(sources))
	for i, source := range sources {
		found[i] = source.Letter
	}
	return found
}

// Current returns the trial to answer next and its number from 1, or nil once the test is over.
func (t *Test) Current() (*Trial, int) {
	at := slices.IndexFunc(t.Trials, func(trial Trial) bool { return trial.Choice == "" })
	if at < 0 || t.Abandoned {
		return nil, 0
	}
	return &t.Trials[at], at + 1
}

// Running reports whether there is a trial to answer.
func (t *Test) Running() bool {
	trial, _ := t.Current()
	return trial != nil
}

// Vote answers the trial with this number. The same vote again changes nothing.
func (t *Test) Vote(number int, choice string, now time.Time) error {
	if number < 1 || number > len(t.Trials) {
		return invalid("trial", "this test has trials 1 to %d", len(t.Trials))
	}
	trial, choice := &t.Trials[number-1], strings.ToLower(strings.TrimSpace(choice))
	if allowed := t.choices(); !slices.Contains(allowed, choice) {
		return invalid("choice", "give one of %s", strings.Join(allowed, ", "))
	}
	switch _, current := t.Current(); {
	case trial.Choice == choice:
		return nil
	case trial.Choice != "":
		return fault.New(fault.NotEligible, "trial %d has been answered, and the first answer stands", number).WithNext("get_blind_test")
	case t.Abandoned:
		return fault.New(fault.NotEligible, "this test was abandoned").WithNext("start_blind_test")
	case number != current:
		return invalid("trial", "trial %d comes first", current).WithNext("get_blind_test")
	}
	if trial.Choice = choice; !t.Running() {
		t.EndedAt = now
	}
	return nil
}

func (t *Test) choices() []string {
	var allowed []string
	for place := range t.Sources {
		allowed = append(allowed, strconv.Itoa(place+1))
	}
	if t.Mode == Preference {
		allowed = append(allowed, noPreference)
	}
	return allowed
}

// Abandon ends a running test with no result. A test that is over stays as it is.
func (t *Test) Abandon(now time.Time) {
	if t.Running() {
		t.Abandoned, t.EndedAt = true, now
	}
}

func (t *Trial) letterOf(label string) string {
	for _, sample := range t.Samples {
		if sample.Label == label {
			return sample.Letter
		}
	}
	return ""
}

func invalid(field, format string, args ...any) *fault.Error {
	return fault.New(fault.InvalidArgument, format, args...).WithField(field)
}
