package scenario

import (
	"bytes"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/reprise-live/reprise/bridge/api"
	"github.com/reprise-live/reprise/bridge/client"
	"github.com/reprise-live/reprise/live/sim/simtest"
)

// patience bounds every wait. It is long because machines that run tests are loaded.
const patience = 40 * time.Second

// rig is a home with a simulated Live and a daemon.
type rig struct {
	t testing.TB
	// dir is for the test's own files, and home is inside it.
	dir, home string
	quirks    []string
	live      *simtest.Live
	client    *client.Client

	daemon *exec.Cmd
	exited chan struct{}
}

// start gives a parallel test the demo Set, a daemon, and a connection between them.
func start(t *testing.T, quirks ...string) *rig {
	t.Helper()
	t.Parallel()
	r := newRig(t, quirks...)
	r.startLive("")
	r.startDaemon()
	r.connected()
	return r
}

// newRig starts nothing yet.
func newRig(t testing.TB, quirks ...string) *rig {
	t.Helper()
	dir := t.TempDir()
	r := &rig{t: t, dir: dir, home: filepath.Join(dir, "home"), quirks: quirks}
	r.client = client.New(r.home, client.Options{Name: "test", NoStart: true})
	t.Cleanup(r.close)
	return r
}

// startLive starts a Live on a saved Set, or on the demo Set.
func (r *rig) startLive(set string) {
	r.t.Helper()
	live := simtest.Start(r.t, simtest.Options{Home: r.home, Set: set, Quirks: r.quirks, Record: r.path("record"), Temp: r.dir})
	r.t.Cleanup(func() { assert.NotContains(r.t, live.Log(), "Traceback", "the script must not fail") })
	r.live = live
}

func (r *rig) path(name string) string { return filepath.Join(r.dir, name) }

// command returns the program, set to use the rig's home.
func (r *rig) command(args ...string) *exec.Cmd {
	cmd := exec.Command(binary, args...)
	cmd.Env = append(os.Environ(), "REPRISE_HOME="+r.home, "GORACE=atexit_sleep_ms=0")
	return cmd
}

// cli runs a command to its end, and returns its output and exit code.
func (r *rig) cli(args ...string) (stdout, stderr string, code int) {
	r.t.Helper()
	var out, errs bytes.Buffer
	cmd := r.command(args...)
	cmd.Stdout, cmd.Stderr = &out, &errs
	if err := cmd.Run(); cmd.ProcessState == nil {
		require.NoError(r.t, err)
	}
	return out.String(), errs.String(), cmd.ProcessState.ExitCode()
}

// startDaemon starts a daemon with these further environment variables.
func (r *rig) startDaemon(env ...string) {
	r.t.Helper()
	output, err := os.OpenFile(r.path("daemon.out"), os.O_CREATE|os.O_APPEND|os.O_WRONLY, 0o600)
	require.NoError(r.t, err)
	defer output.Close()
	cmd, exited := r.command("serve"), make(chan struct{})
	cmd.Env, cmd.Stderr = append(cmd.Env, env...), output
	require.NoError(r.t, cmd.Start())
	r.daemon, r.exited = cmd, exited
	go func() {
		_ = cmd.Wait()
		close(exited)
	}()
	r.until("the daemon", func() bool {
		var address struct{ PID int }
		text, _ := os.ReadFile(filepath.Join(r.home, "daemon.json"))
		return json.Unmarshal(text, &address) == nil && address.PID == cmd.Process.Pid
	})
}

// killDaemon kills the daemon, as a crash does.
func (r *rig) killDaemon() {
	if r.daemon != nil {
		_ = r.daemon.Process.Kill()
		<-r.exited
	}
}

// restartDaemon kills the daemon and starts another.
func (r *rig) restartDaemon(env ...string) {
	r.t.Helper()
	r.killDaemon()
	r.startDaemon(env...)
}

// crashPoints are the places in a write where the daemon can be made to die, in order.
var crashPoints = []string{"before-commit", "after-commit", "after-send", "after-receipt", "after-settling"}

// crashAt restarts the daemon so that it dies at a point of an operation's nth write, counted from 1.
func (r *rig) crashAt(point, operation, nth string) {
	r.t.Helper()
	r.restartDaemon("REPRISE_CRASH=" + point + ":" + operation + ":" + nth)
}

// crashed waits for the daemon to die at its crash point.
func (r *rig) crashed() {
	r.t.Helper()
	select {
	case <-r.exited:
	case <-time.After(patience):
		r.t.Fatal("the daemon never reached its crash point")
	}
}

// until waits for a condition.
func (r *rig) until(what string, holds func() bool) {
	r.t.Helper()
	// Looks often at first, so that a short wait is not rounded up.
	for began := time.Now(); !holds(); time.Sleep(min(time.Millisecond+time.Since(began)/20, 30*time.Millisecond)) {
		if time.Since(began) > patience {
			r.t.Fatalf("timed out waiting for %s", what)
		}
	}
}

// connected waits until the daemon reads the Set that is open.
func (r *rig) connected() {
	r.t.Helper()
	r.until("Live", func() bool { return call(r, api.GetLiveState, api.None{}).Live == api.Connected })
}

// trackNames returns the names of the Set's tracks, as Live itself has them.
func (r *rig) trackNames() (names []string) {
	r.t.Helper()
	r.live.SeeInto("[t.name for t in song.tracks]", &names)
	return names
}

// track returns the first track with a name, as the daemon lists it.
// recordByHand has the producer record a beat into the first slot of an audio track, in place of what is there.
func (r *rig) recordByHand(track string) {
	r.t.Helper()
	slot := track + ".clip_slots[0]"
	r.live.ByHand("if " + slot + ".has_clip: " + slot + ".delete_clip()\n" + track + ".arm = True\n" + slot + ".fire(record_length=1.0)")
	r.live.Until(slot + ".has_clip and " + slot + ".is_playing and not " + slot + ".is_recording")
	r.live.ByHand("song.stop_playing(); " + track + ".arm = False")
}

func (r *rig) track(name string) api.TrackSummary {
	r.t.Helper()
	tracks := call(r, api.ListTracks, api.None{}).Tracks
	at := slices.IndexFunc(tracks, func(t api.TrackSummary) bool { return t.Name == name })
	require.GreaterOrEqual(r.t, at, 0, "no track is called %q", name)
	return tracks[at]
}

// part returns the ids of a track and its first clip.
func (r *rig) part(name string) api.Part {
	r.t.Helper()
	track := r.track(name)
	return api.Part{TrackID: track.TrackID, ClipID: track.Clips[0].ClipID}
}

// settled waits until an operation is no longer running.
func (r *rig) settled(id string) (operation *api.OperationRecord) {
	r.t.Helper()
	r.until("an outcome", func() bool {
		operation = call(r, api.GetOperation, api.GetOperationInput{OperationID: id}).Operation
		return operation.Outcome != api.Running
	})
	return operation
}

// touches returns the lines of the simulator's own record in which Reprise's script changed something.
func (r *rig) touches() (lines []string) {
	text, _ := os.ReadFile(r.path("record"))
	for line := range strings.Lines(string(text)) {
		if strings.Contains(line, `"script": "Reprise"`) {
			lines = append(lines, line)
		}
	}
	return lines
}

// awaitCall waits until Reprise's script has made a call. Unlike what the call did, its record does not pass.
func (r *rig) awaitCall(member string) {
	r.t.Helper()
	r.until(member, func() bool { return strings.Contains(strings.Join(r.touches(), ""), `"`+member+`"`) })
}

var began = regexp.MustCompile(`"event":"began".*"write":"(\w+)"`)

func (r *rig) close() {
	r.killDaemon()
	logs, _ := filepath.Glob(filepath.Join(r.home, "live", "*.log"))
	seen := map[string]bool{}
	for _, log := range logs {
		text, _ := os.ReadFile(log)
		for _, match := range began.FindAllStringSubmatch(string(text), -1) {
			assert.False(r.t, seen[match[1]], "%s ran twice", match[1])
			seen[match[1]] = true
		}
	}
	output, _ := os.ReadFile(r.path("daemon.out"))
	log, _ := os.ReadFile(filepath.Join(r.home, "daemon.log"))
	for _, trouble := range []string{"DATA RACE", "panic"} {
		assert.NotContains(r.t, string(output)+string(log), trouble)
	}
	if r.t.Failed() {
		r.t.Logf("the daemon's log:\n%s%s", log, output)
	}
}
