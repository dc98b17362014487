package scenario

import (
	"bufio"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/accessibility"
	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/require"

	"github.com/reprise-live/reprise/bridge/api"
	"github.com/reprise-live/reprise/bridge/daemon"
)

// requireLabelsAndFit checks the view that is showing as a screen reader and a phone meet it.
func (p *tab) requireLabelsAndFit() {
	p.t.Helper()
	named := 0
	for _, node := range devTools(p, accessibility.GetFullAXTree, accessibility.GetFullAXTreeParams{}).Nodes {
		if node.Ignored || node.Role == nil {
			continue
		}
		switch role := strings.Trim(string(node.Role.Value), `"`); role {
		case "button", "tab", "textbox", "searchbox", "combobox", "radio", "checkbox", "progressbar", "image", "dialog":
			require.Greater(p.t, len(node.Name.Value), len(`""`), "a %s has no label", role)
			named++
		}
	}
	require.NotZero(p.t, named)
	p.do(chromedp.EmulateViewport(340, 700))
	require.True(p.t, inPage[bool](p, "document.documentElement.scrollWidth <= document.documentElement.clientWidth"), "the page is wider than a phone")
	require.LessOrEqual(p.t, inPage[int](p, `document.querySelector(".bar").offsetHeight`), 140, "on a phone, the bar would cover the top of a dialog")
	p.do(chromedp.EmulateViewport(1280, 800))
}

func TestMarkupInANameIsOnlyEverText(t *testing.T) {
	const markup = `<img src=x onerror="window.ran=1"><script>window.ran=1</script>`
	r := startWithChromium(t)
	r.live.ByHand(withJSON(`track("Bass").name = %s`, markup))
	id := do(r, api.PrepareInstrumentComparison, api.PrepareComparisonInput{Part: r.part(markup), Name: "2" + markup}).Comparison.ComparisonID
	call(r, api.AnnotateComparison, api.AnnotateComparisonInput{ComparisonID: id, Letter: "B", Remark: markup})
	p := r.openPanel()
	requireText := func(selector string) {
		t.Helper()
		p.shows(selector, "<script>window.ran=1</script>")
		require.True(t, inPage[bool](p, `!window.ran && !document.querySelector("body img, body script")`))
		p.requireLabelsAndFit()
	}
	p.shows("[data-letter=A] .title", markup)
	requireText("blockquote")
	p.click("Finish on A")
	requireText(".dialog")
	p.click("Cancel")
	p.click("History")
	requireText(".entry")
}

func TestTheTokenLeavesTheAddressAndReachesNoLog(t *testing.T) {
	r := startWithChromium(t)
	address, err := daemon.ReadAddress(r.home)
	require.NoError(t, err)
	p := r.openPanel()
	require.Equal(t, address.URL+"/", inPage[string](p, "location.href"))
	p.do(chromedp.Reload())
	p.shows(".bar", "Live connected")
	fetched := inPage[[]string](p, `performance.getEntriesByType("resource").map((entry) => entry.name)`)
	require.NotEmpty(t, fetched)
	for _, url := range fetched {
		require.True(t, strings.HasPrefix(url, address.URL+"/"), url)
		require.NotContains(t, url, address.Token)
	}
	require.NotContains(t, inPage[string](p, "document.documentElement.outerHTML"), address.Token)
	log, err := os.ReadFile(filepath.Join(r.home, "daemon.log"))
	require.NoError(t, err)
	require.NotContains(t, string(log), address.Token)

	stranger := r.newTab(`location.host && localStorage.clear()`)
	for _, fragment := range []string{"", "#token=WRONG"} {
		stranger.do(chromedp.Navigate("about:blank"), chromedp.Navigate(address.URL+"/"+fragment))
		stranger.shows("main", "needs a fresh link")
		require.NotContains(t, inPage[string](stranger, "document.body.innerText"), "120")
	}
	inPage[string](stranger, withJSON("location.hash = %s", "token="+address.Token))
	stranger.shows(".bar", "120 BPM")
}

func TestATruncatedLinkLeavesTheStoredTokenAlone(t *testing.T) {
	r := startWithChromium(t)
	address, err := daemon.ReadAddress(r.home)
	require.NoError(t, err)
	p := r.openPanel()
	for _, url := range []string{address.URL + "/#token=" + address.Token[:9], address.URL} {
		p.do(chromedp.Navigate("about:blank"), chromedp.Navigate(url))
		p.shows(".bar", "120 BPM")
	}
}

func TestATabletIsAdmittedOnlyWhileTheCommandRuns(t *testing.T) {
	r := startWithChromium(t)
	r.pairOnPanel()
	sharing := r.command("panel", "--listen", "127.0.0.1:0")
	stdout, err := sharing.StdoutPipe()
	require.NoError(t, err)
	require.NoError(t, sharing.Start())
	end := func() {
		_ = sharing.Process.Kill()
		_ = sharing.Wait()
	}
	t.Cleanup(end)
	printed, err := bufio.NewReader(stdout).ReadString('\n')
	require.NoError(t, err)
	address, err := daemon.ReadAddress(r.home)
	require.NoError(t, err)
	require.Equal(t, r.daemon.Process.Pid, address.PID, "the daemon is not interrupted")
	require.NotContains(t, printed, address.Token)

	// A page on a network address has no Web Crypto, and so no way to check the daemon's proof.
	tablet := r.newTab(`Object.defineProperty(window, "isSecureContext", {value: false})`)
	tablet.do(chromedp.Navigate(strings.TrimSpace(printed)))
	tablet.lights("A")
	tablet.click("B\n")
	r.live.Until(`not track("Copy").mute`)
	end()
	tablet.shows(".alerts", "scan the new code")
	r.connected()
}
