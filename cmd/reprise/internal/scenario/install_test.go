package scenario

import (
	"archive/zip"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/reprise-live/reprise/bridge/api"
	"github.com/reprise-live/reprise/bridge/daemon"
	"github.com/reprise-live/reprise/live/install"
	"github.com/reprise-live/reprise/live/script"
	"github.com/reprise-live/reprise/live/sim/simtest"
)

// computer is a rig whose user has Live's settings and a User Library, and whose daemon is started as a user's is.
type computer struct {
	*rig
	scriptDir string
}

func newComputer(t *testing.T) computer {
	t.Parallel()
	r := newRig(t)
	library := install.Library{Path: r.path("User Library")}
	require.NoError(t, os.MkdirAll(library.Path, 0o755))
	config := fmt.Sprintf(`<Ableton><ContentLibrary><UserLibrary><LibraryProject><ProjectPath Value="%s" />`+
		`</LibraryProject></UserLibrary></ContentLibrary></Ableton>`, filepath.ToSlash(r.dir))
	for _, preferences := range []string{"Ableton/Live 12.1.5/Preferences", "Library/Preferences/Ableton/Live 12.1.5"} {
		require.NoError(t, os.MkdirAll(r.path(preferences), 0o755))
		require.NoError(t, os.WriteFile(r.path(preferences+"/Library.cfg"), []byte(config), 0o644))
	}
	t.Cleanup(func() {
		r.cli("shutdown")
		// A daemon lets go of its home just before it ends, and until then Windows will not delete its program.
		for _, folder := range []string{r.path("bin"), filepath.Join(r.home, "program")} {
			r.until("the daemon to end", func() bool { return os.RemoveAll(folder) == nil })
		}
	})
	return computer{r, library.ScriptDir()}
}

func (c computer) program(path string, args ...string) *exec.Cmd {
	cmd := exec.Command(path, args...)
	cmd.Env = c.command().Env
	cmd.Env = append(cmd.Env, "HOME="+c.dir, "USERPROFILE="+c.dir, "APPDATA="+c.dir, "PATH="+c.path("bin"))
	return cmd
}

func (c computer) succeeds(args ...string) string {
	c.t.Helper()
	out, err := c.program(binary, args...).CombinedOutput()
	require.NoError(c.t, err, "%s", out)
	return string(out)
}

func (c computer) doctor() (found install.Diagnosis) {
	c.t.Helper()
	out, _ := c.program(binary, "doctor", "--json").Output() // it exits with 1 when there is something to do
	require.NoError(c.t, json.Unmarshal(out, &found), "%s", out)
	return found
}

// openLive starts a Live that loads the installed script.
func (c computer) openLive() {
	c.live = simtest.Start(c.t, simtest.Options{Scripts: []string{c.scriptDir}, Temp: c.dir})
}

// agent runs a program as an MCP server, and returns a function that asks it for Live's state.
func (c computer) agent(path string, args ...string) (liveState func() string) {
	c.t.Helper()
	session := c.agentSession(path, args...)
	return func() string { return c.liveStateOf(session) }
}

func (c computer) agentSession(path string, args ...string) *mcp.ClientSession {
	c.t.Helper()
	session, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(c.t.Context(), &mcp.CommandTransport{Command: c.program(path, args...)}, nil)
	require.NoError(c.t, err)
	c.t.Cleanup(func() { assert.NoError(c.t, session.Close()) })
	return session
}

func (c computer) liveStateOf(session *mcp.ClientSession) string {
	result, err := session.CallTool(c.t.Context(), &mcp.CallToolParams{Name: api.GetLiveState.Name})
	require.NoError(c.t, err)
	return result.Content[0].(*mcp.TextContent).Text
}

func (c computer) daemonAddress() daemon.Address {
	address, err := daemon.ReadAddress(c.home)
	require.NoError(c.t, err)
	return address
}

// makeDaemonAnEarlierBuild has the running daemon pass for one that an earlier release left behind.
func (c computer) makeDaemonAnEarlierBuild() daemon.Address {
	earlier := c.daemonAddress()
	earlier.Build = ""
	text, err := json.Marshal(earlier)
	require.NoError(c.t, err)
	require.NoError(c.t, os.WriteFile(filepath.Join(c.home, "daemon.json"), text, 0o600))
	return earlier
}

// placeProgram writes a build of the program that differs from others by its tail, and returns its size.
func (c computer) placeProgram(path, tail string) int64 {
	program, err := os.ReadFile(binary)
	require.NoError(c.t, err)
	require.NoError(c.t, os.MkdirAll(filepath.Dir(path), 0o755))
	require.NoError(c.t, os.WriteFile(path, append(program, tail...), 0o755))
	// Another test's child may hold the file open for writing until it has started its own program.
	c.until("the copy to run", func() bool { return c.program(path, "version").Run() == nil })
	return int64(len(program) + len(tail))
}

func TestTheBundlesCommandAloneConnectsLive(t *testing.T) {
	c := newComputer(t)
	assert.Contains(t, c.agent(binary, "mcp", "--install-script=false")(), `"offline"`)
	assert.NoDirExists(t, c.scriptDir)

	earlier := c.makeDaemonAnEarlierBuild()
	liveState := c.agent(binary, "mcp", "--install-script=true")
	current := c.daemonAddress()
	assert.NotEqual(t, earlier.PID, current.PID)

	c.openLive()
	c.connected()
	assert.Contains(t, liveState(), `"connected"`)
	assert.Contains(t, c.agent(binary, "mcp", "--install-script=true")(), `"connected"`)
	assert.Equal(t, current.PID, c.daemonAddress().PID, "a daemon of this build is left running")
	assert.Equal(t, &install.LoadedScript{Path: c.scriptDir, Version: script.Version}, c.doctor().Script)
	assert.Contains(t, c.succeeds("doctor"), fmt.Sprintf("%s (version %d)", c.scriptDir, script.Version))
}

func TestABundleCanBeRemovedWhileItsDaemonRuns(t *testing.T) {
	c := newComputer(t)
	bundled := filepath.Join(c.path("bundle"), filepath.Base(binary))
	useAndRemove := func(version string) daemon.Address {
		size := c.placeProgram(bundled, version)
		session := c.agentSession(bundled, "mcp", "--install-script=true", "--daemon-from-copy")
		assert.Contains(t, c.liveStateOf(session), `"offline"`)
		require.NoError(t, session.Close())
		// Linux, too, refuses to write to a running program.
		c.until("the bundle's program to be free", func() bool { return os.WriteFile(bundled, nil, 0o755) == nil })
		require.NoError(t, os.RemoveAll(c.path("bundle")))
		copied, err := os.Stat(filepath.Join(c.home, "program", filepath.Base(binary)))
		require.NoError(t, err)
		assert.Equal(t, size, copied.Size())
		address, err := c.client.Address(t.Context())
		require.NoError(t, err, "the daemon still runs")
		return address
	}
	useAndRemove("first")
	earlier := c.makeDaemonAnEarlierBuild()
	assert.NotEqual(t, earlier.Build, useAndRemove("second").Build)
}

func TestUpdatingReplacesAProgramThatAnAgentIsRunning(t *testing.T) {
	c := newComputer(t)
	installed := filepath.Join(c.path("bin"), filepath.Base(binary))
	require.NoError(t, os.Mkdir(c.path("bin"), 0o755))
	require.NoError(t, os.WriteFile(installed, []byte("someone else's"), 0o755))
	out, err := c.program(binary, "update").CombinedOutput()
	require.Error(t, err)
	assert.Contains(t, string(out), "is not Reprise")

	size := c.placeProgram(installed, "older") - int64(len("older"))
	liveState := c.agent(installed, "mcp")
	assert.Contains(t, liveState(), `"offline"`)
	before := c.daemonAddress()

	assert.Contains(t, c.succeeds("update"), "Installed the script")
	now, err := os.Stat(installed)
	require.NoError(t, err)
	assert.Equal(t, size, now.Size())
	assert.NotEqual(t, before.PID, c.daemonAddress().PID)
	c.openLive()
	c.connected()
	assert.Contains(t, liveState(), `"connected"`)
}

func TestAHomeAndAScriptOfFormatOneUpgradeAsTheManualSays(t *testing.T) {
	c := newComputer(t)
	require.NoError(t, os.CopyFS(c.home, os.DirFS(filepath.Join(storedHomes, "format-1"))))
	c.installStoredScript("format-1-script.zip")
	c.openLive()
	c.until("the old script", func() bool { return c.doctor().Script != nil })
	assert.Equal(t, install.VersionMismatch, c.doctor().State)

	c.succeeds("shutdown")
	assert.Contains(t, c.succeeds("install"), "Replaced the script")
	assert.NoDirExists(t, filepath.Join(c.home, install.KeptFolder), "it is known to be unedited")
	assert.Equal(t, install.NotRestarted, c.doctor().State)
	assert.Contains(t, c.succeeds("status"), "restart Live")

	c.live.Kill()
	c.openLive()
	c.connected()
	assert.Equal(t, install.Connected, c.doctor().State)
	assert.Len(t, c.captures(), 2)
	assert.NotEmpty(t, call(c.rig, api.GetInstrumentComparison, api.GetComparisonInput{}).Comparisons)
	do(c.rig, api.SetTrack, c.mutingBass())
	assert.Equal(t, true, c.live.See("track('Bass').mute"))
}

// installStoredScript unpacks a script as an earlier release installed it, and points it at the rig's home.
func (c computer) installStoredScript(name string) {
	archive, err := zip.OpenReader(filepath.Join(storedHomes, name))
	require.NoError(c.t, err)
	defer archive.Close()
	require.NoError(c.t, os.CopyFS(c.scriptDir, archive))
	var config script.Config
	path := filepath.Join(c.scriptDir, script.ConfigFile)
	readJSONFile(c.t, path, &config)
	config.Home = c.home
	text, err := json.Marshal(config)
	require.NoError(c.t, err)
	require.NoError(c.t, os.WriteFile(path, text, 0o600))
}
