package daemon

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"time"

	"github.com/gofrs/flock"
)

const (
	lockFile   = "daemon.lock"
	accessFile = "access.json"
	// claimPatience outlasts a client's look at the lock, and a killed daemon's last moments.
	claimPatience = time.Second
)

var tokenPattern = regexp.MustCompile(`^[A-Za-z0-9]{26,}$`)

// access is kept across restarts, so that an open panel finds the next daemon.
type access struct {
	Token string `json:"token"`
	Port  int    `json:"port"`
}

// Owner is this process's hold on a home.
type Owner struct {
	home   string
	lock   *flock.Flock
	access access
}

// Claim makes this process the one daemon of home, which must exist.
func Claim(ctx context.Context, home string) (*Owner, error) {
	if refusal := ReadOnly(home); refusal != nil {
		return nil, refusal
	}
	o := &Owner{home: home, lock: flock.New(filepath.Join(home, lockFile))}
	ctx, cancel := context.WithTimeout(ctx, claimPatience)
	defer cancel()
	if _, err := o.lock.TryLockContext(ctx, 10*time.Millisecond); errors.Is(err, context.DeadlineExceeded) {
		other := "another daemon"
		if address, err := ReadAddress(home); err == nil {
			other += fmt.Sprintf(" (pid %d, %s)", address.PID, address.URL)
		}
		return nil, fmt.Errorf("%s is already running for %s; `reprise shutdown` stops it", other, home)
	} else if err != nil {
		return nil, fmt.Errorf("lock home: %w", err)
	}
	// Losing this file costs no more than a new token.
	if readJSON(filepath.Join(home, accessFile), &o.access) != nil || !tokenPattern.MatchString(o.access.Token) {
		o.access = access{Token: rand.Text()}
	}
	if err := o.withdraw(); err != nil {
		return nil, errors.Join(err, o.lock.Unlock())
	}
	return o, nil
}

// Claimed reports whether a daemon owns home, be it starting, ready or stopping.
func Claimed(home string) (bool, error) {
	lock := flock.New(filepath.Join(home, lockFile), flock.SetFlag(os.O_RDONLY))
	free, err := lock.TryRLock()
	if errors.Is(err, fs.ErrNotExist) {
		return false, nil
	}
	if err != nil {
		return false, fmt.Errorf("look at the home's lock: %w", err)
	}
	return !free, lock.Unlock()
}

// Token is the secret that clients must present.
func (o *Owner) Token() string { return o.access.Token }

// Listen listens on HOST:PORT. No host means loopback. Port 0 means the port
// of last time if it is free, and otherwise any.
func (o *Owner) Listen(hostPort string) (net.Listener, error) {
	host, port, err := net.SplitHostPort(hostPort)
	if err != nil {
		return nil, fmt.Errorf("%q is not HOST:PORT, such as 127.0.0.1:0", hostPort)
	}
	host = cmp.Or(host, "127.0.0.1")
	if port == "0" && o.access.Port != 0 {
		if listener, err := net.Listen("tcp", net.JoinHostPort(host, strconv.Itoa(o.access.Port))); err == nil {
			return listener, nil
		}
	}
	return net.Listen("tcp", net.JoinHostPort(host, port))
}

// Announce tells clients that the daemon is ready at a listener's address.
func (o *Owner) Announce(at net.Addr, build string) (Address, error) {
	bound, ok := at.(*net.TCPAddr)
	if !ok {
		return Address{}, fmt.Errorf("announce %s: not a TCP address", at)
	}
	address := Address{URL: urlOf(bound.IP, bound.Port), Token: o.access.Token, PID: os.Getpid(), Build: build}
	if bound.IP.IsUnspecified() {
		address.URL = urlOf(net.IPv4(127, 0, 0, 1), bound.Port)
	}
	if !bound.IP.IsLoopback() {
		var err error
		if address.NetworkURLs, err = URLs(bound); err != nil {
			return Address{}, err
		}
	}
	o.access.Port = bound.Port
	// A full disk must not keep the daemon from saying so; the next one may then have another token or port.
	_ = writeJSON(filepath.Join(o.home, accessFile), o.access)
	if err := writeJSON(filepath.Join(o.home, addressFile), address); err != nil {
		return Address{}, fmt.Errorf("announce daemon: %w", err)
	}
	return address, nil
}

// Lost reports whether the home was deleted or moved from under its owner, who
// must then stop: the lock no longer keeps a second daemon away.
func (o *Owner) Lost() bool {
	now, err := os.Stat(o.lock.Path())
	if err != nil {
		return errors.Is(err, fs.ErrNotExist)
	}
	held, err := o.lock.Stat()
	return err == nil && !os.SameFile(held, now)
}

// Release removes the address and gives up the home.
func (o *Owner) Release() error {
	if o.Lost() {
		return o.lock.Unlock() // any address there is a successor's
	}
	return errors.Join(o.withdraw(), o.lock.Unlock())
}

// withdraw keeps the file as the next address's draft, so that a daemon can start on a full disk.
func (o *Owner) withdraw() error {
	path := filepath.Join(o.home, addressFile)
	err := despiteReaders(func() error { return os.Rename(path, path+draftSuffix) })
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("withdraw address: %w", err)
	}
	return nil
}
