package scenario

import (
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/require"

	"github.com/reprise-live/reprise/bridge/api"
)

// pick chooses, in the dropdown with a label, the option that starts with some words. The dropdown keeps the focus.
func (p *tab) pick(label, words string) {
	p.t.Helper()
	p.until(withJSON(`((list) => {
		const found = [...list?.options ?? []].find((each) => each.text.startsWith(%s));
		if (found) list.focus(), list.value = found.value, list.dispatchEvent(new Event("change"));
		return found;
	})(control(%s)?.querySelector("select"))`, words, label))
}

// findSound searches in the open picker, and picks the best match.
func (p *tab) findSound(field, query string) {
	p.t.Helper()
	p.click(field)
	p.keys(query)
	p.click("+")
}

// finishes agrees to a plan and waits until its work is done.
func (p *tab) finishes(name, verb string) {
	p.t.Helper()
	inPage[bool](p, `document.querySelector(".notice button")?.click(), true`)
	p.agree(name, verb)
	p.shows(".notice", "Done")
}

func (r *rig) deviceNames(track string) any {
	return r.live.See(withJSON("[d.name for d in track(%s).devices]", track))
}

func TestThePanelVariesReplacesDiscardsAndKeeps(t *testing.T) {
	r := startWithChromium(t)
	r.shootOutOnPanel()
	p := r.openPanel()
	p.shows(".view", "Save the Set in Live")

	p.click("Vary B")
	p.keys("Darker")
	p.pick("Turn a knob of Auto Filter", "Frequency")
	p.click("Frequency (now")
	p.keys("800 Hz")
	p.requireLabelsAndFit()
	p.finishes("Make the variant", "Make it")
	require.Equal(t, "800 Hz", r.live.See(`[p.str_for_value(p.value) for p in track("Darker").devices[1].parameters if p.name == "Frequency"][0]`))

	p.click("Replace B")
	p.findSound("Search sounds", "acid bass")
	p.finishes("Replace B’s sound", "Replace")
	p.shows("[data-letter=B] .pad", "Acid Bass")

	p.pick("Section", "Scene Chorus")
	p.agree("Play in Live", "Play")
	r.live.Until("all(t.playing_slot_index == 1 for t in song.tracks)")

	r.live.ByHand(`track("Acid Bass").clip_slots[0].clip.remove_notes_extended(0, 128, 0, 1)`)
	p.click("B\n")
	p.lights("B")
	p.click("Discard B")
	p.shows(".dialog", "leaves every side muted")
	p.requirePlainWords()
	p.click("Discard, and lose those edits")
	p.until(`document.activeElement.closest(".pads") && !document.querySelector("[data-letter=B]")`)
	p.keys("2")
	p.lights("C")
	p.do(chromedp.EmulateViewport(340, 600))
	p.click("Keep C and tidy up")
	p.until(`document.activeElement.matches(".dialog")`)
	require.True(t, inPage[bool](p, `document.querySelector(".dialog .steps").getBoundingClientRect().bottom <= control("Keep").getBoundingClientRect().top`),
		"no step is hidden beneath the button that agrees to it")
	p.click("Keep")
	p.shows(".notice", "Done: Keep")
	require.ElementsMatch(t, []string{"Drums", "Bass", "Bass (before)", "Chords"}, r.trackNames())
	p.until(`/Finished · Unsaved Set · .*\d.* · won by C, Darker/.test(text(".note"))`)
}

func TestThePanelComparesEffectsOnAnAudioTrack(t *testing.T) {
	r := startWithChromium(t)
	r.live.ByHand(`song.create_audio_track(-1).name = "Voice"; song.view.selected_track = track("Voice"); song.view.detail_clip = None`)
	p := r.openPanel()
	p.shows(".part", "Voice")
	p.findSound("Search effects", "small room")
	p.finishes("Compare with 1 sound", "Start")
	require.Empty(t, r.deviceNames("Voice"))
	require.Len(t, r.deviceNames(r.newestComparison().Alternatives[0].Name), 1)
}

func TestThePanelKeepsToTheChosenComparison(t *testing.T) {
	r := startWithChromium(t)
	r.pairOnPanel()
	do(r, api.PrepareInstrumentComparison, api.PrepareComparisonInput{Part: r.part("Chords"), Name: "Keys"})
	p := r.openPanel()
	p.pick("Comparison", "Copy")
	p.shows(".heading h2", "Copy")
	p.keys("2")
	r.live.Until(`track("Bass").mute`)

	p.do(chromedp.Reload())
	p.lights("B")
	p.keys("1")
	r.live.Until(`not track("Bass").mute`)
	require.Equal(t, false, r.live.See(`track("Chords").mute`))
}

func TestRemarksCanBeRewordedAndDeleted(t *testing.T) {
	r := startWithChromium(t)
	id := r.pairOnPanel()
	call(r, api.AnnotateComparison, api.AnnotateComparisonInput{ComparisonID: id, Letter: "B", Remark: "Thin"})
	p := r.openPanel()
	p.click("Edit the remark")
	p.until(`document.activeElement.matches("input") && (document.activeElement.select(), true)`)
	p.keys("Wide\r")
	p.shows("blockquote p", "Wide")
	p.keys("2")
	p.lights("B")
	require.Equal(t, "Wide", inPage[string](p, `text("blockquote p")`), "a press leaves the remarks on the page")
	p.agree("Delete the remark", "Delete it")
	p.until(`!document.querySelector("blockquote")`)
	require.Zero(t, r.compared(id).RemarkCount)
}

func TestListenAndBlindTestsFollowTheSoundsThatAreLeft(t *testing.T) {
	r := startWithChromium(t)
	r.live.ByHand("song.tempo = 600")
	whisper := api.Candidate{BrowserPath: r.search("whisper").Items[0].BrowserPath}
	id := r.bassRound(append(r.bassSounds("Acid Bass"), whisper, r.bassSounds("Growl Bass")[0])...)
	do(r, api.MatchComparisonLevels, api.MatchLevelsInput{ComparisonID: id})
	p := r.openPanel(audioCalls)
	fader := r.live.See(`(lambda v: v.str_for_value(v.value))(track("Bass").mixer_device.volume)`).(string)
	p.shows("[data-letter=A] .pad", "Trim −"+fader[1:])

	r.live.ByHand(`song.delete_track(index("Acid Bass"))`)
	p.finishes("Remove B", "Remove")
	p.finishes("Discard C", "Discard")
	p.until(`document.querySelector("[data-letter=D] .pad").ariaKeyShortcuts === "2"`)
	p.click("Listen")
	p.until(`document.querySelectorAll(".pad").length === 2`)
	p.keys("2")
	p.lights("D")
	require.Greater(t, inPage[float64](p, "gains.at(-1)"), 0.25, "the discarded whisper no longer sets the level")

	do(r, api.AddComparisonCandidates, api.AddCandidatesInput{ComparisonID: id, Candidates: r.bassSounds("Warm Bass")})
	p.click("Blind test")
	p.shows(".view", "no take of the sound as it is now: E · Warm Bass")
	require.Equal(t, "6", inPage[string](p, `control("Fixed in advance").querySelector("option").value`), "five trials of two sounds prove nothing")
	p.click("Start the test")
	p.shows(".question", "Trial 1")
	p.keys("1")
	p.until("lit()")
	require.Greater(t, inPage[float64](p, "samples.reduce((peak, each) => Math.max(peak, each))"), 0.03, "nor does it set that of a blind test")
}

// finishInMidMatch has the page match by soloing, which takes a while, and keeps its confirmation of a finish until release() is called.
// The match's own answer is kept until deliver() is called, as the two may come in either order. It notes whether a warning ever spoke of a solo.
const finishInMidMatch = `{
	const send = WebSocket.prototype.send;
	WebSocket.prototype.send = function (text) {
		const call = JSON.parse(text);
		if (call.method === "match_comparison_levels") Object.assign(call.params, {method: "solo", beats: 16});
		if (call.method === "match_comparison_levels" && call.params.confirmationToken) {
			const receive = this.onmessage;
			this.onmessage = (event) => JSON.parse(event.data).id === call.id ? (window.deliver = () => receive(event)) : receive(event);
		}
		if (call.params.finish && call.params.confirmationToken) window.release = () => send.call(this, text);
		else send.call(this, JSON.stringify(call));
	};
	window.warnedOfSolo = false;
	new MutationObserver(() => { warnedOfSolo ||= /solo/i.test(window.text(".view .warn")); }).observe(document, {childList: true, subtree: true});
}`

func TestARefusalDuringAMatchOutlastsTheMatch(t *testing.T) {
	r := startWithChromium(t)
	r.live.ByHand("song.tempo = 600")
	id := r.pairOnPanel()
	p := r.openPanel(finishInMidMatch)
	p.agree("Finish on A", "Finish")
	p.agree("Match levels…", "Match levels")
	r.live.Until("any(t.solo for t in song.tracks)")
	inPage[bool](p, "release(), true")
	p.until(`Boolean(window.deliver && document.querySelector(".notice .bad"))`)
	inPage[bool](p, "deliver(), true")
	p.shows(".notice .good", "Done")
	p.shows(".heading", "Levels matched")
	require.True(t, inPage[bool](p, `Boolean(document.querySelector(".notice .bad"))`))
	p.requirePlainWords()
	require.False(t, inPage[bool](p, "warnedOfSolo"), "Reprise's own solos are no warning")
	require.Equal(t, "attached", r.compared(id).Status)

	p.click("History")
	p.shows(".entry", "Match the levels")
	require.NotContains(t, inPage[string](p, `text(".changes")`), "level check", "the tracks that it recorded on are gone")
}

func TestACapturePausesAndGivesUpItsTrack(t *testing.T) {
	r := startWithChromium(t)
	r.live.ByHand("song.tempo = 480")
	before := r.trackNames()
	p := r.openPanel(`{
		const start = AudioBufferSourceNode.prototype.start;
		AudioBufferSourceNode.prototype.start = function (at, from) { window.from = from; this.loop = true; start.call(this, at, from); };
	}`)
	p.click("Listen")
	p.pick("Section", "Scene Chorus")
	p.agree("Record Live’s output", "Record")
	p.shows(".notice", "The recording has begun")
	p.click("Play: ")
	p.until(`document.querySelector(".playhead")?.getAttribute("x1") > 0`)
	p.click("Pause: ")
	p.click("Play: ")
	p.until("from > 0")

	p.finishes("Remove its track", "Remove the track")
	require.Equal(t, before, r.trackNames())
}
