package main

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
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
		var config map[string]map[string]mcpLaunch
		require.NoError(t, json.Unmarshal([]byte(stdout), &config))
		require.Equal(t, mcpLaunch{program, []string{"mcp"}, map[string]string{homeVariable: home}}, config["mcpServers"]["reprise"])
	}
	require.NoDirExists(t, home, "printing a set-up installs nothing")
}

func TestClientSetupQuotesAwkwardPaths(t *testing.T) {
	mac := mcpLaunch{"/Users/Zoë/Bob's $tools/reprise", []string{"mcp"}, map[string]string{homeVariable: "/a b"}}
	require.Equal(t, `claude mcp add --scope user reprise --env 'REPRISE_HOME=/a b' -- '/Users/Zoë/Bob'\''s $tools/reprise' mcp`,
		mac.claudeCommand("darwin"))

	windows := mcpLaunch{`C:\Program Files\reprise.exe`, []string{"mcp"}, map[string]string{homeVariable: `D:\new`}}
	where, setup, err := windows.setup("codex", "windows")
	require.NoError(t, err)
	require.Contains(t, where, `%USERPROFILE%\.codex\config.toml`)
	require.Equal(t, `[mcp_servers.reprise]
command = "C:\\Program Files\\reprise.exe"
args = ["mcp"]
env = { REPRISE_HOME = "D:\\new" }`, setup)
}

func TestAnUnknownClientIsRefusedBeforeAnythingIsWritten(t *testing.T) {
	skills := filepath.Join(t.TempDir(), "skills")
	code, _, stderr := installForAgent(t, "--client", "vim", "--skill", skills)
	require.Equal(t, 1, code)
	require.Contains(t, stderr, agentClients)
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
