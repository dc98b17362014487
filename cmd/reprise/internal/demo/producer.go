package demo

import (
	_ "embed"
	"os"
	"path/filepath"
)

// The names that the producer's script goes by, waits for and gives its clip.
const (
	producerName = "Producer"
	cueFile      = "cue"
	hookName     = "Late-night hook"
)

//go:embed Producer/__init__.py
var producerScript []byte

// installProducer writes out the second Remote Script, which makes the edits that Reprise must not know of, and returns its folder.
func (s *Stage) installProducer() (string, error) {
	folder := filepath.Join(s.dir, producerName)
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return "", err
	}
	return folder, os.WriteFile(filepath.Join(folder, "__init__.py"), producerScript, 0o600)
}
