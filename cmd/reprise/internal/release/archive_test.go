package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"io/fs"
	"runtime"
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

func TestTheLicenceOfWhatIsLinkedInShipsOnce(t *testing.T) {
	t.Chdir("../../../..")
	notices, err := target{runtime.GOOS, runtime.GOARCH}.notices()
	require.NoError(t, err)
	require.Equal(t, 1, bytes.Count(notices, []byte("===== github.com/spf13/cobra:")))
	require.LessOrEqual(t, bytes.Count(notices, []byte("===== Go:")), 1) // some distributions move Go's
}
