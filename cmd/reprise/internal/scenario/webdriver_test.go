package scenario

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"net"
	"net/http"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// needPrograms skips a test that lacks one of them, which on CI is a failure.
func needPrograms(t *testing.T, names ...string) {
	t.Helper()
	for _, name := range names {
		if _, err := exec.LookPath(name); err != nil {
			require.NotEqual(t, "true", os.Getenv("CI"), "CI needs %s on the PATH", name)
			t.Skipf("%s is not on the PATH", name)
		}
	}
}

// engine is a browser other than Chromium, driven over WebDriver.
type engine struct {
	name, driver string
	// needs lists its other programs. One that needs Xvfb has no headless mode.
	needs        string
	capabilities string
}

// Firefox is given a closed port as its proxy, so that it calls nobody, and a stand-in for an audio
// device, without which its audio clock stands still.
var engines = []engine{
	{"WebKit", "WebKitWebDriver", "Xvfb", `{}`},
	{"Firefox", "geckodriver", "firefox-esr", `{"moz:firefoxOptions": {"args": ["-headless"], "prefs": {
		"network.proxy.type": 1, "network.proxy.http": "127.0.0.1", "network.proxy.http_port": 9,
		"network.proxy.ssl": "127.0.0.1", "network.proxy.ssl_port": 9, "network.dns.disabled": true,
		"media.cubeb.force_mock_context": true}}}`},
}

// window is one WebDriver session.
type window struct {
	r   *rig
	url string
}

// runUntilCleanup starts a program that the test's end stops.
func (r *rig) runUntilCleanup(cmd *exec.Cmd) {
	r.t.Helper()
	require.NoError(r.t, cmd.Start())
	r.t.Cleanup(func() {
		_ = cmd.Process.Signal(os.Interrupt)
		_ = cmd.Wait()
	})
}

// display starts an X server of the test's own, and returns its name.
func (r *rig) display() string {
	r.t.Helper()
	server := exec.Command("Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-screen", "0", "1280x1200x24")
	chosen, err := server.StdoutPipe()
	require.NoError(r.t, err)
	r.runUntilCleanup(server)
	number, err := bufio.NewReader(chosen).ReadString('\n')
	require.NoError(r.t, err)
	return ":" + strings.TrimSpace(number)
}

// openPanelIn opens the panel in another browser.
func (r *rig) openPanelIn(e engine) *window {
	r.t.Helper()
	spare, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(r.t, err)
	require.NoError(r.t, spare.Close())
	driver := exec.Command(e.driver, fmt.Sprint("--port=", spare.Addr().(*net.TCPAddr).Port))
	driver.Env = append(os.Environ(), "WEBKIT_DISABLE_COMPOSITING_MODE=1", "NO_AT_BRIDGE=1")
	if e.needs == "Xvfb" {
		driver.Env = append(driver.Env, "DISPLAY="+r.display())
	}
	r.runUntilCleanup(driver)
	r.until(e.driver, func() bool {
		conn, err := net.Dial("tcp", spare.Addr().String())
		return err == nil && conn.Close() == nil
	})

	w := &window{r, "http://" + spare.Addr().String() + "/session"}
	var session struct{ SessionID string }
	w.ask(http.MethodPost, "", `{"capabilities": {"alwaysMatch": `+e.capabilities+`}}`, &session)
	w.url += "/" + session.SessionID
	r.t.Cleanup(func() { w.ask(http.MethodDelete, "", "", nil) })
	address, stderr, code := r.cli("panel", "--print")
	require.Zero(r.t, code, stderr)
	w.ask(http.MethodPost, "/url", withJSON(`{"url": %s}`, strings.TrimSpace(address)), nil)
	w.run(finders+audioCalls, nil)
	r.t.Cleanup(func() {
		if r.t.Failed() {
			var page string
			w.run("return document.body.innerText", &page)
			r.t.Logf("the page:\n%s", page)
		}
	})
	return w
}

func (w *window) ask(method, path, body string, value any) {
	w.r.t.Helper()
	request, err := http.NewRequest(method, w.url+path, bytes.NewBufferString(body))
	require.NoError(w.r.t, err)
	response, err := http.DefaultClient.Do(request)
	require.NoError(w.r.t, err)
	defer response.Body.Close()
	var reply struct{ Value json.RawMessage }
	require.NoError(w.r.t, json.NewDecoder(response.Body).Decode(&reply))
	require.Equal(w.r.t, http.StatusOK, response.StatusCode, "%s: %s", path, reply.Value)
	if value != nil {
		require.NoError(w.r.t, json.Unmarshal(reply.Value, value))
	}
}

func (w *window) run(script string, value any) {
	w.r.t.Helper()
	w.ask(http.MethodPost, "/execute/sync", withJSON(`{"script": %s, "args": []}`, script), value)
}

func (w *window) until(expression string) {
	w.r.t.Helper()
	w.r.until(expression, func() (holds bool) {
		w.run("return Boolean("+expression+")", &holds)
		return holds
	})
}

// click gives a control the focus and presses Enter, which unlike a mouse cannot miss while the page moves.
func (w *window) click(name string) {
	w.r.t.Helper()
	w.until(withJSON("(control(%s)?.focus(), control(%s) === document.activeElement)", name, name))
	w.key("\uE007")
}

func (w *window) key(key string) {
	w.r.t.Helper()
	w.ask(http.MethodPost, "/actions", withJSON(`{"actions": [{"type": "key", "id": "keys", "actions": [
		{"type": "keyDown", "value": %s}, {"type": "keyUp", "value": %s}]}]}`, key, key), nil)
}
