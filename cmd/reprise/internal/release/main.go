// Command release builds Reprise's archives, its bundles for Claude Desktop and their
// checksums. Run it from the root of the repository:
//
//	go run ./cmd/reprise/internal/release [-version v1.2.3] [-out dist]
//
// The same commit and Go version give the same bytes. Nothing is signed.
package main

import (
	"bytes"
	"crypto/sha256"
	"flag"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

const program = "./cmd/reprise"

type target struct{ os, arch string }

var targets = []target{{"darwin", "arm64"}, {"darwin", "amd64"}, {"windows", "amd64"}, {"linux", "amd64"}}

var versionPattern = regexp.MustCompile(`^[0-9A-Za-z][0-9A-Za-z.+-]*$`)

func main() {
	version := flag.String("version", "", "the release's name (default: from git describe)")
	out := flag.String("out", "dist", "the folder to write to")
	flag.Parse()
	if err := release(*version, *out); err != nil {
		fmt.Fprintln(os.Stderr, "release:", err)
		os.Exit(1)
	}
}

func release(version, out string) error {
	if version == "" {
		described, err := output(exec.Command("git", "describe", "--tags", "--always", "--dirty"))
		if err != nil {
			return fmt.Errorf("name the release with -version: %w", err)
		}
		version = described
	}
	if !versionPattern.MatchString(version) {
		return fmt.Errorf("-version must be like v1.2.3, not %q", version)
	}
	manual, err := readManual(os.DirFS("."))
	if err != nil {
		return fmt.Errorf("run this from the root of the repository: %w", err)
	}
	if err := os.MkdirAll(out, 0o755); err != nil {
		return err
	}
	var sums strings.Builder
	for _, t := range targets {
		files, err := t.build(version)
		if err != nil {
			return fmt.Errorf("build for %s/%s: %w", t.os, t.arch, err)
		}
		packers := []func(string, []file) (string, []byte, error){t.pack}
		if desktopPlatforms[t.os] != "" {
			packers = append(packers, t.bundle)
		}
		for _, pack := range packers {
			name, archive, err := pack(version, slices.Concat(files, manual))
			if err != nil {
				return fmt.Errorf("pack %s: %w", name, err)
			}
			if err := os.WriteFile(filepath.Join(out, name), archive, 0o644); err != nil {
				return err
			}
			fmt.Fprintf(&sums, "%x  %s\n", sha256.Sum256(archive), name)
			fmt.Println(filepath.Join(out, name))
		}
	}
	return os.WriteFile(filepath.Join(out, "SHA256SUMS"), []byte(sums.String()), 0o644)
}

// readManual gathers the licence, the pages at the root and all of docs.
func readManual(root fs.FS) ([]file, error) {
	names, err := fs.Glob(root, "*.md")
	if err != nil {
		return nil, err
	}
	err = fs.WalkDir(root, "docs", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			names = append(names, name)
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	var files []file
	for _, name := range append(names, "LICENSE") {
		content, err := fs.ReadFile(root, name)
		if err != nil {
			return nil, err
		}
		files = append(files, file{name, 0o644, content})
	}
	return files, nil
}

// build returns the program and the licences of all that is linked into it.
func (t target) build(version string) ([]file, error) {
	dir, err := os.MkdirTemp("", "reprise-release-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	name := "reprise"
	if t.os == "windows" {
		name += ".exe"
	}
	path := filepath.Join(dir, name)
	if _, err := t.goTool("build", "-trimpath", "-ldflags", "-s -w -X main.release="+version, "-o", path, program); err != nil {
		return nil, err
	}
	binary, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	notices, err := t.notices()
	return []file{{name, 0o755, binary}, {"THIRD_PARTY_LICENSES", 0o644, notices}}, err
}

var licencePattern = regexp.MustCompile(`(?i)^(licen[sc]e|copying|notice)`)

func (t target) notices() ([]byte, error) {
	const eachModule = `{{with .Module}}{{if not .Main}}{{.Path}} {{.Dir}}{{end}}{{end}}{{if eq .ImportPath "runtime"}}Go {{.Root}}{{end}}`
	listed, err := t.goTool("list", "-deps", "-f", eachModule, program)
	if err != nil {
		return nil, err
	}
	var text bytes.Buffer
	for _, line := range slices.Compact(slices.Sorted(strings.SplitSeq(listed, "\n"))) {
		module, dir, _ := strings.Cut(line, " ")
		entries, err := os.ReadDir(dir)
		if err != nil {
			return nil, err
		}
		for _, entry := range entries {
			if entry.IsDir() || !licencePattern.MatchString(entry.Name()) {
				continue
			}
			licence, err := os.ReadFile(filepath.Join(dir, entry.Name()))
			if err != nil {
				return nil, err
			}
			fmt.Fprintf(&text, "===== %s: %s\n\n%s\n", module, entry.Name(), licence)
		}
	}
	return text.Bytes(), nil
}

func (t target) goTool(args ...string) (string, error) {
	cmd := exec.Command("go", args...)
	cmd.Env = append(os.Environ(), "CGO_ENABLED=0", "GOOS="+t.os, "GOARCH="+t.arch)
	return output(cmd)
}

func output(cmd *exec.Cmd) (string, error) {
	cmd.Stderr = os.Stderr
	text, err := cmd.Output()
	return strings.TrimSpace(string(text)), err
}
