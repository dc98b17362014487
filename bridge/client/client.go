// Package client calls Reprise's daemon from Go, and starts it when it is not running.
//
// A call is sent at most once, and only to a server that has proved that it
// holds this home's token. No proxy is used. Every failure is an [*api.Error].
// When the daemon itself is at fault its code is daemon_unavailable, and its
// outcome is not_executed if the call was never sent and unknown if it may have
// arrived; after that, read the journal before planning again.
package client

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"net"
	"net/http"
	"net/url"
	"strings"
	"time"
	"unicode"

	"github.com/reprise-live/reprise/bridge/daemon"
	"github.com/reprise-live/reprise/bridge/internal/wire"
)

// Options adjust a client. The zero value is fine.
type Options struct {
	// Name is what the journal calls this client. The default is "go".
	Name string
	// Executable is run as `Executable serve` to start the daemon. The default is reprise on the PATH.
	Executable string
	// NoStart makes a call fail when the daemon is not running.
	NoStart bool
}

// Client makes each call over a connection of its own, so it rides out restarts
// of the daemon and needs no closing. It is safe for concurrent use. For many
// calls, progress or events, use [Client.Dial].
type Client struct {
	home    string
	options Options
}

// New returns a client for the daemon of a home folder. It connects to nothing yet.
func New(home string, options Options) *Client {
	options.Name = cmp.Or(options.Name, "go")
	options.Executable = cmp.Or(options.Executable, "reprise")
	return &Client{home: home, options: options}
}

// CallRaw calls an operation by name, and returns the body of its reply.
func (c *Client) CallRaw(ctx context.Context, name string, args json.RawMessage) (json.RawMessage, error) {
	args, err := sendable(name, args)
	if err != nil {
		return nil, err
	}
	conn, address, err := c.connect(ctx)
	if err != nil {
		return nil, err
	}
	defer conn.Close()
	return c.post(ctx, conn, address, wire.OperationPath+url.PathEscape(name), args)
}

// Address returns where the daemon is listening, having checked that it is.
func (c *Client) Address(ctx context.Context) (daemon.Address, error) {
	conn, address, err := c.connect(ctx)
	if err != nil {
		return daemon.Address{}, err
	}
	defer conn.Close()
	return address, nil
}

// Shutdown asks the daemon to exit and waits until it has let go of the home.
// It starts none, and reports whether one was running.
func (c *Client) Shutdown(ctx context.Context) (wasRunning bool, err error) {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	conn, address, err := c.await(ctx)
	if errors.Is(err, errNotRunning) {
		return false, nil
	}
	if err != nil {
		return true, notSent(err)
	}
	defer conn.Close()
	if _, err := c.post(ctx, conn, address, wire.ShutdownPath, nil); err != nil {
		return true, err
	}
	for {
		claimed, err := daemon.Claimed(c.home)
		if err != nil {
			return true, lost(err)
		}
		// Another client may already have started the next daemon.
		if next, err := daemon.ReadAddress(c.home); !claimed || err == nil && next.PID != address.PID {
			return true, nil
		}
		if err := pause(ctx, pollInterval); err != nil {
			return true, lost(err)
		}
	}
}

func (c *Client) header(address daemon.Address) http.Header {
	name := strings.Join(strings.FieldsFunc(c.options.Name, unicode.IsControl), " ")
	return http.Header{"Authorization": {"Bearer " + address.Token}, wire.ClientHeader: {name}}
}

func (c *Client) post(ctx context.Context, conn net.Conn, address daemon.Address, path string, body []byte) ([]byte, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, address.URL+path, bytes.NewReader(body))
	if err = cmp.Or(err, ctx.Err()); err != nil {
		return nil, notSent(err)
	}
	request.Header, request.Close = c.header(address), true
	request.Header.Set("Content-Type", "application/json")
	status, reply, err := exchange(conn, request, maxReplyBytes)
	if err != nil {
		return nil, lost(err)
	}
	if status != http.StatusOK {
		return nil, decodeFailure(reply)
	}
	return bytes.TrimSpace(reply), nil
}

const maxReplyBytes = 1 << 30

// exchange speaks HTTP on conn directly. An http.Client would be free to replay
// the request, follow a redirect, or use a connection that has proved nothing.
func exchange(conn net.Conn, request *http.Request, limit int64) (status int, body []byte, err error) {
	ctx := request.Context()
	stop := context.AfterFunc(ctx, func() { _ = conn.SetDeadline(time.Unix(1, 0)) })
	defer func() {
		if !stop() {
			err = ctx.Err()
		}
	}()
	if err := request.Write(conn); err != nil {
		return 0, nil, err
	}
	response, err := http.ReadResponse(bufio.NewReader(io.LimitReader(conn, limit)), request)
	if err != nil {
		return 0, nil, err
	}
	defer response.Body.Close()
	body, err = io.ReadAll(response.Body)
	return response.StatusCode, body, err
}
