package scenario

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"testing"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/require"

	"github.com/reprise-live/reprise/bridge/api"
	"github.com/reprise-live/reprise/capture/audio"
)

// audioCalls keeps when each sound was started, the last one's samples, and the gains that were asked for.
const audioCalls = `window.starts = []; window.gains = [];
{
	const start = AudioBufferSourceNode.prototype.start, ramp = AudioParam.prototype.setTargetAtTime;
	AudioBufferSourceNode.prototype.start = function (at, from) { starts.push(at); window.samples = this.buffer.getChannelData(0); start.call(this, at, from); };
	AudioParam.prototype.setTargetAtTime = function (...args) { gains.push(args[0]); return ramp.apply(this, args); };
}`

// shootOutOnPanel starts a comparison of Bass and one other sound, at a tempo that makes takes quick.
func (r *rig) shootOutOnPanel() string {
	r.t.Helper()
	r.live.ByHand("song.tempo = 600")
	candidates := []api.Candidate{{BrowserPath: r.search("growl").Items[0].BrowserPath}}
	in := api.PrepareComparisonInput{Part: r.part("Bass"), Name: "Shoot-out", Candidates: candidates}
	return do(r, api.PrepareInstrumentComparison, in).Comparison.ComparisonID
}

func TestACaptureIsFollowedThenHeardAndSavedWithLiveClosed(t *testing.T) {
	r := startWithChromium(t)
	r.live.ByHand(`song.tempo = 200; track("Bass").clip_slots[0].fire()`)
	r.live.Until(`track("Bass").clip_slots[0].is_playing`)
	p := r.openPanel(audioCalls, `new MutationObserver(() => {
		window.followed ||= Boolean(document.querySelector(".entry progress"));
	}).observe(document, {childList: true, subtree: true})`)
	p.click("Listen")
	p.click("Name")
	p.keys("../Verse: 1")
	p.agree("Record Live’s output", "Record")
	p.shows(".entry", "Complete")
	require.True(t, inPage[bool](p, "followed"), "a progress bar was shown")
	capture := call(r, api.GetLiveAudioCapture, api.GetCaptureInput{}).Captures[0]
	measured := call(r, api.AnalyzeAudioFile, api.AnalyzeInput{CaptureID: capture.CaptureID})

	r.live.Kill()
	p.do(chromedp.Reload())
	p.shows(".bar", "Live is offline")
	// Loudness comes in thousandths, so it can lie half way. JavaScript rounds that up, and %.1f may not.
	tenths := math.Floor(float64(*measured.IntegratedLUFS*10) + 0.5)
	p.shows(".figures", fmt.Sprintf("−%.1f LUFS", -tenths/10))
	for _, graph := range []string{".wave path", ".spectrum path"} {
		require.Greater(t, inPage[float64](p, withJSON("document.querySelector(%s).getBBox().height", graph)), 20.0, graph)
	}
	p.requireLabelsAndFit()
	p.click("Play: ")
	p.until("starts.length === 1 && gains[0] === 1")

	downloads := r.path("downloads")
	_, err := chromedp.CallBrowser(p.ctx, browser.SetDownloadBehavior, browser.SetDownloadBehaviorParams{
		Behavior: browser.SetDownloadBehaviorBehaviorAllow, DownloadPath: downloads,
	})
	require.NoError(t, err)
	p.click("Download: ")
	saved := filepath.Join(downloads, "_Verse_ 1.wav")
	r.until("the download", func() bool { info, err := os.Stat(saved); return err == nil && info.Size() > 0 })
	file, err := audio.Open(saved)
	require.NoError(t, err)
	defer file.Close()
	require.Equal(t, measured.Frames, file.Format().Frames)
}

func TestTakesPlayTogetherAtOneLoudness(t *testing.T) {
	r := startWithChromium(t)
	id := r.shootOutOnPanel()
	p := r.openPanel(audioCalls)
	p.agree("Match levels…", "Match levels")
	p.shows(".heading", "Levels matched")
	p.shows(".pad", "Trim −")
	takes := call(r, api.GetInstrumentComparison, api.GetComparisonInput{ComparisonID: id}).Comparison.Takes

	r.live.Kill()
	p.click("Listen")
	p.shows(".figures", "LUFS")
	var heard []float64
	for i, take := range takes {
		p.keys(fmt.Sprint(i + 1))
		p.lights(take.Letter)
		gains := inPage[[]float64](p, "gains.slice(-2)")
		require.Zero(t, gains[1-i])
		heard = append(heard, *take.IntegratedLUFS+20*math.Log10(gains[i]))
	}
	require.InDelta(t, heard[0], heard[1], 0.01)
	starts := inPage[[]float64](p, "starts")
	require.Equal(t, []float64{starts[0], starts[0]}, starts, "both start together, and a switch starts nothing")
	p.click("Stop")
	p.lights("")
}

// renderedSwitch has the deck switch between two steady levels in an offline
// context, and gives what came out from a quarter of a second in.
const renderedSwitch = `(async () => {
	const rate = 48000, offline = new OfflineAudioContext(1, rate, rate), levels = [0.5, 0.25];
	const resume = offline.resume.bind(offline);
	offline.resume = () => {};
	offline.decodeAudioData = async () => {
		const buffer = offline.createBuffer(1, 2 * rate, rate);
		buffer.getChannelData(0).fill(levels.shift());
		return buffer;
	};
	window.AudioContext = function () { return offline; };
	window.fetch = async () => ({ok: true, blob: async () => ({arrayBuffer: async () => null})});
	const deck = await import("/listen/deck.js");
	const programme = {loop: true, sounds: [{audioId: "a", gainDb: 0}, {audioId: "b", gainDb: 0}]};
	await deck.play(programme, 0);
	offline.suspend(0.5).then(() => deck.play(programme, 1)).then(resume);
	return [...(await offline.startRendering()).getChannelData(0).slice(rate / 4, rate * 0.54)];
})()`

func TestASwitchBetweenTakesHasNoGapAndNoClick(t *testing.T) {
	samples := inPage[[]float64](startWithChromium(t).openPanel(), renderedSwitch)
	require.InDelta(t, 0.5, samples[0], 1e-3)
	require.InDelta(t, 0.25, samples[len(samples)-1], 1e-3, "the switch is over within 40 ms")
	for i := 1; i < len(samples); i++ {
		require.Greater(t, samples[i], 0.249, "a gap")
		require.InDelta(t, samples[i-1], samples[i], 0.002, "a click")
	}
}

func TestABlindTestOutlivesAKillAndGivesNothingAway(t *testing.T) {
	r := startWithChromium(t)
	id := r.shootOutOnPanel()
	do(r, api.MatchComparisonLevels, api.MatchLevelsInput{ComparisonID: id})
	p := r.openPanel(audioCalls)
	running := func() *api.BlindTest { return call(r, api.GetBlindTest, api.GetBlindTestInput{}).BlindTest }
	listen := func(number int) {
		t.Helper()
		p.shows(".question", fmt.Sprintf("Trial %d of 6", number))
		for i, sample := range running().Trial.Samples {
			p.keys(fmt.Sprint(i + 1))
			p.lights(sample.Label)
		}
	}
	p.click("Blind test")
	p.tabTo("Fixed in advance")
	p.keys("6")
	p.requireLabelsAndFit()
	p.click("Start the test")

	var pages []string
	for number := 1; number <= 6; number++ {
		if number == 3 {
			p.shows(".question", "Trial 3")
			before := running().Trial
			r.restartDaemon()
			p.shows(".banner", "interrupted")
			require.Equal(t, before, running().Trial)
		}
		listen(number)
		pages = append(pages, inPage[string](p, `document.querySelector(".view").innerHTML.replace(/Trial \d|value="\d"/g, "")`))
		if number == 6 {
			p.click("No preference")
		} else {
			x, y := p.aim("I prefer")
			p.click("I prefer")
			p.do(chromedp.MouseClickXY(x, y)) // a double click must not answer the next trial
		}
	}
	for _, page := range pages {
		require.Equal(t, pages[0], page, "every trial looks the same, whatever the shuffle and the score")
		require.NotRegexp(t, `Bass|Growl|dB|<svg`, page)
	}
	require.True(t, inPage[bool](p, "gains.every((gain) => gain === 0 || gain === 1)"), "the page applies no trim of its own")

	p.shows(".scores", "No preference")
	result := call(r, api.GetInstrumentComparison, api.GetComparisonInput{ComparisonID: id}).Comparison.BlindTests[0]
	require.Equal(t, []int{5, 1}, []int{result.Votes["A"] + result.Votes["B"], result.NoPreference})
	p.shows(".verdict", result.Summary)
	require.NotContains(t, result.Summary, "of 5", "the verdict and the scores count the same trials")

	p.click("Can I tell them apart?")
	p.click("Start the test")
	listen(1)
	p.click("X is")
	p.shows(".question", "Trial 2 of 6: which one is X?")
	p.do(chromedp.Reload())
	p.shows(".question", "Trial 2 of 6")
	p.agree("Give up…", "Give up")
	p.shows(".view", "New blind test")
	require.Nil(t, running())
	require.Equal(t, 1, inPage[int](p, `document.querySelectorAll(".verdict").length`))
}

func TestACaptureCanBeFinishedOnThePanel(t *testing.T) {
	r := startWithChromium(t)
	r.playBassByHand()
	id := r.captured(r.launchTake(shortTake)).CaptureID
	p := r.openPanel()
	p.click("Listen")
	p.click("Record Live’s output")
	p.shows(".dialog", `"Take" may be the same work`)
	require.NotContains(t, inPage[string](p, `text(".dialog")`), id)
	p.click("Cancel")

	p.agree("Finish: Take", "Finish")
	p.until(`!control("Finish: Take") && control("Play: Take")`)
	require.True(t, r.capture(id).Released)
}

func TestTrimsCanBeRemovedOnThePanelAfterFinishing(t *testing.T) {
	r := startWithChromium(t)
	id := r.shootOutOnPanel()
	const faders = "[t.mixer_device.volume.value for t in song.tracks[:4]]"
	before := r.live.See(faders)
	p := r.openPanel()
	p.agree("Match levels…", "Match levels")
	p.shows(".heading", "Levels matched")
	r.pressSide(id, "B")
	p.click("Finish on B")
	p.shows(".dialog", "Removing the trims puts its fader back")
	p.click("Finish")
	p.shows("[data-letter=B] .state", "Winner")
	require.NotEqual(t, before, r.live.See(faders))

	p.agree("Remove trims…", "Remove trims")
	p.shows(".heading", "Levels not matched")
	require.Equal(t, before, r.live.See(faders))
	p.until(`!control("Remove trims")`)
}
