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
	"net"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"time"
)

const (
	addressFile = "daemon.json"
	draftSuffix = ".new"
)

// Address is the content of daemon.json.
type Address struct {
	URL   string `json:"url"`
	Token string `json:"token"`
	PID   int    `json:"pid"`
	// Build names the daemon's program, as `reprise version` does.
	Build string `json:"build,omitempty"`
	// NetworkURLs reach the daemon from other devices, when it was told to listen for them.
	NetworkURLs []string `json:"networkUrls,omitempty"`
}

// ReadAddress returns what the last daemon to be ready in home wrote. It may be dead.
func ReadAddress(home string) (Address, error) {
	var address Address
	err := readJSON(filepath.Join(home, addressFile), &address)
	return address, err
}

// URLs returns where a listener is reached: at its own address or, if it
// listens everywhere, at each IPv4 address that this computer has on a network.
func URLs(bound *net.TCPAddr) (urls []string, err error) {
	if !bound.IP.IsUnspecified() {
		return []string{urlOf(bound.IP, bound.Port)}, nil
	}
	own, err := net.InterfaceAddrs()
	if err != nil {
		return nil, fmt.Errorf("list network addresses: %w", err)
	}
	for _, each := range own {
		if network, ok := each.(*net.IPNet); ok && network.IP.To4() != nil && network.IP.IsGlobalUnicast() {
			urls = append(urls, urlOf(network.IP, bound.Port))
		}
	}
	return urls, nil
}

func urlOf(ip net.IP, port int) string {
	return "http://" + net.JoinHostPort(ip.String(), strconv.Itoa(port))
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
	// A draft that is there is written over in place, which works on a full disk.
	draft, err := os.OpenFile(path+draftSuffix, os.O_WRONLY|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	n, err := draft.Write(append(text, '\n'))
	if err := errors.Join(err, draft.Truncate(int64(n)), draft.Close(), os.Chmod(draft.Name(), 0o600)); err != nil {
		return err
	}
	return despiteReaders(func() error { return os.Rename(draft.Name(), path) })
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
