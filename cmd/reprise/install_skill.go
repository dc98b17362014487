package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/reprise-live/reprise/bridge/mcp"
)

// installSkill writes the Agent Skill into a folder of its own in dir, or into
// dir itself when that has the skill's name. It touches no other file.
func installSkill(out io.Writer, dir string) error {
	if dir == "" {
		return errors.New("--skill needs a folder")
	}
	if filepath.Base(dir) != mcp.SkillName {
		dir = filepath.Join(dir, mcp.SkillName)
	}
	for name, text := range mcp.SkillFiles() {
		path := filepath.Join(dir, filepath.FromSlash(name))
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			return fmt.Errorf("write skill: %w", err)
		}
		if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
			return fmt.Errorf("write skill: %w", err)
		}
	}
	_, err := fmt.Fprintln(out, "Wrote the skill to", safeText(dir))
	return err
}
