package comparison

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/reprise-live/reprise/comparison/internal/fixture"
	"github.com/reprise-live/reprise/handles"
	"github.com/reprise-live/reprise/handles/guard"
	"github.com/reprise-live/reprise/handles/playhead"
	"github.com/reprise-live/reprise/live"
	"github.com/reprise-live/reprise/live/fault"
)

// studied binds as a reading of Live does.
func studied(h *Handle, set *live.Set) *View {
	v := Bind(h, set)
	v.followAutomation(fixture.Contents{})
	v.judgeFairness(fixture.Contents{})
	return v
}

// selected spells out the steps of a selection's write.
func selected(t *testing.T, v *View, choice string, finishing bool) (*guard.Plan, string) {
	t.Helper()
	plan, err := planSelect(v, choice, finishing, playhead.Return{})
	require.NoError(t, err)
	require.Len(t, plan.Writes, 1)
	var words []string
	for _, step := range plan.Writes[0].Steps {
		if letter := v.Holding(live.TrackID(step.Of)).Letter; step.Verb == live.VerbReEnable && step.Fact == live.FactMute {
			words = append(words, fmt.Sprint(letter, ".release"))
		} else if step.Verb == live.VerbReEnable {
			words = append(words, fmt.Sprint(letter, ".", step.Fact, " plays"))
		} else {
			words = append(words, fmt.Sprint(letter, ".", step.Fact, "=", step.Value))
		}
	}
	return plan, strings.Join(words, " ")
}

func TestASwitchMutesBeforeItUnmutes(t *testing.T) {
	_, steps := selected(t, Bind(lawTrio(t, "")), "b", false)
	assert.Equal(t, "A.mute=true C.mute=true B.mute=false", steps)
}

func TestOnlyAReadySideCanBeChosen(t *testing.T) {
	for _, state := range []State{Loading, Failed, NotStarted} {
		h, set := lawTrio(t, "")
		h.Body.Sides[1].State = state
		_, err := planSelect(Bind(h, set), "B", false, playhead.Return{})
		assert.True(t, fault.Is(err, fault.NotEligible), state)
	}
}

func TestAnAutomatedMuteIsOverriddenWithAWarningAndPlaysAgainAtTheEnd(t *testing.T) {
	h, set := lawTrio(t, "")
	set.Tracks[0].MuteAutomation = new(live.AutomationPlaying)
	v := studied(h, set)
	plan, steps := selected(t, v, "B", false)
	assert.Equal(t, "A.mute=false A.mute=true C.mute=true B.mute=false", steps)
	assert.Contains(t, fmt.Sprint(plan.Warnings), "is automated")

	// A Session clip now hides the lane.
	set.Tracks[0].MuteAutomation, set.Tracks[0].PlayingSlot, set.Tracks[0].Mute = new(live.NoAutomation), new(0), true
	v = studied(v.Handle, set)
	for _, choice := range []string{"restore", "A"} {
		_, steps = selected(t, v, choice, true)
		assert.True(t, strings.HasSuffix(steps, "A.mute=false A.release"), steps)
	}
	plan, steps = selected(t, v, "B", true)
	assert.NotContains(t, steps, "A.release", "the original would sound under the winner")
	assert.Contains(t, steps, "A.volume=0", "its lane will unmute it once the Set is reopened")
	assert.NotContains(t, steps, "C.volume", "a side with no lane stays muted")
	assert.Contains(t, fmt.Sprint(plan.Steps), "from 0.0 dB to -inf dB")
	for _, effect := range plan.Writes[0].Effects {
		assert.NotEqual(t, live.FactOf(set.Tracks[0].ID, live.FactMute), effect.Fact, "the finish still holds once the lane has unmuted it")
	}

	set.Tracks[0].Content.Mixer.Volume.Automated = true
	plan, steps = selected(t, studied(v.Handle, set), "B", true)
	assert.NotContains(t, steps, "volume")
	assert.Contains(t, fmt.Sprint(plan.Warnings), "stays silent only while that is overridden")
}

func TestSilencingIsNoTrimAndOutlastsRemovingThem(t *testing.T) {
	trim := Trim{Silenced: fixture.Unity}.Then(Cut{})
	assert.Equal(t, []any{fixture.Unity, live.Decibels(0)}, []any{trim.Own(0), trim.InForce(0)})
	assert.Zero(t, trim.Then(Cut{0.7, 0.7}).Own(0), "once it has been brought up, a fader that is down is the producer's")
}

func TestAnOverrideThatWasTheProducersIsLeftToThem(t *testing.T) {
	set := lawSet(firstEpoch, "", "", "Bass", "Warm")
	set.Tracks[0].MuteAutomation = new(live.AutomationOverridden)
	o, err := lawSurvey(set).adoption("new", lawParts(set, 0, 1), "", nil)
	require.NoError(t, err)
	_, steps := selected(t, o.View, "restore", true)
	assert.NotContains(t, steps, "release")
}

func TestEveryFinishTakesTheOriginalsTrimOffAndOneWithNoCandidateTakesAll(t *testing.T) {
	h, set := lawTrio(t, "")
	for i := range 2 {
		h.Body.Sides[i].Trim, set.Tracks[i].Content.Mixer.Volume.Value = Trim{Cut: Cut{fixture.Unity, 0.7}}, 0.7
	}
	for choice, candidateToo := range map[string]bool{"restore": true, "A": true, "B": false, "C": false} {
		_, steps := selected(t, Bind(h, set), choice, true)
		assert.Contains(t, steps, "A.volume=0.85", choice)
		assert.Equal(t, candidateToo, strings.Contains(steps, "B.volume=0.85"), choice)
	}
	_, steps := selected(t, Bind(h, set), "B", false)
	assert.NotContains(t, steps, "volume")
}

func TestATrimThatMayHaveOverriddenALaneHandsTheFaderBackToIt(t *testing.T) {
	for name, c := range map[string]struct {
		seen  func(*live.Track, *live.Level)
		plays bool
	}{
		"no lane":        {func(*live.Track, *live.Level) {}, false},
		"lanes hidden":   {func(t *live.Track, _ *live.Level) { t.PlayingSlot = new(0) }, true},
		"lane now shown": {func(_ *live.Track, l *live.Level) { l.Automated, l.Overridden = true, true }, true},
	} {
		h, set := lawTrio(t, "")
		fader := &set.Tracks[0].Content.Mixer.Volume
		h.Body.Sides[0].Trim, fader.Value = Trim{Cut: Cut{fixture.Unity, 0.7}}, 0.7
		c.seen(&set.Tracks[0], fader)
		_, steps := selected(t, Bind(h, set), "restore", true)
		assert.Contains(t, steps, "A.volume=0.85", name)
		assert.Equal(t, c.plays, strings.HasSuffix(steps, "A.volume plays"), name)
	}
}

func TestEndingAnAdoptedComparisonWithRestoreBringsTheOriginalBack(t *testing.T) {
	set := lawSet(firstEpoch, "", "", "Bass", "Mine")
	set.Tracks[0].Mute, set.Tracks[1].Mute = true, false
	o, err := lawSurvey(set).adoption("new", lawParts(set, 0, 1), "", nil)
	require.NoError(t, err)
	_, steps := selected(t, o.View, "restore", true)
	assert.Equal(t, "B.mute=true A.mute=false", steps)
	assert.Equal(t, map[Letter]bool{"A": true, "B": false}, o.View.restored(false), "until then it is the mutes at adoption")
}

func TestNextAndPreviousGoRoundTheSidesStillInTheRunning(t *testing.T) {
	h, set := lawTrio(t, "")
	press := func(choice string) Letter {
		side, err := Bind(h, set).pressed(choice)
		require.NoError(t, err)
		return side.Letter
	}
	assert.Equal(t, []Letter{"B", "C"}, []Letter{press("next"), press("Previous")})
	h.Body.Sides[1].Rejected = true
	assert.Equal(t, []Letter{"C", "B"}, []Letter{press("next"), press("b")})
	set.Tracks[0].Mute = true
	assert.Equal(t, []Letter{"A", "C"}, []Letter{press("next"), press("previous")}, "from silence")
}

func TestASwitchDoesNotMakeItsReadingNewer(t *testing.T) {
	h, set := lawTrio(t, "")
	set.At = time.Unix(100, 0)
	after := afterSwitch(Bind(h, set), &handles.Write{Receipt: &live.Receipt{}})
	assert.Equal(t, set.At, Bind(h, after).ObservedAt)
}
