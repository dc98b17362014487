package scenario

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var closeChromium = func() {}

func findChromium() (path string, err error) {
	for _, name := range []string{"chromium", "chromium-browser", "google-chrome"} {
		if path, err = exec.LookPath(name); err == nil {
			break
		}
	}
	return path, err
}

// chromium is the one browser that all tests share.
var chromium = sync.OnceValues(func() (context.Context, error) {
	path, err := findChromium()
	if err != nil {
		return nil, err
	}
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(path), chromedp.DisableGPU,
		chromedp.Flag("no-sandbox", os.Geteuid() == 0), chromedp.Flag("mute-audio", true), chromedp.Flag("disable-quic", true),
		chromedp.Flag("disable-background-networking", true), chromedp.Flag("disable-component-update", true), chromedp.Flag("disable-sync", true),
		// The address bar's own pages are never seen, and cost a process each.
		chromedp.Flag("disable-features", "Translate,WebUIOmniboxPopup,WebUIOmniboxAimPopup,InitialWebUI"))
	allocator, release := chromedp.NewExecAllocator(context.Background(), options...)
	ctx, cancel := chromedp.NewContext(allocator)
	closeChromium = func() {
		cancel()
		release()
	}
	return ctx, chromedp.Do(ctx)
})

// startWithChromium is start for a test that opens the panel.
func startWithChromium(t *testing.T) *rig {
	t.Helper()
	if _, err := findChromium(); err != nil {
		needPrograms(t, "chromium")
	}
	return start(t)
}

// tab is a page in the shared browser. Its console must stay clean.
type tab struct {
	t   testing.TB
	ctx context.Context
}

// finders is added to every page. A control is found as a person finds it, by what it says.
const finders = `
window.control = (name) => [...document.querySelectorAll("button, summary, label")].find((each) =>
	!each.closest("[inert]") && !each.ariaDisabled && (each.ariaLabel ?? each.innerText).startsWith(name));
window.text = (selector) => [...document.querySelectorAll(selector)].map((each) => each.textContent).join("\n");
window.lit = () => text(".pad[aria-pressed=true] .mark");`

// newTab opens an empty tab. Each script runs in every page, ahead of the page's own.
func (r *rig) newTab(scripts ...string) *tab {
	r.t.Helper()
	browser, err := chromium()
	require.NoError(r.t, err)
	ctx, cancel := chromedp.NewContext(browser, chromedp.WithNewWindow(false))
	p := &tab{r.t, ctx}
	messages := chromedp.Console(ctx)
	var reading sync.WaitGroup
	reading.Go(func() {
		for message, err := range messages {
			if err != nil {
				return
			}
			// The browser itself reports each attempt to reach a daemon that is down, and fetches the icon when it likes.
			unreachable := message.Source == "network" && (strings.Contains(message.URL+message.Text, "/v1/") || strings.HasSuffix(message.URL, "/icon.svg")) &&
				(strings.Contains(message.Text, "net::ERR_") || strings.Contains(message.Text, "WebSocket"))
			if message.Type != chromedp.ConsoleDebug && !unreachable {
				r.t.Errorf("in the console: %s (%s:%d)", message, message.URL, message.Line+1)
			}
		}
	})
	r.t.Cleanup(func() {
		cancel()
		reading.Wait()
	})
	devTools(p, emulation.SetFocusEmulationEnabled, emulation.SetFocusEmulationEnabledParams{Enabled: true})
	for _, script := range append(scripts, finders) {
		devTools(p, page.AddScriptToEvaluateOnNewDocument, page.AddScriptToEvaluateOnNewDocumentParams{Source: script})
	}
	p.do(chromedp.EmulateViewport(1280, 800))
	return p
}

// openPanel opens the address that the program prints, and waits until the page has read Live's state.
func (r *rig) openPanel(scripts ...string) *tab {
	r.t.Helper()
	address, stderr, code := r.cli("panel", "--print")
	require.Zero(r.t, code, stderr)
	p := r.newTab(scripts...)
	p.do(chromedp.Navigate(strings.TrimSpace(address)))
	p.shows(".identity", "Live ")
	return p
}

func devTools[Params, Result any](p *tab, method cdp.Command[Params, Result], params Params) Result {
	p.t.Helper()
	result, err := chromedp.Call(p.ctx, method, params)
	require.NoError(p.t, err)
	return result
}

func (p *tab) do(actions ...chromedp.Action[chromedp.Void]) {
	p.t.Helper()
	require.NoError(p.t, chromedp.Do(p.ctx, actions...))
}

// withJSON fills each %s with an argument in JSON.
func withJSON(format string, args ...any) string {
	for i, arg := range args {
		args[i], _ = json.Marshal(arg)
	}
	return fmt.Sprintf(format, args...)
}

func inPage[T any](p *tab, expression string) T {
	p.t.Helper()
	ctx, cancel := context.WithTimeout(p.ctx, patience)
	defer cancel()
	value, err := chromedp.Run(ctx, chromedp.Evaluate[T](expression, chromedp.EvalAwaitPromise))
	require.NoError(p.t, err, expression)
	return value
}

func (p *tab) until(expression string) {
	p.t.Helper()
	for deadline := time.Now().Add(patience); !inPage[bool](p, "Boolean("+expression+")"); time.Sleep(25 * time.Millisecond) {
		if time.Now().After(deadline) {
			p.t.Fatalf("timed out waiting for %s on this page:\n%s", expression, inPage[string](p, "document.body.innerText"))
		}
	}
}

// shows waits for words in a part of the page.
func (p *tab) shows(selector, words string) {
	p.t.Helper()
	p.until(withJSON("text(%s).includes(%s)", selector, words))
}

// lights waits until this pad, and no other, is lit.
func (p *tab) lights(mark string) {
	p.t.Helper()
	p.until(withJSON("lit() === %s", mark))
}

// aim waits until a control is enabled and uncovered, and returns its middle.
func (p *tab) aim(name string) (x, y float64) {
	p.t.Helper()
	p.until(withJSON(`((found) => {
		found?.scrollIntoView({block: "center"});
		const box = found?.getBoundingClientRect();
		window.aimed = box && [box.x + box.width / 2, box.y + box.height / 2];
		return found?.contains(document.elementFromPoint(...aimed));
	})(control(%s))`, name))
	at := inPage[[]float64](p, "aimed")
	return at[0], at[1]
}

// click clicks with the mouse, and aims again if the page moved under it.
func (p *tab) click(name string) {
	p.t.Helper()
	for range 10 {
		x, y := p.aim(name)
		inPage[bool](p, withJSON(`window.hit = false, addEventListener("click", (event) => {
			hit = Boolean(control(%s)?.contains(event.target));
			if (!hit) event.stopPropagation(), event.preventDefault();
		}, {capture: true, once: true}), true`, name))
		p.do(chromedp.MouseClickXY(x, y))
		if inPage[bool](p, "hit") {
			return
		}
	}
	p.t.Fatalf("%q never held still", name)
}

// agree opens a plan and agrees to it.
func (p *tab) agree(name, verb string) {
	p.t.Helper()
	p.click(name)
	p.until(`document.querySelector(".dialog")`)
	p.click(verb)
}

func (p *tab) keys(keys string) {
	p.t.Helper()
	p.do(chromedp.KeyEvent(keys))
}

// digit moves a number key one way only.
func (p *tab) digit(motion input.DispatchKeyEventType, digit string) {
	p.t.Helper()
	devTools(p, input.DispatchKeyEvent, input.DispatchKeyEventParams{Type: motion, Key: digit, Code: "Digit" + digit})
}

// tabTo presses Tab until a control has the focus.
func (p *tab) tabTo(name string) {
	p.t.Helper()
	p.until(withJSON("control(%s)", name))
	for range 80 {
		if inPage[bool](p, withJSON("Boolean(control(%s)?.contains(document.activeElement))", name)) {
			return
		}
		p.keys("\t")
	}
	assert.FailNow(p.t, "Tab never reaches "+name)
}
