package main

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
)

const agentClients = "claude-code, claude-desktop, cursor or codex"

// mcpLaunch is how a client starts "reprise mcp". Its paths are absolute, since
// a desktop app has neither the shell's PATH nor its variables.
type mcpLaunch struct {
	Command string            `json:"command"`
	Args    []string          `json:"args"`
	Env     map[string]string `json:"env,omitempty"`
}

// printClientSetup prints what to paste on out, and where to paste it on notes.
// It edits no client's settings.
func printClientSetup(out, notes io.Writer, client string) error {
	program, err := lastingExecutable()
	if err != nil {
		return err
	}
	launch := mcpLaunch{Command: program, Args: []string{"mcp"}}
	if os.Getenv(homeVariable) != "" {
		home, err := homePath()
		if err != nil {
			return err
		}
		launch.Env = map[string]string{homeVariable: home}
	}
	where, setup, err := launch.setup(client, runtime.GOOS)
	if err != nil {
		return err
	}
	if strings.Contains(program, "go-build") {
		fmt.Fprintln(notes, `Note: "go run" made this program in a temporary place. Use "go install", and ask that copy.`)
	}
	fmt.Fprintf(notes, "%s\n\n", where)
	_, err = fmt.Fprintln(out, safeLines(setup))
	return err
}

// lastingExecutable prefers this program's name on PATH, which a package manager
// keeps across upgrades, to the versioned file behind it.
func lastingExecutable() (string, error) {
	program, err := os.Executable()
	if err != nil {
		return "", fmt.Errorf("find this program: %w", err)
	}
	if onPath, err := exec.LookPath("reprise"); err == nil && filepath.IsAbs(onPath) {
		ours, oursErr := os.Stat(program)
		theirs, theirsErr := os.Stat(onPath)
		if oursErr == nil && theirsErr == nil && os.SameFile(ours, theirs) {
			return onPath, nil
		}
	}
	return program, nil
}

func (l mcpLaunch) setup(client, system string) (where, setup string, err error) {
	inUserFolder := func(path string) string {
		if system == "windows" {
			return `%USERPROFILE%\` + strings.ReplaceAll(path, "/", `\`)
		}
		return "~/" + path
	}
	switch client {
	case "claude-code":
		return "Run this once:", l.claudeCommand(system), nil
	case "claude-desktop":
		file := "~/Library/Application Support/Claude/claude_desktop_config.json"
		if system == "windows" {
			file = `%APPDATA%\Claude\claude_desktop_config.json`
		}
		setup, err = l.json()
		return "Merge this into " + file + " (Settings, Developer, Edit Config), then quit Claude and open it again:", setup, err
	case "cursor":
		setup, err = l.json()
		return "Merge this into " + inUserFolder(".cursor/mcp.json") + ", then restart Cursor:", setup, err
	case "codex":
		return "Add this to " + inUserFolder(".codex/config.toml") + ", then restart Codex:", l.toml(), nil
	default:
		return "", "", fmt.Errorf("--client must be %s, not %q", agentClients, client)
	}
}

func (l mcpLaunch) claudeCommand(system string) string {
	// --env takes any number of values, so it must not stand before the name.
	line := "claude mcp add --scope user reprise"
	for name, value := range l.Env {
		line += " --env " + shellWord(name+"="+value, system)
	}
	return line + " -- " + shellWord(l.Command, system) + " " + strings.Join(l.Args, " ")
}

var plainWord = regexp.MustCompile(`^[\w/.=-]+$`)

func shellWord(word, system string) string {
	switch {
	case plainWord.MatchString(word):
		return word
	case system == "windows":
		return `"` + word + `"`
	default:
		return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
	}
}

func (l mcpLaunch) json() (string, error) {
	text, err := json.MarshalIndent(map[string]any{"mcpServers": map[string]any{"reprise": l}}, "", "  ")
	return string(text), err
}

func (l mcpLaunch) toml() string {
	// Go and TOML spell a printable string the same way.
	text := fmt.Sprintf("[mcp_servers.reprise]\ncommand = %q\nargs = %q", l.Command, l.Args)
	for name, value := range l.Env {
		text += fmt.Sprintf("\nenv = { %s = %q }", name, value)
	}
	return text
}
