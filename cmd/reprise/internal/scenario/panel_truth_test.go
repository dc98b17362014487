package scenario

import (
	"fmt"
	"path/filepath"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/require"

	"github.com/reprise-live/reprise/bridge/api"
)

// requirePlainWords checks that the page shows nothing that is meant for an agent.
func (p *tab) requirePlainWords() {
	p.t.Helper()
	require.NotRegexp(p.t, `(?i)reconcile|unreleased|[a-z]_[a-z0-9]`, inPage[string](p, "document.body.innerText"))
}

func (p *tab) lacks(selector string) {
	p.t.Helper()
	p.until(withJSON("!document.querySelector(%s)", selector))
}

func (r *rig) saveTask(objective, next string) {
	call(r, api.SaveCheckpoint, api.SaveCheckpointInput{Task: api.Task{Objective: objective, NextAction: next}})
}

func (r *rig) drumsDown() api.SetTrackInput {
	return api.SetTrackInput{TrackID: r.track("Drums").TrackID, VolumeDb: new(api.Decibels(-6))}
}

func TestHistoryIsOneTimelineAndPutsThingsBack(t *testing.T) {
	r := startWithChromium(t)
	r.watchedWhole()
	id := r.pairOnPanel()
	for i := range 25 {
		r.pressSide(id, []string{"B", "A"}[i%2])
	}
	do(r, api.SetTrack, r.drumsDown())
	r.live.ByHand(`track("Chords").mixer_device.volume.value = 0.8`)
	r.saveSong()
	p := r.openPanel()
	p.click("History")
	p.until(`/Saved[^]*Drums: volume 0.0 dB to -6.0 dB[^]*25 switches[^]*Opened/.test(text(".entry"))`)
	p.shows(".entry", "Chords: volume 0.0 dB to -2.0 dB")
	p.requirePlainWords()
	p.requireLabelsAndFit()

	p.finishes("Put back: Chords", "Put back")
	p.finishes(`Put back: Change track "Drums"`, "Put back")
	require.Equal(t, true, r.live.See(`all(abs(track(n).mixer_device.volume.value - 0.85) < 1e-4 for n in ("Drums", "Chords"))`))
}

func TestLostWorkIsTickedAndBroughtBackOrDismissed(t *testing.T) {
	r := startWithChromium(t)
	r.saveSong()
	r.live.ByHand(hookAndFader + "ui.add_locator('Bridge', 8.0)")
	r.lostWork() // its reading goes on the timeline
	r.live.Kill()
	p := r.openPanel()
	p.click("History")
	p.shows(".view", "Open that Set in Live to bring it back")
	p.click("Save as MIDI files")
	p.finishes("Save files…", "Save files")
	files, err := filepath.Glob(r.path("Recovered/*.mid"))
	require.NoError(t, err)
	require.Len(t, files, 1)

	p.click("Compare")
	r.startLive(r.path("song.als"))
	p.shows(".banner", "Live is back")
	p.shows(".banner", "lacks 3 unsaved changes")
	p.click("See what was lost")
	p.shows(".lost", "Comes back in its slot")
	p.shows(".lost", `Add "Bridge" again by hand, at beat 8.`)
	p.until(`document.querySelectorAll(".roll rect").length === 9`)
	p.requirePlainWords()
	p.requireLabelsAndFit()
	p.click("Chords")
	p.finishes("Bring back 1", "Bring back")
	require.Contains(t, r.clips(), "Bass/Hook/2/9")

	r.live.ByHand(`track("Chords").mixer_device.volume.value = 0.5`)
	p.shows(".lost", "It has been changed since, so Reprise leaves it alone. By hand, it goes back to -6.0 dB.")
	p.click("Chords")
	require.False(t, inPage[bool](p, `Boolean(control("Bring back"))`), "all that is ticked has to be done by hand")
	p.agree("Dismiss…", "Dismiss for good")
	p.lacks(".lost")
	require.Empty(t, r.lostWork())
	require.InDelta(t, 0.5, r.live.See(`track("Chords").mixer_device.volume.value`), 1e-4)
}

func TestTheBannerFollowsEachInterruption(t *testing.T) {
	r := startWithChromium(t)
	r.saveSong()
	r.saveTask("Find a bass", "Listen")
	p := r.openPanel()
	r.live.Kill()
	p.shows(".banner", "Live has crashed")
	r.startLive(r.path("song.als"))
	p.shows(".banner", "Live is back")
	p.shows(".banner", "next step: Listen")
	r.live.ByHand("song.tempo = 99")
	p.shows(".banner", "1 edit in Live")
	r.saveTask("Find a bass", "Decide")
	p.until(`text(".banner").includes("next step: Decide") && !text(".banner").includes("1 edit")`)
	p.requirePlainWords()

	r.live.Kill()
	p.until(`text(".bar").includes("offline") && text(".banner h2") === "Live has crashed"`)
	r.startLive(r.path("song.als"))
	p.shows(".banner", "Live is back")
	p.click("Got it")
	p.lacks(".banner")
	r.live.Kill()
	p.do(chromedp.Reload())
	p.shows(".banner", "Live has crashed")
}

func TestOutsideEditsAreListedOrSaidToBeBeyondComparing(t *testing.T) {
	r := startWithChromium(t)
	const edits = "[aria-label='Edits made outside Reprise']"
	r.saveSong()
	r.saveTask("Find a bass", "Listen")
	r.saveTask("Mix the drums", "Turn them down")
	do(r, api.SetTrack, api.SetTrackInput{TrackID: r.track("Drums").TrackID, Mute: new(true)})
	r.live.ByHand(`track("Drums").mute = False`)
	p := r.openPanel()
	p.click("History")
	p.shows(edits, "Drums: mute")
	p.shows(".view", "next step: Turn them down")
	p.pick("The agent’s task", "Find a bass")
	p.shows(".view", "next step: Listen")

	r.live.Command("new")
	p.shows(edits, "Nothing could be compared")
	p.requirePlainWords()
}

func TestAnUnknownWriteSaysWhatToLookForAndIsSettledOnEveryPanel(t *testing.T) {
	r := startWithChromium(t)
	turning := plan(r, api.SetTrack, r.drumsDown())
	p, other := r.openPanel(), r.openPanel()
	r.live.ByHand(`ui.crash_at(1, "Song.end_undo_step")`)
	turning.walkAway()
	for _, each := range []*tab{p, other} {
		each.click("History")
		each.shows(".undecided", "whether the volume of “Drums” is -6.0 dB or still 0.0 dB")
		each.shows("#tab-history", "1 unknown")
	}
	p.requirePlainWords()
	other.click("It happened")
	p.agree("It did not happen", "Note it")
	for _, each := range []*tab{p, other} {
		each.shows(".entry", "Settled: it did not happen")
		each.lacks(".dialog, .undecided, .entry .doubt, .flag")
		each.until(`!text("main").includes("may or may not")`)
	}
	settled := r.settled(turning.id)
	require.Equal(t, api.Unknown, settled.Outcome, "a decision is not proof")
	require.Equal(t, []string{"did_not_happen", "panel"}, []string{settled.Resolution.Decision, settled.Resolution.Client})
}

func TestAPartialMatchLooksSettledOnceItsLeftoversAreTidied(t *testing.T) {
	r := startWithChromium(t)
	match := plan(r, api.MatchComparisonLevels, api.MatchLevelsInput{ComparisonID: r.pairOnPanel(), Method: "solo"})
	match.walkAway()
	r.live.Until("any(t.solo for t in song.tracks)")
	r.saveSong()
	r.crashWith("pass")
	p := r.openPanel()
	p.click("History")
	p.shows(".note", "has not tidied up")
	p.requirePlainWords()
	p.finishes("Tidy up…", "Tidy up")
	require.Equal(t, false, r.live.See("any(t.solo for t in song.tracks)"))
	p.until(`text(".entry").includes("Settled") && !/Partly|partly|tidied up/.test(text("main"))`)
}

func TestAFailedPressOrVoteClearsWhenItsCauseHasGone(t *testing.T) {
	r := startWithChromium(t)
	do(r, api.MatchComparisonLevels, api.MatchLevelsInput{ComparisonID: r.shootOutOnPanel()})
	r.saveSong()
	p := r.openPanel(`{
		const send = WebSocket.prototype.send;
		WebSocket.prototype.send = function (text) { text.includes("vote_") && !window.voted ? (window.voted = true) : send.call(this, text); };
	}`)
	p.lights("A")
	r.live.ByHand(`net.requests.hold = lambda data: b"write_" in data`)
	p.keys("2")
	p.shows("[data-letter=B] .state", "Switching")
	r.live.Kill()
	p.until(`document.querySelector(".notice .bad") && text(".bar").includes("offline")`)
	r.startLive(r.path("song.als"))
	p.lights("A")
	p.lacks(".notice .bad")

	p.click("Blind test")
	p.click("Start the test")
	p.shows(".question", "Trial 1")
	for i, sample := range call(r, api.GetBlindTest, api.GetBlindTestInput{}).BlindTest.Trial.Samples {
		p.keys(fmt.Sprint(i + 1))
		p.lights(sample.Label)
	}
	p.click("No preference")
	r.killDaemon()
	p.shows(".alerts", "Run “reprise panel”")
	p.do(chromedp.EmulateViewport(340, 700))
	require.True(t, inPage[bool](p, `document.querySelector(".identity .badge").getBoundingClientRect().right <= document.querySelector(".stop").offsetLeft`))
	r.startDaemon()
	p.shows(".notice", "Your answer to trial 1 was not counted. Answer it again.")
	p.click("No preference")
	p.shows(".question", "Trial 2")
	p.lacks(".notice .note")
}
