package main

import (
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"runtime"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/reprise-live/reprise/bridge/api"
	"github.com/reprise-live/reprise/bridge/daemon"
	"github.com/reprise-live/reprise/live"
	"github.com/reprise-live/reprise/live/install"
	"github.com/reprise-live/reprise/live/link"
	"github.com/reprise-live/reprise/live/script"
)

// withoutLive hides any Live that the computer running the tests has.
func withoutLive(t *testing.T) {
	for _, name := range []string{"HOME", "USERPROFILE", "APPDATA", "LOCALAPPDATA", "ProgramData"} {
		t.Setenv(name, t.TempDir())
	}
}

func TestDoctorNeedsNoDaemonAndMakesNothing(t *testing.T) {
	withoutLive(t)
	home := filepath.Join(t.TempDir(), "home")
	t.Setenv(homeVariable, home)
	require.Contains(t, command(t, "", "doctor").stdout, "reprise install")
	found := decoded[checkup](t, command(t, "", "doctor", "--json"), 1)
	require.Equal(t, install.NotInstalled, found.State)
	require.Equal(t, "not_running", found.Daemon.State)
	require.NoDirExists(t, home)

	library := t.TempDir()
	require.Contains(t, command(t, "", "install", "--dir", library).stdout, "Control Surface")
	require.FileExists(t, filepath.Join(library, "Remote Scripts", script.Name, "version.py"))
	require.Equal(t, install.LiveClosed, decoded[checkup](t, command(t, "", "doctor", "--json"), 1).State)
}

func TestDoctorSeesLivePastADaemonThatDoesNotAnswer(t *testing.T) {
	home := t.TempDir()
	owner, err := daemon.Claim(t.Context(), home)
	require.NoError(t, err)
	defer func() { require.NoError(t, owner.Release()) }()
	announcement, err := json.Marshal(link.Announcement{Epoch: "0123456789ab", PID: os.Getpid(), Port: 1,
		AnnouncedAt: live.UnixTime(time.Now().Unix()), Version: script.Version, LiveVersion: link.Version{12, 1, 5}})
	require.NoError(t, err)
	require.NoError(t, os.Mkdir(filepath.Join(home, "live"), 0o700))
	require.NoError(t, os.WriteFile(filepath.Join(home, "live", "0123456789ab.json"), announcement, 0o600))

	ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
	defer cancel()
	found := examine(ctx, install.Machine{}, home)
	require.Equal(t, install.Connected, found.State)
	require.Equal(t, "failing", found.Daemon.State)
	require.False(t, found.Healthy)
	require.NotContains(t, found.report(), home)
}

func TestDoctorDoesNotAdviseEndingADaemonThatIsOnlyAtALimit(t *testing.T) {
	home, _ := serveScripted(t, func(any) (any, error) { return nil, api.Errorf(api.CodeLimitExceeded, "too many calls") })
	health := examine(t.Context(), install.Machine{}, home).Daemon
	require.Equal(t, api.CodeLimitExceeded, health.Code)
	require.Contains(t, health.Fix, "Close the clients")
}

func TestDoctorBlamesNoDaemonForAHomeThatIsAFile(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows calls a path through a file absent")
	}
	home := filepath.Join(t.TempDir(), "file")
	require.NoError(t, os.WriteFile(home, nil, 0o600))
	require.Equal(t, fixHome, examine(t.Context(), install.Machine{}, home).Daemon.Fix)
}

func TestTheReportHoldsNothingPrivate(t *testing.T) {
	withoutLive(t)
	home, _ := serveScripted(t, func(any) (any, error) {
		return api.LiveState{SetPath: new("private.als"), Storage: &api.Fault{Code: api.CodeStorageFailed, Message: "private"}}, nil
	})
	address, err := daemon.ReadAddress(home)
	require.NoError(t, err)
	require.Zero(t, command(t, "", "install", "--dir", filepath.Join(t.TempDir(), "private")).code)
	report := command(t, "", "doctor", "--report").stdout
	require.Contains(t, report, "storage_failed")
	for _, secret := range []string{"private", home, address.Token} {
		require.NotContains(t, report, secret)
	}
}

func TestDoctorTellsOfAFileThatOnlyTheDaemonIsForbidden(t *testing.T) {
	withoutLive(t)
	serveScripted(t, func(any) (any, error) {
		return api.FileAccess{Forbidden: []api.ForbiddenFile{{Kind: "set", Path: "private.als", Message: "the cure"}}}, nil
	})
	found := command(t, "", "doctor")
	require.Equal(t, 1, found.code)
	require.Contains(t, found.stdout, "may not read private.als")
	require.Contains(t, found.stdout, "the cure")
	require.NotContains(t, command(t, "", "doctor", "--report").stdout, "private")
}
