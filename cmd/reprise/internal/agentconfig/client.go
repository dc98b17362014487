// Package agentconfig adds Reprise to the settings of an agent's client.
//
// It changes Reprise's own entry and nothing else, keeps a copy of the file as it
// was, and leaves alone a file that it does not understand.
package agentconfig

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
)

// Names lists the clients, as a phrase.
const Names = "claude-code, claude-desktop, cursor or codex"

// User says where one person's programs keep their settings.
type User struct {
	// System is a value of GOOS.
	System string
	Folder string
	Getenv func(string) string
}

// Client is a program that runs agents.
type Client struct {
	// File holds its settings, and need not exist.
	File string
	// Restart tells a person how to make it read them.
	Restart string

	name, system string
	// hidden is a file that the client reads only while File does not exist.
	hidden string
}

// Client finds a client's settings.
func (u User) Client(name string) (Client, error) {
	c := Client{name: name, system: u.System}
	switch name {
	case "claude-code":
		c.File, c.Restart = filepath.Join(cmp.Or(u.Getenv("CLAUDE_CONFIG_DIR"), u.Folder), ".claude.json"), "restart Claude Code"
	case "claude-desktop":
		c.File, c.hidden = u.claudeDesktopFile()
		c.Restart = "quit Claude and open it again"
	case "cursor":
		c.File, c.Restart = filepath.Join(u.Folder, ".cursor", "mcp.json"), "restart Cursor"
	case "codex":
		c.File, c.Restart = filepath.Join(cmp.Or(u.Getenv("CODEX_HOME"), filepath.Join(u.Folder, ".codex")), "config.toml"), "restart Codex"
	default:
		return c, fmt.Errorf("--client must be %s, not %q", Names, name)
	}
	return c, nil
}

// claudeDesktopFile prefers the packaged app's own copy of AppData, which is the one that it reads.
// Away from Windows and macOS it looks where Windows would if Windows's variables are set.
func (u User) claudeDesktopFile() (file, hidden string) {
	const name = "claude_desktop_config.json"
	if u.System == "darwin" || u.System != "windows" && u.Getenv("APPDATA")+u.Getenv("LOCALAPPDATA") == "" {
		return filepath.Join(u.Folder, "Library", "Application Support", "Claude", name), ""
	}
	plain := filepath.Join(cmp.Or(u.Getenv("APPDATA"), filepath.Join(u.Folder, "AppData", "Roaming")), "Claude", name)
	packages := filepath.Join(cmp.Or(u.Getenv("LOCALAPPDATA"), filepath.Join(u.Folder, "AppData", "Local")), "Packages")
	installed, _ := os.ReadDir(packages) // with none, the app is not packaged
	file = plain
	for _, each := range installed {
		if ours, _ := filepath.Match("Claude_*", each.Name()); ours && each.IsDir() {
			file, hidden = filepath.Join(packages, each.Name(), "LocalCache", "Roaming", "Claude", name), plain
			if _, err := os.Stat(file); err == nil {
				break
			}
		}
	}
	return file, hidden
}

// Entry returns what is added to the client's settings.
func (c Client) Entry(l Launch) (string, error) {
	if c.name == "codex" {
		return l.toml(), nil
	}
	return l.json()
}

// ByHand returns what a person would paste to set the client up, and where.
func (c Client) ByHand(l Launch) (where, text string, err error) {
	if c.name == "claude-code" {
		return "Run this once:", l.claudeCommand(c.system), nil
	}
	text, err = c.Entry(l)
	return fmt.Sprintf("Merge this into %s, then %s:", c.File, c.Restart), text, err
}
