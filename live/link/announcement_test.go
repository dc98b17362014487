package link

import (
	"encoding/json"
	"net"
	"os"
	"os/exec"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/reprise-live/reprise/live"
)

func TestOnlyTheAnnouncementOfARunningScriptCounts(t *testing.T) {
	exited := exec.Command(os.Args[0], "-test.run=^$")
	require.NoError(t, exited.Run())
	home, now := t.TempDir(), live.UnixTime(time.Now().Unix())
	require.NoError(t, os.Mkdir(folder(home), 0o700))
	for _, a := range []Announcement{
		{Epoch: "00000000000a", PID: os.Getpid(), AnnouncedAt: now},
		{Epoch: "00000000000b", PID: exited.Process.Pid, AnnouncedAt: now},
		{Epoch: "00000000000c", PID: os.Getpid(), AnnouncedAt: now - 86400}, // its pid has been reused
		{Epoch: "00000000000d", PID: os.Getpid(), AnnouncedAt: now},         // its log is closed
	} {
		a.Port = 1
		text, err := json.Marshal(a)
		require.NoError(t, err)
		require.NoError(t, os.WriteFile(fileOf(home, a.Epoch, announcementExtension), text, 0o600))
	}
	require.NoError(t, os.WriteFile(fileOf(home, "00000000000d", logExtension), []byte(`{"event":"opened"}`+"\n"+`{"event":"closed","began":0}`+"\n"), 0o600))
	require.NoError(t, os.WriteFile(fileOf(home, "00000000000e", announcementExtension), []byte(`{"epoch":`), 0o600))

	running, err := Announcements(home)
	require.NoError(t, err)
	require.Len(t, running, 1)
	assert.Equal(t, live.Epoch("00000000000a"), running[0].Epoch)
	assert.False(t, running[0].Process.Dead())
	assert.True(t, Process{PID: os.Getpid(), Start: "earlier"}.Dead(), "a process is its pid and its start")
}

func TestAClockThatWasSetDoesNotHideAScriptThatHoldsItsPort(t *testing.T) {
	socket, err := net.ListenUDP("udp4", &net.UDPAddr{IP: net.IPv4(127, 0, 0, 1)})
	require.NoError(t, err)
	defer socket.Close()
	home := t.TempDir()
	require.NoError(t, os.Mkdir(folder(home), 0o700))
	a := Announcement{Epoch: "00000000000a", PID: os.Getpid(), Port: socket.LocalAddr().(*net.UDPAddr).Port, AnnouncedAt: 1}
	text, err := json.Marshal(a)
	require.NoError(t, err)
	require.NoError(t, os.WriteFile(fileOf(home, a.Epoch, announcementExtension), text, 0o600))
	running, err := Announcements(home)
	require.NoError(t, err)
	assert.Len(t, running, 1)
}

func TestADeadlineIsGivenOnTheScriptsOwnClock(t *testing.T) {
	heard := time.Now()
	assert.InDelta(t, 105.5, scriptClock{100, heard}.at(heard.Add(5500*time.Millisecond)), 1e-9)
}
