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
	t.Cleanup(func() { r.cli("shutdown") })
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
	session, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(c.t.Context(), &mcp.CommandTransport{Command: c.program(path, args...)}, nil)
	require.NoError(c.t, err)
	c.t.Cleanup(func() { assert.NoError(c.t, session.Close()) })
	return func() string {
		result, err := session.CallTool(c.t.Context(), &mcp.CallToolParams{Name: api.GetLiveState.Name})
		require.NoError(c.t, err)
		return result.Content[0].(*mcp.TextContent).Text
	}
}

func (c computer) daemonAddress() daemon.Address {
	address, err := daemon.ReadAddress(c.home)
	require.NoError(c.t, err)
	return address
}

func TestTheBundlesCommandAloneConnectsLive(t *testing.T) {
	c := newComputer(t)
	assert.Contains(t, c.agent(binary, "mcp", "--install-script=false")(), `"offline"`)
	assert.NoDirExists(t, c.scriptDir)

	// An earlier bundle has left its daemon running.
	earlier := c.daemonAddress()
	earlier.Build = ""
	text, err := json.Marshal(earlier)
	require.NoError(t, err)
	require.NoError(t, os.WriteFile(filepath.Join(c.home, "daemon.json"), text, 0o600))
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

func TestUpdatingReplacesAProgramThatAnAgentIsRunning(t *testing.T) {
	c := newComputer(t)
	installed := filepath.Join(c.path("bin"), filepath.Base(binary))
	require.NoError(t, os.Mkdir(c.path("bin"), 0o755))
	require.NoError(t, os.WriteFile(installed, []byte("someone else's"), 0o755))
	out, err := c.program(binary, "update").CombinedOutput()
	require.Error(t, err)
	assert.Contains(t, string(out), "is not Reprise")

	program, err := os.ReadFile(binary)
	require.NoError(t, err)
	require.NoError(t, os.WriteFile(installed, append(program, "older"...), 0o755))
	// Another test's child may hold the file open for writing until it has started its own program.
	c.until("the copy to run", func() bool { return c.program(installed, "version").Run() == nil })
	liveState := c.agent(installed, "mcp")
	assert.Contains(t, liveState(), `"offline"`)
	before := c.daemonAddress()

	assert.Contains(t, c.succeeds("update"), "Installed the script")
	now, err := os.Stat(installed)
	require.NoError(t, err)
	assert.EqualValues(t, len(program), now.Size())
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
