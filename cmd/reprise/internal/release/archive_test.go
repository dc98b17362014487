package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"io/fs"
	"os"
	"path"
	"regexp"
	"runtime"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
)

var sample = []file{{"reprise", 0o755, []byte("program")}, {"docs/install.md", 0o644, []byte("page")}}

func TestTheProgramUnpacksReadyToRun(t *testing.T) {
	name, packed, err := target{"darwin", "arm64"}.pack("v1", sample)
	require.NoError(t, err)
	require.Equal(t, "reprise_v1_darwin_arm64.tar.gz", name)
	plain, err := gzip.NewReader(bytes.NewReader(packed))
	require.NoError(t, err)
	header, err := tar.NewReader(plain).Next()
	require.NoError(t, err)
	require.Equal(t, "reprise_v1_darwin_arm64/reprise", header.Name)
	require.EqualValues(t, 0o755, header.Mode)
}

func TestWindowsGetsAZip(t *testing.T) {
	name, packed, err := target{"windows", "amd64"}.pack("v1", sample)
	require.NoError(t, err)
	require.Equal(t, "reprise_v1_windows_amd64.zip", name)
	archive, err := zip.NewReader(bytes.NewReader(packed), int64(len(packed)))
	require.NoError(t, err)
	page, err := fs.ReadFile(archive, "reprise_v1_windows_amd64/docs/install.md")
	require.NoError(t, err)
	require.Equal(t, "page", string(page))
}

func TestTheManualLinksOnlyToWhatShipsWithIt(t *testing.T) {
	manual, err := readManual(os.DirFS("../../../.."))
	require.NoError(t, err)
	link := regexp.MustCompile(`\]\(([^):#]+)[)#]`)
	for _, page := range manual {
		if path.Ext(page.name) != ".md" {
			continue
		}
		for _, match := range link.FindAllSubmatch(page.content, -1) {
			to := path.Join(path.Dir(page.name), string(match[1]))
			require.True(t, slices.ContainsFunc(manual, func(f file) bool { return f.name == to }), "%s links to %s", page.name, to)
		}
	}
}

func TestTheLicenceOfWhatIsLinkedInShipsOnce(t *testing.T) {
	t.Chdir("../../../..")
	notices, err := target{runtime.GOOS, runtime.GOARCH}.notices()
	require.NoError(t, err)
	require.Equal(t, 1, bytes.Count(notices, []byte("===== github.com/spf13/cobra:")))
	require.LessOrEqual(t, bytes.Count(notices, []byte("===== Go:")), 1) // some distributions move Go's
}
