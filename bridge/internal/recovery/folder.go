package recovery

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/reprise-live/reprise/handles/guard"
	"github.com/reprise-live/reprise/live"
	"github.com/reprise-live/reprise/live/fault"
)

// planWithoutLive plans to write items to a folder or, given none, to dismiss them.
func (o *Offer) planWithoutLive(ids []string, folder string) (*guard.Plan, []Refusal, error) {
	items, refused, err := o.pick(ids, true)
	if err == nil && len(items) == 0 {
		err = refusedError(refused)
	}
	if err != nil {
		return nil, nil, err
	}
	var plan *guard.Plan
	if folder == "" {
		plan = o.dismissal(items)
	} else if plan, err = planFiles(folder, items); err != nil {
		return nil, nil, err
	}
	for _, refusal := range refused {
		plan.Warn(refusal.Message)
	}
	return plan, refused, nil
}

// planFiles plans to write items to a folder. A file that is there is never replaced, and one that has the same content is not written again.
func planFiles(folder string, items []*Item) (*guard.Plan, error) {
	plan := &guard.Plan{Summary: "Write " + live.Count(len(items), "item") + " of lost work to " + folder, Present: true}
	if len(items) == 0 {
		return plan, nil
	}
	if info, err := os.Stat(folder); err == nil && !info.IsDir() {
		return nil, badDirectory("is a file, and not a folder")
	}
	files, err := filesOf(items)
	if err != nil {
		return nil, err
	}
	var paths []string
	var contents [][]byte
	taken := map[string]bool{}
	for _, file := range files {
		path, written, err := pathFor(folder, file, taken)
		if err != nil {
			return nil, badDirectory("cannot be used: %v", err)
		} else if !written {
			paths, contents, plan.Steps = append(paths, path), append(contents, file.Content), append(plan.Steps, "Write "+filepath.Base(path))
		}
	}
	plan.Present, plan.Basis = len(paths) == 0, paths
	plan.Run = func(_ context.Context, run *guard.Run) error {
		var done []int
		err := os.MkdirAll(folder, 0o755)
		for i := 0; err == nil && i < len(paths); i++ {
			if err = CreateFile(paths[i], contents[i]); err == nil {
				done = append(done, i)
			}
		}
		if err != nil {
			err = badDirectory("cannot be written: %v", err)
		}
		run.Keep(paths[:len(done)])
		return errors.Join(err, run.Local(nil, done...))
	}
	return plan, nil
}

// pathFor finds a file a name that no other has, in any letter case, or else the one under which it has been written already.
func pathFor(folder string, file File, taken map[string]bool) (path string, written bool, err error) {
	// The place keeps the name clear of those that Windows reserves.
	stem := strings.TrimSpace(fileStem(file.Title) + " " + file.Place)
	for n, suffix := 2, ""; ; n, suffix = n+1, fmt.Sprintf(" (%d)", n) {
		path = filepath.Join(folder, stem+suffix+file.Extension)
		if taken[strings.ToLower(path)] {
			continue
		}
		taken[strings.ToLower(path)] = true
		info, err := os.Lstat(path)
		if errors.Is(err, fs.ErrNotExist) {
			return path, false, nil
		} else if err != nil {
			return "", false, err
		}
		if info.Mode().IsRegular() && info.Size() == int64(len(file.Content)) {
			if there, _ := os.ReadFile(path); bytes.Equal(there, file.Content) { // one that cannot be read counts as another
				return path, true, nil
			}
		}
	}
}

func badDirectory(format string, args ...any) error {
	return &fault.Error{Code: fault.InvalidArgument, Field: "directory", Message: "directory " + fmt.Sprintf(format, args...)}
}
