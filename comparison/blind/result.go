package blind

import (
	"fmt"
	"math"
	"strings"

	"github.com/reprise-live/reprise/comparison"
	"github.com/reprise-live/reprise/live"
)

// convincing is the customary limit for the chance of a score from guessing.
const convincing = 0.05

// Result returns the score of the test with this id, or nil unless every trial has been answered.
func (t *Test) Result(id string) *comparison.BlindResult {
	if t.Running() || t.Abandoned {
		return nil
	}
	score := t.preferred
	if t.Mode == ABX {
		score = t.identified
	}
	r := score()
	r.ID, r.Mode, r.Letters, r.Trials, r.At = id, string(t.Mode), t.Letters(), len(t.Trials), t.EndedAt
	r.Sounds = map[string]string{}
	for _, source := range t.Sources {
		if source.Sound != "" {
			r.Sounds[source.Letter] = source.Sound
		}
	}
	return r
}

// CanConvince reports whether any score in so many trials would be good evidence.
func (t *Test) CanConvince() bool {
	if trials := len(t.Trials); t.Mode != ABX {
		return chanceOfLead(trials, trials, len(t.Sources)) <= convincing
	}
	return chanceOfGuessing(len(t.Trials), len(t.Trials)) <= convincing
}

func (t *Test) identified() *comparison.BlindResult {
	r, trials := &comparison.BlindResult{}, len(t.Trials)
	for _, trial := range t.Trials {
		if trial.letterOf(trial.Choice) == trial.letterOf(unknownLabel) {
			r.Correct++
		}
	}
	r.Probability = chanceOfGuessing(r.Correct, trials)
	pair := strings.Join(t.Letters(), " and ")
	verdict := fmt.Sprintf("That does not show that you can tell %s apart, nor that they sound the same.", pair)
	if r.Probability <= convincing {
		verdict = fmt.Sprintf("That is good evidence that you can tell %s apart.", pair)
	} else if !t.CanConvince() {
		verdict = "So few trials cannot show a difference, whatever the score."
	}
	r.Summary = fmt.Sprintf("You named X correctly in %d of %s. Guessing does at least as well %s. %s",
		r.Correct, live.Count(trials, "trial"), howOften(r.Probability), verdict)
	return r
}

func (t *Test) preferred() *comparison.BlindResult {
	r, most := &comparison.BlindResult{Votes: map[string]int{}}, 0
	for _, letter := range t.Letters() {
		r.Votes[letter] = 0
	}
	for _, trial := range t.Trials {
		if letter := trial.letterOf(trial.Choice); letter == "" {
			r.NoPreference++
		} else {
			r.Votes[letter]++
			most = max(most, r.Votes[letter])
		}
	}
	// "No preference" favours nobody, so it is left out, as ties are in a sign test.
	votes := len(t.Trials) - r.NoPreference
	r.Probability = chanceOfLead(most, votes, len(t.Sources))
	if votes == 0 {
		r.Summary = fmt.Sprintf("You had no preference in %s.", live.Count(len(t.Trials), "trial"))
		return r
	}
	var leaders []string
	for _, letter := range t.Letters() {
		if r.Votes[letter] == most {
			leaders = append(leaders, letter)
		}
	}
	tally := fmt.Sprintf("%d of %s", most, live.Count(votes, "vote"))
	if r.NoPreference > 0 {
		tally = fmt.Sprintf("%s in %s", live.Count(most, "vote"), live.Count(len(t.Trials), "trial"))
	}
	score := fmt.Sprintf("%s tied, each with %s", strings.Join(leaders, " and "), tally)
	verdict := "There is no single favourite."
	if len(leaders) == 1 {
		r.Preferred, verdict = leaders[0], "That could well be chance."
		score = fmt.Sprintf("%s got %s", r.Preferred, tally)
		if r.Probability <= convincing {
			verdict = fmt.Sprintf("That is good evidence that you prefer %s.", r.Preferred)
		}
	}
	if r.NoPreference > 0 {
		score += fmt.Sprintf(", and you had no preference in %s", live.Count(r.NoPreference, "trial"))
	}
	r.Summary = fmt.Sprintf("%s. Voting at random gives one of %d sounds at least that many %s. %s",
		score, len(t.Sources), howOften(r.Probability), verdict)
	return r
}

func howOften(p float64) string {
	switch {
	case p >= 1:
		return "every time"
	case p > 0.995:
		return "almost every time"
	case p >= 0.1:
		return fmt.Sprintf("about %.0f times in 100", 100*p)
	case p >= 1e-6:
		return fmt.Sprintf("about 1 time in %.0f", math.Round(1/p))
	default:
		return "less than 1 time in a million"
	}
}
