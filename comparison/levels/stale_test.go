package levels

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/reprise-live/reprise/capture/audio"
	"github.com/reprise-live/reprise/comparison"
	"github.com/reprise-live/reprise/comparison/internal/fixture"
	"github.com/reprise-live/reprise/comparison/internal/fixture/compared"
	"github.com/reprise-live/reprise/live"
	"github.com/reprise-live/reprise/live/diff"
)

// matched is a comparison of three sides, at -10, -14 and -30 LUFS, whose levels have been matched.
type matched struct {
	*compared.Work
	baseline *live.Set
}

func newMatched(t *testing.T) matched {
	t.Helper()
	w := compared.Of("Warm", "Whisper")
	m := matched{w, w.Set.Clone()}
	var recording comparison.Recording
	for i, side := range w.Body.Sides {
		recording.Takes = append(recording.Takes, comparison.Take{
			Letter: side.Letter, Sound: side.SoundName(), SoundKey: side.SoundKey(), Track: side.Ref.ID,
			Fader: comparison.Cut{From: fixture.Unity, To: fixture.Unity}, Kept: &comparison.KeptTake{Loudness: []audio.LUFS{-10, -14, -30}[i]},
		})
	}
	change, err := trimsBy(w.View(), recording)
	require.NoError(t, err)
	w.Body.Levels.Match = change.Match
	for i, move := range change.Faders {
		w.Body.Sides[i].Trim = move.Trim
		m.mixer(i).Volume.Value = move.To
	}
	return m
}

// mixer returns that of a side, to be edited without touching the baseline.
func (m matched) mixer(at int) *live.Mixer {
	track := m.Track(at)
	track.Content = new(*track.Content)
	return &track.Content.Mixer
}

// look reviews the match against the Set as it is now.
func (m matched) look() State {
	v := m.View()
	review(v, &v.Body.Levels.Match.Recording, diff.Readings{
		Was: diff.Reading{Set: m.baseline, Contents: fixture.Contents{}}, Now: diff.Reading{Set: m.Set, Contents: fixture.Contents{}},
	})
	state, _ := stateOf(v)
	return state
}

func TestOnlyWhatChangesASidesLevelMakesItStale(t *testing.T) {
	for want, edit := range map[comparison.Outdated]func(matched){
		"":                        func(m matched) { m.Track(0).Mute, m.Track(0).Solo, m.Track(0).Name = true, true, "Low" },
		comparison.SoundChanged:   func(m matched) { fixture.Turn(m.Track(0), 1, 0.9) },
		comparison.ClipChanged:    func(m matched) { fixture.AddClip(m.Track(0), "Fill", "more", new(1), 0) },
		comparison.FaderMoved:     func(m matched) { m.mixer(0).Volume.Value = fixture.Unity },
		comparison.FaderAutomated: func(m matched) { m.mixer(0).Volume.Automated = true },
		comparison.MixerChanged:   func(m matched) { m.mixer(0).Pan.Value = 0.5 },
		comparison.GroupChanged: func(m matched) {
			m.Set.Tracks = append(m.Set.Tracks, live.Track{ID: "group", Kind: live.GroupTrack, Content: &live.Content{}})
			m.Track(0).GroupID = "group"
		},
	} {
		m := newMatched(t)
		edit(m)
		assert.Equal(t, want != "", m.look() == Stale, want)
		assert.Equal(t, want, m.Body.Levels.Match.Takes[0].Outdated)
	}
}

func TestOnlyALookAtTheSideMakesAStaleMatchGood(t *testing.T) {
	m := newMatched(t)
	whole := m.Track(1).Content
	fixture.Turn(m.Track(1), 0, 0.9)
	require.Equal(t, Stale, m.look())

	m.Track(1).Content = nil
	assert.Equal(t, Stale, m.look(), "an outline shows nothing")
	for _, open := range []bool{false, true} {
		m.Open = open
		state, _ := stateOf(comparison.Bind(m.Handle, fixture.Set(fixture.Later, "/other", "other")))
		assert.Equal(t, Stale, state)
	}
	m.Track(1).Content = whole
	assert.Equal(t, Matched, m.look())
}

func TestASideThatIsNewOrGivenAnotherSoundIsStaleWithNoLook(t *testing.T) {
	m := newMatched(t)
	match := m.Body.Levels.Match
	match.Takes[1].SoundKey = "another"
	match.Takes = match.Takes[:2]
	assert.Len(t, m.View().StaleLevels(), 2)
	m.Body.Sides[1].Rejected, m.Body.Sides[2].Discarded = true, true
	assert.Empty(t, m.View().StaleLevels())
}

func TestARejectedSoundDoesNotRuleTheLevels(t *testing.T) {
	m := newMatched(t)
	m.Body.Sides[2].Rejected = true
	change, err := trimsBy(m.View(), m.Body.Levels.Match.Recording)
	require.NoError(t, err)
	require.Len(t, change.Faders, 2)
	assert.InDelta(t, -4, float64(live.VolumeDB(change.Faders[0].To)), 0.01)
	assert.InDelta(t, fixture.Unity, change.Faders[1].To, 0)
}

func TestAFinishTakesTheTrimOffTheOriginalAndOffAllUnlessACandidateWins(t *testing.T) {
	for winner, want := range map[comparison.Letter][]comparison.Letter{"": {"A", "B"}, "A": {"A", "B"}, "B": {"A"}} {
		moves, warnings := newMatched(t).View().TrimsOff(winner)
		assert.Empty(t, warnings)
		assert.True(t, slices.EqualFunc(moves, want, func(move comparison.FaderMove, letter comparison.Letter) bool {
			return move.Letter == letter && move.To == fixture.Unity
		}), "%s: %v", winner, moves)
	}
}

func TestTrimsThatComeBackAreNotSaidToBeRemoved(t *testing.T) {
	m := newMatched(t)
	noteTrimsRemoved(m.Handle)
	require.True(t, m.Body.TrimsRemoved())
	side := &m.Body.Sides[0]
	side.Trim = side.Trim.At(m.mixer(0).Volume.Value)
	assert.Equal(t, Matched, m.look())
}
