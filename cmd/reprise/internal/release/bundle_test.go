package main

import (
	"archive/zip"
	"bytes"
	"encoding/json"
	"io/fs"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestABundlesManifestNamesAProgramThatCanRun(t *testing.T) {
	name, packed, err := target{"darwin", "arm64"}.bundle("v1.2.3", sample)
	require.NoError(t, err)
	require.Equal(t, "reprise_v1.2.3_darwin_arm64.mcpb", name)
	archive, err := zip.NewReader(bytes.NewReader(packed), int64(len(packed)))
	require.NoError(t, err)
	text, err := fs.ReadFile(archive, "manifest.json")
	require.NoError(t, err)
	var manifest struct {
		Server struct {
			EntryPoint string `json:"entry_point"`
		}
	}
	require.NoError(t, json.Unmarshal(text, &manifest))
	program, err := fs.Stat(archive, manifest.Server.EntryPoint)
	require.NoError(t, err)
	require.EqualValues(t, 0o755, program.Mode())
}

func TestOnlyTheWindowsBundleRunsItsDaemonFromACopy(t *testing.T) {
	args := func(system string) any {
		return target{system, "amd64"}.manifest("v1.2.3", "reprise")["server"].(object)["mcp_config"].(object)["args"]
	}
	require.Contains(t, args("windows"), "--daemon-from-copy")
	require.NotContains(t, args("darwin"), "--daemon-from-copy")
}

func TestAnyReleaseNameGivesASemanticVersion(t *testing.T) {
	for name, want := range map[string]string{
		"v1.2.3": "1.2.3", "1.2": "1.2.0", "v1.2.3-4-gabc-dirty": "1.2.3-4-gabc-dirty", "5ebd970": "0.0.0-g5ebd970", "1234567": "0.0.0-g1234567",
	} {
		require.Equal(t, want, semanticVersion(name))
	}
}
