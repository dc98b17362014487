// Package sim runs a simulated Ableton Live with the real Remote Script inside it.
//
// The simulator is Python, embedded here and unpacked on first use. It offers
// only members of Live's API, and behaves as Live is reported to, unpleasant
// parts included. Where reports are missing or disagree it has a [Quirk] for
// the other reading. It has never been compared with Live itself.
package sim

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"

	"github.com/reprise-live/reprise/live/script"
)

// Options say what a simulated Live starts with.
type Options struct {
	// Home is Reprise's home folder, in which the Remote Script announces itself.
	Home string
	// Set is an .als or a Set that the simulator saved. Empty means the demo Set.
	Set string
	// Scripts are the folders of further Remote Scripts. One called Reprise takes the place of this build's.
	Scripts []string
	// Quirks are names from [Quirks].
	Quirks []string
	// Record is a file to which a JSON line is appended for everything that changes Live.
	Record string
	// Recovery is a file in which Live keeps what it needs to recover from a crash. If a
	// crash has left it, Live recovers that Set and does not open Set.
	Recovery string
	// Cache is the folder that the simulator is unpacked in. Empty means one in Home.
	Cache string
}

// bootstrap parses under any Python, so that an old one gets a sentence and not a traceback.
const bootstrap = `import sys
if sys.version_info < (3, 7): sys.exit("error: the simulator needs Python 3.7 or later, not " + sys.version.split()[0])
sys.path.insert(0, sys.argv.pop())
from livesim.launch import main
sys.exit(main())`

// Command returns a simulated Live that is not started yet. Its process is Live's own.
// It prints "ready", then answers each line of input with "ok" or "error: ...".
func Command(ctx context.Context, options Options) (*exec.Cmd, error) {
	if err := options.check(); err != nil {
		return nil, err
	}
	python, err := Python()
	if err != nil {
		return nil, err
	}
	home, err := filepath.Abs(options.Home)
	if err != nil {
		return nil, fmt.Errorf("find home: %w", err)
	}
	own := filepath.Join(home, "simulator")
	scriptDir, err := unpackScript(own, script.Config{Home: home, Label: "simulated"})
	if err != nil {
		return nil, err
	}
	sources, err := Unpack(cmp.Or(options.Cache, own))
	if err != nil {
		return nil, err
	}
	scripts := options.Scripts
	if !slices.ContainsFunc(scripts, func(dir string) bool { return filepath.Base(dir) == script.Name }) {
		scripts = append([]string{scriptDir}, scripts...)
	}
	settings, err := json.Marshal(map[string]any{
		"set":      options.Set,
		"scripts":  scripts,
		"quirks":   options.Quirks,
		"record":   options.Record,
		"recovery": options.Recovery,
	})
	if err != nil {
		return nil, fmt.Errorf("encode options: %w", err)
	}
	// Like Live's own Python, it sees no installed packages and nothing in the working folder.
	return exec.CommandContext(ctx, python, "-I", "-S", "-X", "utf8", "-c", bootstrap, string(settings), sources), nil
}

func (o Options) check() error {
	if o.Home == "" {
		return errors.New("the simulator needs a home folder")
	}
	for _, name := range o.Quirks {
		if !slices.ContainsFunc(Quirks(), func(q Quirk) bool { return q.Name == name }) {
			return fmt.Errorf("unknown quirk %q; reprise sim --help lists them", name)
		}
	}
	names := []string{"Live", "livesim"}
	for _, dir := range o.Scripts {
		absolute, err := filepath.Abs(dir)
		if err == nil {
			_, err = os.Stat(filepath.Join(absolute, "__init__.py"))
		}
		if err != nil {
			return fmt.Errorf("script %q is not a Remote Script: %w", dir, err)
		}
		name := filepath.Base(absolute)
		if slices.Contains(names, name) {
			return fmt.Errorf("script %q: the name %q is already in use", dir, name)
		}
		names = append(names, name)
	}
	return nil
}
