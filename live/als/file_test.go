package als

import (
	"bytes"
	"compress/gzip"
	"errors"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"github.com/reprise-live/reprise/live/diff"
)

func pack(t testing.TB, text string) string {
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	_, err := io.WriteString(w, text)
	require.NoError(t, errors.Join(err, w.Close()))
	return packed.String()
}

func causeOf(t *testing.T, err error) Cause {
	failure, ok := errors.AsType[*Error](err)
	require.True(t, ok, "%v", err)
	return failure.Cause
}

// allocated returns how many bytes work asked for in all, which is more than it held at any one time.
func allocated(work func()) int {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	work()
	runtime.ReadMemStats(&after)
	return int(after.TotalAlloc - before.TotalAlloc)
}

func TestHowTheXMLIsWrappedChangesNothing(t *testing.T) {
	plain := song(t)
	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(plain)
	require.NoError(t, err)
	for name, text := range map[string]string{
		"packed":                  pack(t, plain),
		"a byte after the stream": pack(t, plain) + "\n",
		"zeros after the stream":  pack(t, plain) + strings.Repeat("\x00", 512),
		"two streams":             pack(t, plain[:999]) + pack(t, plain[999:]),
		"CRLF":                    strings.ReplaceAll(plain, "\n", "\r\n"),
		"CR":                      strings.ReplaceAll(plain, "\n", "\r"),
		"a byte order mark":       pack(t, "\uFEFF"+plain),
		"UTF-16":                  wide,
		"single quotes":           strings.ReplaceAll(plain, `"`, `'`),
	} {
		assert.Equal(t, read(t, plain).Set, read(t, text).Set, name)
	}
}

func TestABadFileGivesItsCauseAndNoReading(t *testing.T) {
	plain := song(t)
	packed := pack(t, plain)
	for name, each := range map[string]struct {
		text  string
		cause Cause
	}{
		"empty":           {"", CutShort},
		"no checksum":     {packed[:len(packed)-6], CutShort},
		"a wrong sum":     {packed[:len(packed)-8] + "oops" + packed[len(packed)-4:], Damaged},
		"a hole":          {plain[:2000] + "\x00\x00" + plain[2002:], Damaged},
		"a lost line":     {strings.Replace(plain, "</Mixer>", "", 1), Damaged},
		"a merge":         {strings.Replace(plain, "<Freeze ", "<<<<<<< HEAD\n<Freeze ", 1), Damaged},
		"audio":           {"RIFF\x24\x00\x00\x00WAVE", NotASet},
		"other XML":       {`<?xml version="1.0"?><plist />`, NotASet},
		"a preset":        {pack(t, `<Ableton MinorVersion="12.0_12300"><Operator /></Ableton>`), NotASet},
		"an LFS pointer":  {"version https://git-lfs.github.com/spec/v1\n", NotASet},
		"Live 9":          {strings.Replace(plain, "12.0_12300", "9.5_326", 1), TooOld},
		"endless nesting": {"<Ableton>" + strings.Repeat("<a>", 1<<20), TooLarge},
		"empty tracks":    {"<Ableton><LiveSet><Tracks>" + strings.Repeat("<a/>", 1<<20), TooLarge},
	} {
		file, err := Read([]byte(each.text))
		assert.Nil(t, file, name)
		assert.Equal(t, each.cause, causeOf(t, err), "%s: %v", name, err)
	}
	for _, whole := range []string{plain, packed} {
		for length := 5; length < len(whole)-2; length += 97 {
			_, err := Read([]byte(whole[:length]))
			require.Equal(t, CutShort, causeOf(t, err), "%d bytes: %v", length, err)
		}
	}
}

func TestAFileThatUnpacksPastTheLimitIsRefusedWithoutTheMemory(t *testing.T) {
	huge := []byte(strings.Repeat(pack(t, strings.Repeat(" ", 1<<20)), 1+MaxSize>>20))
	var err error
	assert.Less(t, allocated(func() { _, err = Read(huge) }), MaxSize/16)
	assert.Equal(t, TooLarge, causeOf(t, err))
}

func TestAPathThatIsAbsentDuringASaveIsNotMissing(t *testing.T) {
	path := filepath.Join(t.TempDir(), "Song.als")
	_, err := ReadFile(path)
	assert.Equal(t, Missing, causeOf(t, err))
	require.NoError(t, os.WriteFile(filepath.Join(filepath.Dir(path), "AbletonTmp-0001"), nil, 0o600))
	_, err = ReadFile(path)
	assert.Equal(t, Saving, causeOf(t, err))
	_, err = ReadFile(filepath.Dir(path))
	assert.Equal(t, NotASet, causeOf(t, err))
}

func TestBackupsAreThoseOfTheOneSetOldestFirst(t *testing.T) {
	folder := filepath.Join(t.TempDir(), "Backup")
	require.NoError(t, os.Mkdir(folder, 0o700))
	for _, name := range []string{"Café [2] [2026-01-02 090000].als", "Cafe\u0301 [2] [2025-12-31 235959].ALS", "Café [2] v2 [2026-03-01 120000].als"} {
		require.NoError(t, os.WriteFile(filepath.Join(folder, name), nil, 0o600))
	}
	backups := Backups(filepath.Join(folder, "..", "Café [2].ALS"))
	require.Len(t, backups, 2)
	assert.Equal(t, time.Date(2026, 1, 2, 9, 0, 0, 0, time.Local), backups[1].ReplacedAt)
}

// FuzzRead holds that any bytes give an error or a reading, and that a reading differs from itself in nothing.
func FuzzRead(f *testing.F) {
	plain := song(f)
	known := read(f, plain)
	f.Add([]byte(plain))
	f.Add([]byte(pack(f, plain)))
	f.Add([]byte(`<Ableton><LiveSet><Tracks><MidiTrack/><MidiTrack/><MainTrack/></Tracks><MainTrack/><Scenes><a/></Scenes></LiveSet></Ableton>`))
	f.Fuzz(func(t *testing.T, data []byte) {
		file, err := Read(data)
		if err != nil {
			causeOf(t, err)
			return
		}
		require.Empty(t, Changes(file, read(t, string(data))))
		for _, change := range append(Changes(known, file), Changes(file, known)...) {
			require.NotEmpty(t, diff.Word(change).Message)
		}
		require.NotContains(t, file.Blobs(), "")
	})
}
