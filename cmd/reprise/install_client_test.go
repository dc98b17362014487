package main

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/reprise-live/reprise/cmd/reprise/internal/agentconfig"
)

func installForAgent(t *testing.T, args ...string) (code int, stdout, stderr string) {
	var out, notes strings.Builder
	code = run(t.Context(), append([]string{"install"}, args...), strings.NewReader(""), &out, &notes)
	return code, out.String(), notes.String()
}

func TestClientSetupNamesThisProgramAndItsHome(t *testing.T) {
	home := filepath.Join(t.TempDir(), "Zoë's home")
	t.Setenv(homeVariable, home)
	program, err := os.Executable()
	require.NoError(t, err)
	for _, client := range []string{"claude-desktop", "cursor"} {
		code, stdout, stderr := installForAgent(t, "--client", client)
		require.Zero(t, code, stderr)
		var config map[string]map[string]agentconfig.Launch
		require.NoError(t, json.Unmarshal([]byte(stdout), &config))
		require.Equal(t, agentconfig.Launch{Command: program, Args: []string{"mcp"}, Env: map[string]string{homeVariable: home}}, config["mcpServers"]["reprise"])
	}
	require.NoDirExists(t, home, "printing a set-up installs nothing")
}

func TestAClientsSettingsAreEditedOnlyWithConsent(t *testing.T) {
	user := t.TempDir()
	t.Setenv("HOME", user)
	t.Setenv("USERPROFILE", user)
	settings := filepath.Join(user, ".cursor", "mcp.json")
	for _, flags := range [][]string{{}, {"--print"}, {"--print", "--yes"}, {"--yes"}} {
		require.NoFileExists(t, settings)
		code, _, stderr := installForAgent(t, append([]string{"--client", "cursor"}, flags...)...)
		require.Zero(t, code, stderr)
		require.Contains(t, stderr, settings)
	}
	require.FileExists(t, settings)
}

func TestAnUnknownClientIsRefusedBeforeAnythingIsWritten(t *testing.T) {
	skills := filepath.Join(t.TempDir(), "skills")
	code, _, stderr := installForAgent(t, "--client", "vim", "--skill", skills)
	require.Equal(t, 1, code)
	require.Contains(t, stderr, agentconfig.Names)
	require.NoDirExists(t, skills)
}

func TestTheSkillGetsOneFolderOfItsOwn(t *testing.T) {
	skills := t.TempDir()
	folder := filepath.Join(skills, "resume-after-interruption")
	for _, dir := range []string{skills, folder} {
		code, _, stderr := installForAgent(t, "--skill", dir)
		require.Zero(t, code, stderr)
	}
	require.FileExists(t, filepath.Join(folder, "SKILL.md"))
	require.NoDirExists(t, filepath.Join(folder, "resume-after-interruption"))
}
