package client

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/http"
	"time"

	"github.com/reprise-live/reprise/bridge/api"
	"github.com/reprise-live/reprise/bridge/daemon"
	"github.com/reprise-live/reprise/bridge/internal/wire"
)

const (
	// patience is how long a daemon may take to start or to stop.
	patience      = 20 * time.Second
	pollInterval  = 10 * time.Millisecond
	proofTimeout  = 2 * time.Second
	maxProofBytes = 8 << 10
)

var errNotRunning = errors.New("the daemon is not running")

// connect returns a connection on which this home's daemon has proved itself.
func (c *Client) connect(ctx context.Context) (net.Conn, daemon.Address, error) {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	conn, address, err := c.await(ctx)
	if errors.Is(err, errNotRunning) && !c.options.NoStart {
		conn, address, err = c.start(ctx)
	}
	if err != nil {
		return nil, address, notSent(err)
	}
	return conn, address, nil
}

// await tries to reach the daemon for as long as some process owns the home.
// While none does, daemon.json is a leftover and its port is not touched.
func (c *Client) await(ctx context.Context) (net.Conn, daemon.Address, error) {
	for {
		claimed, err := daemon.Claimed(c.home)
		if err != nil {
			return nil, daemon.Address{}, err
		}
		if !claimed {
			return nil, daemon.Address{}, errNotRunning
		}
		conn, address, err := c.reach(ctx)
		if _, refused := errors.AsType[*api.Error](err); err == nil || refused {
			return conn, address, err
		}
		if waitErr := pause(ctx, pollInterval); waitErr != nil {
			who := "a daemon"
			if address.PID != 0 {
				who = fmt.Sprintf("the daemon (pid %d)", address.PID)
			}
			if !errors.Is(err, waitErr) {
				err = fmt.Errorf("%w (%w)", err, waitErr)
			}
			return nil, address, fmt.Errorf("%s owns %s but does not answer: %w", who, c.home, err)
		}
	}
}

func (c *Client) reach(ctx context.Context) (net.Conn, daemon.Address, error) {
	address, err := daemon.ReadAddress(c.home)
	if err != nil {
		return nil, address, err
	}
	ctx, cancel := context.WithTimeout(ctx, proofTimeout)
	defer cancel()
	nonce := rand.Text()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address.URL+wire.ProofPath+"?nonce="+nonce, nil)
	if err != nil {
		return nil, address, err
	}
	conn, err := new(net.Dialer).DialContext(ctx, "tcp", request.URL.Host)
	if err != nil {
		return nil, address, err
	}
	if err := verify(conn, request, wire.Prove(address.Token, nonce)); err != nil {
		return nil, address, errors.Join(err, conn.Close())
	}
	return conn, address, nil
}

func verify(conn net.Conn, request *http.Request, want wire.Proof) error {
	status, body, err := exchange(conn, request, maxProofBytes)
	if err != nil {
		return err
	}
	if failure := decodeFailure(body); status == http.StatusTooManyRequests && failure.Code == api.CodeLimitExceeded {
		return failure
	}
	var got wire.Proof
	if json.Unmarshal(body, &got) != nil || got != want {
		return fmt.Errorf("another program answers at %s", request.URL.Host)
	}
	return nil
}

func pause(ctx context.Context, length time.Duration) error {
	select {
	case <-time.After(length):
	case <-ctx.Done():
	}
	return ctx.Err()
}
