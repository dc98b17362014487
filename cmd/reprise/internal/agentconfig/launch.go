package agentconfig

import (
	"encoding/json"
	"fmt"
	"regexp"
	"strings"
)

// Launch is how a client starts "reprise mcp". Its paths are absolute, since
// a desktop app has neither the shell's PATH nor its variables.
type Launch struct {
	Command string            `json:"command"`
	Args    []string          `json:"args"`
	Env     map[string]string `json:"env,omitempty"`
}

func (l Launch) claudeCommand(system string) string {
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

func (l Launch) json() (string, error) {
	text, err := json.MarshalIndent(map[string]any{"mcpServers": map[string]any{"reprise": l}}, "", "  ")
	return string(text), err
}

func (l Launch) toml() string {
	// Go and TOML spell a printable string the same way.
	text := fmt.Sprintf("[mcp_servers.reprise]\ncommand = %q\nargs = %q", l.Command, l.Args)
	for name, value := range l.Env {
		text += fmt.Sprintf("\nenv = { %s = %q }", name, value)
	}
	return text
}
