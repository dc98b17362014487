package agentconfig

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"
)

// Has reports whether the client's settings already start Reprise this way. It fails if [Client.Add] would not understand them.
func (c Client) Has(l Launch) (bool, error) {
	old, merged, err := c.merged(l)
	return err == nil && bytes.Equal(old, merged), err
}

// merged returns the file as it is, which is nil if there is none, and as it should be.
func (c Client) merged(l Launch) (old, merged []byte, err error) {
	old, err = os.ReadFile(c.File)
	base := old
	if errors.Is(err, fs.ErrNotExist) {
		base, _ = os.ReadFile(c.hidden) // the new file hides this one, if there is one, so it takes over its settings
	} else if err != nil {
		return nil, nil, err
	}
	merge := mergeJSON
	if c.name == "codex" {
		merge = mergeTOML
	}
	if merged, err = merge(base, l); err != nil {
		return nil, nil, fmt.Errorf("%s was left as it is: %w", c.File, err)
	}
	return old, merged, nil
}

// Add puts the entry into the settings as they are now. It returns the path of their backup, if there were any.
func (c Client) Add(l Launch) (backup string, err error) {
	old, merged, err := c.merged(l)
	if err != nil || bytes.Equal(old, merged) {
		return "", err
	}
	file, mode := c.File, fs.FileMode(0o600)
	if old == nil {
		if err := os.MkdirAll(filepath.Dir(file), 0o700); err != nil {
			return "", err
		}
	} else {
		if file, err = filepath.EvalSymlinks(file); err != nil { // a link into someone's dotfiles stays a link
			return "", err
		}
		info, err := os.Stat(file)
		if err != nil {
			return "", err
		}
		mode = info.Mode().Perm()
		if backup, err = writeNew(c.File+time.Now().Format(".20060102-150405-*.bak"), old, mode); err != nil {
			return "", fmt.Errorf("back up %s: %w", c.File, err)
		}
	}
	draft, err := writeNew(file+".*.new", merged, mode)
	if err != nil {
		return backup, err
	}
	if err := os.Rename(draft, file); err != nil {
		return backup, errors.Join(err, os.Remove(draft))
	}
	return backup, nil
}

// writeNew writes a file whose name is the pattern's with something unique for its last star.
func writeNew(pattern string, text []byte, mode fs.FileMode) (string, error) {
	file, err := os.CreateTemp(filepath.Dir(pattern), filepath.Base(pattern))
	if err != nil {
		return "", err
	}
	_, err = file.Write(text)
	if err := errors.Join(err, file.Sync(), file.Close(), os.Chmod(file.Name(), mode)); err != nil {
		return "", errors.Join(err, os.Remove(file.Name()))
	}
	return file.Name(), nil
}
