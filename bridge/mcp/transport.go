package mcp

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/reprise-live/reprise/bridge/api"
	"github.com/reprise-live/reprise/bridge/internal/wire"
)

// maxLineBytes is the most that is held of a line. It leaves room for a prompt's arguments and a client's own additions.
const maxLineBytes = 8 * api.MaxRequestBytes

// newTransport is the SDK's transport behind a filter. The SDK ends the session
// at the first line that it cannot read, which would void the agent's plans.
func newTransport(in io.Reader, out io.Writer) sdk.Transport {
	replies := &sharedWriter{out: out}
	return silentOnCancel{&sdk.IOTransport{
		Reader: io.NopCloser(&lineFilter{lines: bufio.NewReader(in), replies: replies}),
		Writer: replies,
	}}
}

// lineFilter passes on the lines that are JSON-RPC messages and answers the rest.
type lineFilter struct {
	lines   *bufio.Reader
	replies io.Writer
	pending []byte
}

func (f *lineFilter) Read(p []byte) (int, error) {
	for len(f.pending) == 0 {
		var envelope wire.Envelope
		line, err := f.nextLine(&envelope)
		if len(line) == 0 {
			if err != nil {
				return 0, err
			}
			continue
		}
		if err := f.sort(line, &envelope); err != nil {
			return 0, err
		}
	}
	n := copy(p, f.pending)
	f.pending = f.pending[n:]
	return n, nil
}

// nextLine keeps just enough of an overlong line to tell that it is one. All of it goes to the envelope.
func (f *lineFilter) nextLine(envelope *wire.Envelope) ([]byte, error) {
	var line []byte
	for {
		part, err := f.lines.ReadSlice('\n')
		_, _ = envelope.Write(part) // never fails
		if len(line) <= maxLineBytes {
			line = append(line, part...)
		}
		switch {
		case errors.Is(err, bufio.ErrBufferFull):
		case len(line) > maxLineBytes:
			return line, err
		default:
			return bytes.TrimSpace(line), err
		}
	}
}

// sort makes a line pending, or answers it: under its id if it has one, since a client waits for that.
func (f *lineFilter) sort(line []byte, envelope *wire.Envelope) error {
	id, method := envelope.Request()
	refuse := func(code int, reason string) error {
		return json.NewEncoder(f.replies).Encode(map[string]any{
			"jsonrpc": wire.Version, "id": id, "error": map[string]any{"code": code, "message": reason},
		})
	}
	if len(line) > maxLineBytes {
		if method != "tools/call" {
			return refuse(jsonrpc.CodeInvalidRequest, fmt.Sprintf("%s: a message must be at most %d bytes", api.CodeLimitExceeded, maxLineBytes))
		}
		refused, err := failed(wire.TooLarge())
		if err != nil {
			return err
		}
		return json.NewEncoder(f.replies).Encode(map[string]any{"jsonrpc": wire.Version, "id": id, "result": refused})
	}
	if line = wire.Shallow(line); !json.Valid(line) {
		return refuse(jsonrpc.CodeParseError, "each line must be one JSON value")
	}
	if _, err := jsonrpc.DecodeMessage(line); err != nil {
		return refuse(jsonrpc.CodeInvalidRequest, "each line must be one JSON-RPC 2.0 message")
	}
	f.pending = slices.Concat(line, []byte{'\n'})
	return nil
}

// sharedWriter keeps the filter's replies and the SDK's whole.
type sharedWriter struct {
	mu  sync.Mutex
	out io.Writer
}

func (w *sharedWriter) Write(p []byte) (int, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.out.Write(p)
}

func (*sharedWriter) Close() error { return nil }
