// Package script holds the Remote Script, the Python that runs inside Live.
//
// The script reads objects, checks guards, runs steps from a closed list of
// verbs, keeps receipts and runs leases. It makes no decisions and never
// evaluates text. It is Python 3.7 with no threads, because that is what the
// oldest supported Live embeds.
package script

import (
	"embed"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

const (
	// Name is the script's folder, and so its entry in Live's Control Surface list.
	Name = "Reprise"
	// Version is the protocol that this script speaks. It must equal VERSION in version.py.
	Version = 2
	// ConfigFile holds a Config, beside the script's sources.
	ConfigFile = "reprise.json"
)

//go:embed Reprise/*.py
var sources embed.FS

// Config is what the script cannot learn by itself, as Live inherits no environment.
type Config struct {
	// Home is the absolute path of Reprise's home folder.
	Home string `json:"home"`
	// Label is shown to people beside this Live's name. No code branches on it.
	Label string `json:"label,omitempty"`
	// Digest is of the files as they were installed, so that any later build can tell whether they have been edited.
	Digest string `json:"digest,omitempty"`
}

// Sources returns the script's Python files.
func Sources() fs.FS {
	files, err := fs.Sub(sources, Name)
	if err != nil {
		panic(err) // Name is a valid path
	}
	return files
}

// Write puts the script and its configuration into dir, which must not hold a script yet.
func Write(dir string, config Config) error {
	if err := os.CopyFS(dir, Sources()); err != nil {
		return fmt.Errorf("write script: %w", err)
	}
	text, err := json.Marshal(config)
	if err != nil {
		return fmt.Errorf("encode script configuration: %w", err)
	}
	if err := os.WriteFile(filepath.Join(dir, ConfigFile), text, 0o600); err != nil {
		return fmt.Errorf("write script configuration: %w", err)
	}
	return nil
}
