package agentconfig

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"
)

var launch = Launch{`C:\Program Files\reprise.exe`, []string{"mcp"}, map[string]string{"REPRISE_HOME": `D:\new`}}

func clientOf(t *testing.T, system, folder, name string) Client {
	client, err := User{system, folder, func(string) string { return "" }}.Client(name)
	require.NoError(t, err)
	return client
}

func write(t *testing.T, path, text string) {
	require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o700))
	require.NoError(t, os.WriteFile(path, []byte(text), 0o600))
}

func read(t *testing.T, path string) string {
	text, err := os.ReadFile(path)
	require.NoError(t, err)
	return string(text)
}

func TestAddingKeepsEveryOtherSettingAndLeavesABackup(t *testing.T) {
	for _, c := range []struct {
		client, old string
		kept        []string
	}{
		{"cursor", "\ufeff" + `{"z":12345678901234567890,"mcpServers":{"other":{"command":"<é>"}}}`, []string{"12345678901234567890", `"<é>"`}},
		{"claude-code", `{"mcpServers":{"reprise":{"command":"/old","args":["mcp","--profile","read"],"env":{"A":"b"}}}}`, []string{`"read"`, `"A": "b"`}},
		{"claude-desktop", "", nil},
		{"codex", "# mine\r\nmodel = \"x\"\r\n\r\n[mcp_servers.other]\r\ncommand = \"y\" # why", []string{"# mine\r\n", `"y" # why`}},
		{"codex", "[mcp_servers.reprise]\ncommand = \"/old\"\ntimeout = 9 # long\n[mcp_servers.reprise.env]\nA = \"b\"\n[z]\ncommand = 1\n", []string{"# long", "command = 1"}},
	} {
		client := clientOf(t, "darwin", t.TempDir(), c.client)
		write(t, client.File, c.old)
		backup, err := client.Add(launch)
		require.NoError(t, err, c.old)
		require.Equal(t, c.old, read(t, backup))
		for _, text := range append(c.kept, "reprise.exe", "REPRISE_HOME") {
			require.Contains(t, read(t, client.File), text)
		}
		has, err := client.Has(launch)
		require.NoError(t, err)
		require.True(t, has)
		backup, err = client.Add(launch)
		require.NoError(t, err)
		require.Empty(t, backup, "nothing is written twice")
	}
}

func TestAFileThatIsNotUnderstoodIsLeftAlone(t *testing.T) {
	for old, name := range map[string]string{
		"{ // mine\n}": "cursor", `[1]`: "cursor", `{"mcpServers":[]}`: "cursor", "= 1": "codex", "mcp_servers = { other = { command = \"y\" } }": "codex",
	} {
		client := clientOf(t, "darwin", t.TempDir(), name)
		write(t, client.File, old)
		_, err := client.Add(launch)
		require.ErrorContains(t, err, "left as it is", old)
		require.Equal(t, old, read(t, client.File))
	}
}

func TestThePackagedClaudeDesktopsOwnFileIsTheOneEdited(t *testing.T) {
	user := t.TempDir()
	plain := clientOf(t, "windows", user, "claude-desktop").File
	require.Equal(t, filepath.Join(user, "AppData", "Roaming", "Claude", "claude_desktop_config.json"), plain)
	write(t, plain, `{"theme":"dark"}`)
	app := filepath.Join(user, "AppData", "Local", "Packages", "Claude_abc")
	require.NoError(t, os.MkdirAll(app, 0o700))
	_, err := clientOf(t, "windows", user, "claude-desktop").Add(launch)
	require.NoError(t, err)
	require.Contains(t, read(t, filepath.Join(app, "LocalCache", "Roaming", "Claude", "claude_desktop_config.json")), "dark")
	require.Equal(t, `{"theme":"dark"}`, read(t, plain))
}

func TestWhatIsPastedQuotesAwkwardPaths(t *testing.T) {
	mac := Launch{"/Users/Zoë/Bob's $tools/reprise", []string{"mcp"}, map[string]string{"REPRISE_HOME": "/a b"}}
	require.Equal(t, `claude mcp add --scope user reprise --env 'REPRISE_HOME=/a b' -- '/Users/Zoë/Bob'\''s $tools/reprise' mcp`,
		mac.claudeCommand("darwin"))
	require.Equal(t, `[mcp_servers.reprise]
command = "C:\\Program Files\\reprise.exe"
args = ["mcp"]
env = { REPRISE_HOME = "D:\\new" }`, launch.toml())
}
