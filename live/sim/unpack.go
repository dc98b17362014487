package sim

import (
	"crypto/sha256"
	"embed"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/reprise-live/reprise/live/script"
)

//go:embed livesim/*.py livesim/*/*.py livesim/quirks.json
var sources embed.FS

// keepUnused is how long another build's files stay, in case that build is still running.
const keepUnused = 7 * 24 * time.Hour

// Unpack puts the Python package livesim under cache, and returns the folder to import it from.
func Unpack(cache string) (string, error) {
	return unpackOnce(cache, "livesim", sources, "", func(dir string) error { return os.CopyFS(dir, sources) })
}

func unpackScript(cache string, config script.Config) (string, error) {
	dir, err := unpackOnce(cache, "script", script.Sources(), config.Home, func(dir string) error {
		return script.Write(filepath.Join(dir, script.Name), config)
	})
	return filepath.Join(dir, script.Name), err
}

// unpackOnce fills a folder named after its content, so a simulator that is killed leaves
// nothing that the next would not use, and several can start at once.
func unpackOnce(cache, name string, files fs.FS, variant string, write func(dir string) error) (string, error) {
	digest, err := digestOf(files, variant)
	if err != nil {
		return "", fmt.Errorf("read embedded %s: %w", name, err)
	}
	dir, now := filepath.Join(cache, name+"-"+digest), time.Now()
	if os.Chtimes(dir, now, now) == nil {
		return dir, nil
	}
	if err := fill(dir, write); err != nil {
		return "", fmt.Errorf("unpack %s: %w", name, err)
	}
	if err := prune(cache, name+"-*"); err != nil {
		return "", fmt.Errorf("remove an old %s: %w", name, err)
	}
	return dir, nil
}

func digestOf(files fs.FS, variant string) (string, error) {
	content := []byte(variant)
	err := fs.WalkDir(files, ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		text, err := fs.ReadFile(files, path)
		content = fmt.Appendf(content, "\x00%s\x00%s", path, text)
		return err
	})
	return fmt.Sprintf("%.8x", sha256.Sum256(content)), err
}

func fill(dir string, write func(dir string) error) error {
	if err := os.MkdirAll(filepath.Dir(dir), 0o700); err != nil {
		return err
	}
	draft, err := os.MkdirTemp(filepath.Dir(dir), filepath.Base(dir)+"-draft")
	if err != nil {
		return err
	}
	defer os.RemoveAll(draft)
	if err := write(draft); err != nil {
		return err
	}
	if err := ownerOnly(draft); err != nil {
		return err
	}
	if err := os.Rename(draft, dir); err != nil {
		if _, missing := os.Stat(dir); missing != nil {
			return err
		}
	}
	return nil
}

// ownerOnly keeps the rule for everything in a home. Python gives its caches the mode of their source.
func ownerOnly(dir string) error {
	return filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		if entry.IsDir() {
			if err := os.Chmod(path, 0o700); err != nil {
				return err
			}
			if entry.Name() == "__pycache__" {
				return fs.SkipDir
			}
			return os.Mkdir(filepath.Join(path, "__pycache__"), 0o700)
		}
		return os.Chmod(path, 0o600)
	})
}

func prune(cache, pattern string) error {
	entries, err := os.ReadDir(cache)
	if err != nil {
		return err
	}
	for _, entry := range entries {
		ours, _ := filepath.Match(pattern, entry.Name())
		if info, err := entry.Info(); ours && err == nil && time.Since(info.ModTime()) > keepUnused {
			if err := os.RemoveAll(filepath.Join(cache, entry.Name())); err != nil {
				return err
			}
		}
	}
	return nil
}
