package scenario

import (
	"os"
	"testing"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"github.com/stretchr/testify/require"

	"github.com/reprise-live/reprise/bridge/api"
)

// sentCalls keeps the name of each call that the page sends.
const sentCalls = `window.sent = [];
{
	const send = WebSocket.prototype.send;
	WebSocket.prototype.send = function (text) { sent.push(JSON.parse(text).method); send.call(this, text); };
}`

func (p *tab) presses() int { return inPage[int](p, `sent.filter((name) => name === "press").length`) }

// pairOnPanel starts a comparison of Bass and a plain copy called Copy.
func (r *rig) pairOnPanel() string {
	r.t.Helper()
	return do(r, api.PrepareInstrumentComparison, api.PrepareComparisonInput{Part: r.part("Bass"), Name: "Copy"}).Comparison.ComparisonID
}

// selectBassClip does what a producer does before starting a comparison.
func (r *rig) selectBassClip() {
	r.live.ByHand(`song.view.selected_track = track("Bass"); song.view.detail_clip = track("Bass").clip_slots[0].clip`)
}

func TestThePanelFollowsLiveAndStopWorksOverADialog(t *testing.T) {
	r := startWithChromium(t)
	p := r.openPanel()
	p.shows(".bar", "120 BPM")
	p.shows(".bar", "Not saved yet")
	p.shows(".stop", "Undoes nothing")
	for name, advice := range map[string]string{"Listen": "No captures yet", "Blind test": "No takes yet", "History": "Nothing needs your attention"} {
		p.click(name)
		p.shows(".view", advice)
	}

	r.selectBassClip()
	r.live.Command("save " + r.path("Night Drive.json"))
	r.live.ByHand("song.tempo = 97.5; song.start_playing()")
	for _, words := range []string{"Night Drive", "97.5 BPM", "Playing"} {
		p.shows(".bar", words)
	}
	p.click("Compare")
	p.click("Compare with a plain copy")
	p.shows(".dialog", "Bass copy")
	p.click("Stop")
	r.live.Until("not song.is_playing")
	p.shows(".notice", "Nothing was undone")
	p.click("Cancel")
	require.NotContains(t, r.trackNames(), "Bass copy", "a plan that was not agreed to changes nothing")

	r.live.Kill()
	p.shows(".bar", "Live is offline")
	p.shows(".bar", "Night Drive")
}

func TestAPadLightsOnlyOnceLiveHasConfirmed(t *testing.T) {
	r := startWithChromium(t)
	r.pairOnPanel()
	p, other := r.openPanel(), r.openPanel()
	p.lights("A")
	p.agree("Play in Live", "Play")
	r.live.Until(`track("Bass").clip_slots[0].is_playing and track("Copy").clip_slots[0].is_playing`)
	p.shows(".notice", "Done")

	r.live.ByHand(`net.requests.hold = lambda data: b"write_" in data`)
	p.keys("2")
	p.shows("[data-letter=B] .state", "Switching")
	require.Equal(t, "A", inPage[string](p, "lit()"))
	r.live.ByHand("net.requests.release(); net.heal()")
	p.lights("B")
	require.Equal(t, []any{true, false}, r.live.See(`[track("Bass").mute, track("Copy").mute]`))
	other.lights("B")

	r.live.ByHand(`track("Bass").mute = False; track("Copy").mute = True`)
	p.lights("A")
	other.lights("A")
}

func TestAHoldAlwaysLetsGo(t *testing.T) {
	r := startWithChromium(t)
	id := r.pairOnPanel()
	p := r.openPanel(sentCalls)
	p.click("B\n")
	p.lights("B")

	keyDown := func() { p.digit(input.DispatchKeyEventTypeKeyDown, "0") }
	keyUp := func() { p.digit(input.DispatchKeyEventTypeKeyUp, "0") }
	mouse := func(motion input.DispatchMouseEventType, x, y float64) {
		p.do(chromedp.MouseEvent(motion, x, y, chromedp.ButtonLeft))
	}
	touch := func(motion input.DispatchTouchEventType, points ...*input.TouchPoint) {
		devTools(p, input.DispatchTouchEvent, input.DispatchTouchEventParams{Type: motion, TouchPoints: append([]*input.TouchPoint{}, points...)})
	}
	for _, way := range []struct{ hold, release func() }{
		{keyDown, keyUp},
		{keyDown, func() { inPage[bool](p, `dispatchEvent(new Event("blur"))`) }},
		{func() { x, y := p.aim("Hold"); mouse(chromedp.MousePressed, x, y) }, func() { mouse(chromedp.MouseReleased, 5, 5) }},
		{
			func() {
				x, y := p.aim("Hold")
				touch(input.DispatchTouchEventTypeTouchStart, &input.TouchPoint{X: x, Y: y})
			},
			func() { touch(input.DispatchTouchEventTypeTouchCancel) },
		},
	} {
		way.hold()
		p.lights("A")
		way.release()
		p.lights("B")
		require.Equal(t, false, r.live.See(`track("Copy").mute`))
	}
	require.Equal(t, 9, p.presses())

	keyDown()
	p.lights("A")
	call(r, api.Press, api.PressInput{ComparisonID: id, Choice: "B"})
	p.lights("B")
	keyUp()
	require.Equal(t, 10, p.presses(), "someone else's choice during a hold stands")
}

func TestAWholeComparisonNeedsOnlyTheKeyboard(t *testing.T) {
	r := startWithChromium(t)
	r.selectBassClip()
	p := r.openPanel(sentCalls)
	enter := func(names ...string) {
		t.Helper()
		for _, name := range names {
			p.tabTo(name)
			p.keys(kb.Enter)
		}
	}
	agree := func(name, verb string) {
		t.Helper()
		enter(name)
		p.until(`document.activeElement.matches(".dialog")`)
		enter(verb)
	}
	pick := func(query string) {
		t.Helper()
		p.tabTo("Search sounds")
		p.keys(query)
		enter("+")
	}
	before := r.trackNames()
	pick("sub bass")
	enter("Compare with 1 sound")
	p.until(`document.activeElement.matches(".dialog")`)
	p.keys(kb.Escape)
	p.until(`document.activeElement === control("Compare with 1 sound")`)
	require.Equal(t, before, r.trackNames())
	agree("Compare with 1 sound", "Start")
	p.shows("[data-letter=B] .state", "Off")

	enter("Add sounds")
	pick("growl")
	r.settled(call(r, api.GetOperation, api.GetOperationInput{}).Operations[0].OperationID)
	require.Equal(t, "growl", inPage[string](p, `document.querySelector("#sounds").value`), "a late reply leaves typed text alone")
	agree("Add 1 sound", "Add")
	p.shows("[data-letter=C] .state", "Off")
	p.shows("[data-letter=C] .pad", "Growl")
	r.settled(call(r, api.GetOperation, api.GetOperationInput{}).Operations[0].OperationID)
	p.until(`document.activeElement.matches(".pad")`)
	p.keys("3")
	p.lights("C")

	enter("Remark on C")
	p.keys("2 is")
	r.live.ByHand(`song.tempo = 133; track("Bass").name = "Old bass"`)
	p.shows("[data-letter=A]", "Old bass")
	p.keys(" 10x worse" + kb.Enter)
	p.shows("[data-letter=C] blockquote", "2 is 10x worse")
	require.Equal(t, 1, p.presses(), "a digit in a text field is only text")
	enter("Like C")
	p.shows("[data-letter=C]", "Liked")

	r.live.ByHand(`track("Old bass").clip_slots[0].clip.remove_notes_extended(0, 128, 0, 1)`)
	r.live.ByHand("song.tempo = 134")
	p.shows("[data-letter=B] .note", "differ from the original")
	agree("Copy the original’s notes", "Copy notes")
	p.until(`!text(".view").includes("differ from the original")`)

	agree("Finish on C", "Finish")
	p.shows("[data-letter=C] .state", "Winner")
	finished := call(r, api.GetInstrumentComparison, api.GetComparisonInput{}).Comparisons[0]
	require.Equal(t, "C", *finished.Winner)
	require.True(t, finished.Alternatives[1].Favourite)
	require.Len(t, r.trackNames(), len(before)+2)

	p.tabTo("Compare")
	p.keys(kb.ArrowLeft)
	p.shows(".view", "What happened")
}

func TestThePanelAdoptsOnlyTheTracksThatTheProducerPicks(t *testing.T) {
	r := startWithChromium(t)
	old := r.pairOnPanel()
	p := r.openPanel()
	p.lights("A")
	r.live.ByHand(`song.duplicate_track(index("Copy")); song.tracks[index("Copy") + 1].name = "Twin"`)
	r.live.Command("reload")
	p.shows(".view", "Are these the tracks?")
	require.True(t, inPage[bool](p, `lit() === "" && !control("B\n")`), "a likeness cannot be played")
	p.click("None of these")
	p.shows(".view", "at least one other track")
	p.click("Twin\nTrack 4 · same tag")
	p.agree("Use these tracks…", "Use these tracks")
	p.lights("A")
	p.keys("2")
	p.lights("B")
	require.Equal(t, []any{true, true, false}, r.live.See(`[track(name).mute for name in ("Bass", "Copy", "Twin")]`))
	require.Equal(t, old, call(r, api.GetInstrumentComparison, api.GetComparisonInput{}).Comparisons[0].Replaces)

	// A copy of the Set has the same tags at another path.
	r.live.Command("save " + r.path("song.json"))
	p.shows(".bar", "song")
	saved, err := os.ReadFile(r.path("song.json"))
	require.NoError(t, err)
	require.NoError(t, os.WriteFile(r.path("moved.json"), saved, 0o600))
	r.live.Command("open " + r.path("moved.json"))
	p.shows(".view", "cannot be sure")
	p.click("Twin\nTrack 4 · same tag")
	p.agree("Use these tracks…", "Use these tracks")
	p.lights("B")
}

func TestThePanelRidesOutARestartAndKeepsNoPressForLater(t *testing.T) {
	r := startWithChromium(t)
	r.pairOnPanel()
	p := r.openPanel(sentCalls)
	p.lights("A")
	p.keys("2")
	p.lights("B")
	p.digit(input.DispatchKeyEventTypeKeyDown, "0")
	p.lights("A")
	p.click("Finish on A")
	p.shows(".dialog", "Cancel")

	r.killDaemon()
	p.shows(".bar", "Reprise is away")
	require.True(t, inPage[bool](p, `document.querySelector(".away .view").inert && !document.querySelector(".dialog")`))
	p.digit(input.DispatchKeyEventTypeKeyUp, "0")
	p.keys("2")
	p.click("Stop")
	p.shows(".notice", "stop it in Live")
	r.live.ByHand("song.tempo = 88")

	r.startDaemon()
	p.shows(".bar", "88 BPM")
	p.shows(".banner", "Reprise was interrupted")
	p.lights("A")
	require.Equal(t, 2, p.presses(), "nothing is sent late, and the page was never reloaded")
	require.False(t, inPage[bool](p, `sent.includes("stop")`))
	p.click("Got it")
	p.until(`!document.querySelector(".banner")`)
	p.keys("2")
	p.lights("B")
}

func TestThePanelComparesTheShownClipOnItsOwnTrack(t *testing.T) {
	r := startWithChromium(t)
	r.live.ByHand(`song.create_midi_track(-1).name = "Empty"`)
	r.selectBassClip()
	r.live.ByHand(`song.view.selected_track = track("Empty")`)
	selected := call(r, api.GetSessionOrientation, api.None{}).Selected
	require.NotEqual(t, selected.TrackID, *selected.ClipTrackID, "Clip View has stayed on another track's clip")
	p := r.openPanel()
	p.shows(".part", "on Bass")
	p.agree("Compare with a plain copy", "Start")
	p.shows("[data-letter=B]", "Bass copy")
}

func TestThePanelSaysWhyNothingWasPlannedInAProducersWords(t *testing.T) {
	r := startWithChromium(t)
	r.pairOnPanel()
	r.selectBassClip()
	p := r.openPanel()
	p.click("New comparison")
	p.click("Compare with a plain copy")
	p.shows(".notice", "a track is in one comparison at a time")
	p.requirePlainWords()
}
