package simtest_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/reprise-live/reprise/live/sim/simtest"
)

func TestASavedSetOutlivesAKill(t *testing.T) {
	t.Parallel()
	file := filepath.Join(t.TempDir(), "my söng.json")
	live := simtest.Start(t, simtest.Options{})
	require.EqualValues(t, live.Pid(), live.See("__import__('os').getpid()"))
	live.ByHand("song.duplicate_track(index('Bass')); song.tracks[2].name = 'Kept'; track('Kept').set_data('tag', [1])")
	live.Command("save " + file)
	live.ByHand("song.create_midi_track(0)")
	live.Kill()
	require.ErrorIs(t, live.Process.ByHand("pass"), simtest.ErrGone)

	live = simtest.Start(t, simtest.Options{Set: file})
	require.Equal(t, []any{"Drums", "Bass", "Kept", "Chords"}, live.See("[t.name for t in song.tracks]"))
	require.Equal(t, []any{file, []any{1.0}}, live.See("song.file_path, track('Kept').get_data('tag', None)"))
}

func TestAKillFreesALockedTakeWithWhatItHadRecorded(t *testing.T) {
	t.Parallel()
	if runtime.GOOS == "windows" {
		t.Skip("there the lock is the system's own, and begins when the take ends")
	}
	live := simtest.Start(t, simtest.Options{Quirks: []string{"locked-takes"}})
	live.ByHand("take = song.create_audio_track(-1); take.arm = True; take.clip_slots[0].fire()")
	live.Until("song.current_song_time > 0.2")
	var path string
	live.SeeInto("take.clip_slots[0].clip.file_path", &path)
	_, err := os.ReadFile(path)
	require.Error(t, err)
	require.NotErrorIs(t, err, fs.ErrNotExist)

	live.Kill()
	require.Eventually(t, func() bool {
		audio, err := os.ReadFile(path)
		return err == nil && len(audio) > 4410*6
	}, time.Minute, 10*time.Millisecond)
}

// pair makes two sockets in Live, and sends from one to the other.
const pair = `
import socket
a, b = socket.socket(type=socket.SOCK_DGRAM), socket.socket(type=socket.SOCK_DGRAM)
for each in a, b:
    each.bind(("127.0.0.1", 0))
b.settimeout(30)
def exchange(sent, count):
    for letter in sent:
        a.sendto(letter.encode(), b.getsockname())
    return "".join(b.recvfrom(9)[0].decode() for _ in range(count))
`

func TestFaultsActOnBothDirections(t *testing.T) {
	t.Parallel()
	live := simtest.Start(t, simtest.Options{})
	live.ByHand(pair)
	for _, direction := range []string{"net.requests", "net.replies"} {
		live.ByHand("way = " + direction + `
way.delay_seconds = 600
way.drop, way.hold, way.repeat, way.reorder = (letter.__eq__ for letter in (b"d", b"h", b"r", b"o"))`)
		require.Equal(t, "rrxoz", live.See("exchange('dhroxz', 5)"), direction)
		require.Equal(t, []any{1.0, "hy"}, live.See("way.release(), exchange('y', 2)"), direction)
		live.ByHand("net.heal()")
		require.Equal(t, "d", live.See("exchange('d', 1)"), direction)
	}
}

func TestTheHandWorksWhileScriptsAreHeldUp(t *testing.T) {
	t.Parallel()
	live := simtest.Start(t, simtest.Options{Quirks: []string{"dialogs-block"}})
	live.ByHand("ui.open_dialog('Sure?'); ui.reset_timing(); song.start_playing()")
	live.Until("song.current_song_time > 0.5")
	require.EqualValues(t, 0, live.See("ui.timing()['callbacks']"))
	live.ByHand("ui.close_dialog()")
	live.Until("ui.timing()['callbacks']")
	require.ErrorContains(t, live.Process.ByHand("song.delete_track(9)"), "IndexError")
	require.ErrorContains(t, live.Process.Command("open nowhere"), "no such file")
}
