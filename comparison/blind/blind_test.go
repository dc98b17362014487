package blind

import (
	"encoding/binary"
	"math"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/reprise-live/reprise/comparison"
	"github.com/reprise-live/reprise/live/fault"
)

var three = []Source{{Letter: "A", File: "a.wav"}, {Letter: "B", File: "b.wav", Gain: -6.0206}, {Letter: "C", File: "c.wav"}}

func started(t *testing.T, terms Terms) *Test {
	t.Helper()
	test, err := New("comparison_1", three, 100, terms)
	require.NoError(t, err)
	return test
}

// prefer votes for each letter in turn, or for nobody where it is a dash.
func prefer(t *testing.T, letters string) *comparison.BlindResult {
	t.Helper()
	test := started(t, Terms{Trials: len(letters)})
	for i, letter := range letters {
		require.Nil(t, test.Result("id"))
		choice := noPreference
		for _, sample := range test.Trials[i].Samples {
			if sample.Letter == string(letter) {
				choice = sample.Label
			}
		}
		require.NoError(t, test.Vote(i+1, choice, time.Now()))
	}
	return test.Result("id")
}

func TestTheChanceOfALeadEqualsACountOfEveryBallot(t *testing.T) {
	for sides := 2; sides <= 4; sides++ {
		for votes := range 8 {
			ballots, withLead := int(math.Pow(float64(sides), float64(votes))), make([]int, votes+1)
			for ballot := range ballots {
				counts := make([]int, sides)
				for range votes {
					counts[ballot%sides]++
					ballot /= sides
				}
				for most := range slices.Max(counts) + 1 {
					withLead[most]++
				}
			}
			for most, count := range withLead {
				assert.InDelta(t, float64(count)/float64(ballots), chanceOfLead(most, votes, sides), 1e-15, "%d of %d among %d", most, votes, sides)
			}
		}
	}
}

func TestGuessingIsAOneSidedBinomial(t *testing.T) {
	assert.InDelta(t, 11.0/1024, chanceOfGuessing(9, 10), 0)
	assert.InDelta(t, 2517.0/65536, chanceOfGuessing(12, 16), 0)
	assert.InDelta(t, 1, chanceOfGuessing(0, 100), 0)
	assert.InDelta(t, 2*chanceOfGuessing(70, 100), chanceOfLead(70, 100, 2), 1e-18)
}

func TestAResultIsToldInPlainWords(t *testing.T) {
	decided := prefer(t, "BBBBB-")
	assert.Equal(t, "B", decided.Preferred)
	assert.Equal(t, map[string]int{"A": 0, "B": 5, "C": 0}, decided.Votes)
	assert.Equal(t, "B got 5 votes in 6 trials, and you had no preference in 1 trial. Voting at random gives one of 3 sounds at least that many "+
		"about 1 time in 81. That is good evidence that you prefer B.", decided.Summary)
	assert.Contains(t, prefer(t, "AAB").Summary, "could well be chance")
	tied := prefer(t, "ACAC")
	assert.Empty(t, tied.Preferred)
	assert.Contains(t, tied.Summary, "A and C tied")
	assert.InDelta(t, 1, prefer(t, "--").Probability, 0)
}

func TestEachTrialTakesOneVoteInOrder(t *testing.T) {
	test := started(t, Terms{Mode: ABX, Letters: []string{"c", "a"}, Trials: 2})
	assert.Equal(t, []string{"A", "C"}, test.Letters())
	for _, wrong := range []struct {
		trial  int
		choice string
	}{{2, "1"}, {3, "1"}, {1, "X"}, {1, "none"}, {1, "A"}, {1, ""}} {
		assert.True(t, fault.Is(test.Vote(wrong.trial, wrong.choice, time.Now()), fault.InvalidArgument), wrong)
	}
	require.NoError(t, test.Vote(1, "2", time.Now()))
	require.NoError(t, test.Vote(1, "2", time.Now()))
	assert.True(t, fault.Is(test.Vote(1, "1", time.Now()), fault.NotEligible))
	_, number := test.Current()
	assert.Equal(t, 2, number)
	test.Abandon(time.Now())
	assert.True(t, fault.Is(test.Vote(2, "1", time.Now()), fault.NotEligible))
	assert.Nil(t, test.Result("id"))
}

func TestImpossibleTermsAreRefused(t *testing.T) {
	for _, terms := range []Terms{{Mode: ABX}, {Mode: "other"}, {Letters: []string{"A"}}, {Letters: []string{"A", "a"}}, {Letters: []string{"A", "Z"}}, {Trials: 101}} {
		_, err := New("comparison_1", three, 100, terms)
		assert.True(t, fault.Is(err, fault.InvalidArgument), terms)
	}
}

func TestEveryOrderAndEitherXComeUp(t *testing.T) {
	// One of four is missing from 100 fair draws once in 10^12 runs.
	orders := map[string]bool{}
	for _, trial := range started(t, Terms{Mode: ABX, Letters: []string{"A", "B"}, Trials: 100}).Trials {
		orders[trial.letterOf("1")+trial.letterOf("2")+trial.letterOf(unknownLabel)] = true
	}
	assert.Equal(t, map[string]bool{"ABA": true, "ABB": true, "BAA": true, "BAB": true}, orders)
}

// steady writes a 16-bit WAV that holds one value.
func steady(t *testing.T, path string, channels, frames int, value uint16) {
	t.Helper()
	size := uint32(2 * channels * frames)
	var wav []byte
	for _, field := range []any{
		[]byte("RIFF"), 36 + size, []byte("WAVEfmt "), uint32(16), uint16(1), uint16(channels), uint32(44100), uint32(88200 * channels),
		uint16(2 * channels), uint16(16), []byte("data"), size, slices.Repeat([]uint16{value}, channels*frames),
	} {
		wav, _ = binary.Append(wav, binary.LittleEndian, field)
	}
	require.NoError(t, os.WriteFile(path, wav, 0o600))
}

func TestSamplesDifferOnlyInTheirSound(t *testing.T) {
	home, test := t.TempDir(), started(t, Terms{})
	steady(t, filepath.Join(home, "a.wav"), 2, 100, 8192)
	steady(t, filepath.Join(home, "b.wav"), 1, 150, 16384)
	steady(t, filepath.Join(home, "c.wav"), 2, 100, 8192)
	headers, bodies := map[string]bool{}, map[string]bool{}
	for _, sample := range test.Trials[0].Samples {
		wav, err := test.Render(t.Context(), home, sample.Key)
		require.NoError(t, err)
		again, _ := test.Render(t.Context(), home, sample.Key)
		assert.Equal(t, wav, again, "ranges of one sample must fit together")
		headers[string(wav[:len(wav)-800])], bodies[string(wav)] = true, true
		assert.InDelta(t, 0.25, math.Float32frombits(binary.LittleEndian.Uint32(wav[len(wav)-4:])), 1e-5)
	}
	assert.Len(t, headers, 1)
	assert.Len(t, bodies, 3)

	_, err := test.Render(t.Context(), home, test.Trials[1].Samples[0].Key)
	assert.True(t, fault.Is(err, fault.NotFound), "a later trial cannot be heard early")
	require.NoError(t, os.Remove(filepath.Join(home, "b.wav")))
	for _, sample := range test.Trials[0].Samples {
		_, err := test.Render(t.Context(), home, sample.Key)
		assert.Equal(t, errUnreadable, err, "a lost take fails every sample alike")
	}
}
