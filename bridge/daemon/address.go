// Package daemon makes one process the owner of a home, and tells clients where it listens.
//
// Ownership is a file lock, which the system releases however the process ends.
// The address file is written whole but outlives a crash, so it is only a hint:
// a client must check who answers there. The home must be on a local disk.
package daemon

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"time"
)

const addressFile = "daemon.json"

// Address is the content of daemon.json.
type Address struct {
	URL   string `json:"url"`
	Token string `json:"token"`
	PID   int    `json:"pid"`
	// NetworkURLs reach the daemon from other devices, when it was told to listen for them.
	NetworkURLs []string `json:"networkUrls,omitempty"`
}

// ReadAddress returns what the last daemon to be ready in home wrote. It may be dead.
func ReadAddress(home string) (Address, error) {
	var address Address
	err := readJSON(filepath.Join(home, addressFile), &address)
	return address, err
}

func readJSON(path string, v any) error {
	text, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	if err := json.Unmarshal(text, v); err != nil {
		return fmt.Errorf("read %s: %w", path, err)
	}
	return nil
}

// writeJSON replaces a file in one step, readable by its owner only. The caller owns the home.
func writeJSON(path string, v any) error {
	text, err := json.Marshal(v)
	if err != nil {
		return err
	}
	if err := os.WriteFile(path+".new", append(text, '\n'), 0o600); err != nil {
		return err
	}
	return despiteReaders(func() error { return os.Rename(path+".new", path) })
}

// despiteReaders repeats a change that Windows refuses for as long as a client has the file open.
func despiteReaders(change func() error) error {
	err := change()
	for try := 0; try < 100 && runtime.GOOS == "windows" && err != nil && !errors.Is(err, os.ErrNotExist); try++ {
		time.Sleep(10 * time.Millisecond)
		err = change()
	}
	return err
}
