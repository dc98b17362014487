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
)

// maxLineBytes is well past the limit on arguments, so that a call that is only
// too large still gets limit_exceeded under its own id.
const maxLineBytes = 8 * api.MaxRequestBytes

// newTransport is the SDK's transport behind a filter. The SDK ends the session
// at the first line that it cannot read, which would void the agent's plans.
func newTransport(in io.Reader, out io.Writer) sdk.Transport {
	replies := &sharedWriter{out: out}
	return &sdk.IOTransport{
		Reader: io.NopCloser(&lineFilter{lines: bufio.NewReader(in), replies: replies}),
		Writer: replies,
	}
}

// lineFilter passes on the lines that are JSON-RPC messages and answers the rest.
type lineFilter struct {
	lines   *bufio.Reader
	replies io.Writer
	pending []byte
}

func (f *lineFilter) Read(p []byte) (int, error) {
	for len(f.pending) == 0 {
		line, err := f.nextLine()
		if len(line) == 0 {
			if err != nil {
				return 0, err
			}
			continue
		}
		code, reason := judge(line)
		if code == 0 {
			f.pending = slices.Concat(line, []byte{'\n'})
		} else if _, err := fmt.Fprintf(f.replies, `{"jsonrpc":"2.0","id":null,"error":{"code":%d,"message":%q}}`+"\n", code, reason); err != nil {
			return 0, err
		}
	}
	n := copy(p, f.pending)
	f.pending = f.pending[n:]
	return n, nil
}

// nextLine keeps just enough of an overlong line to tell that it is one.
func (f *lineFilter) nextLine() ([]byte, error) {
	var line []byte
	for {
		part, err := f.lines.ReadSlice('\n')
		if len(line) <= maxLineBytes {
			line = append(line, part...)
		}
		if !errors.Is(err, bufio.ErrBufferFull) {
			return bytes.TrimSpace(line), err
		}
	}
}

func judge(line []byte) (code int, reason string) {
	if len(line) > maxLineBytes {
		return jsonrpc.CodeInvalidRequest, fmt.Sprintf("a message must be at most %d bytes", maxLineBytes)
	}
	if !json.Valid(line) {
		return jsonrpc.CodeParseError, "each line must be one JSON value"
	}
	if _, err := jsonrpc.DecodeMessage(line); err != nil {
		return jsonrpc.CodeInvalidRequest, "each line must be one JSON-RPC 2.0 message"
	}
	return 0, ""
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
