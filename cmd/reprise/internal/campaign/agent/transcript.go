package agent

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/reprise-live/reprise/bridge/api"
	"github.com/reprise-live/reprise/bridge/client"
	"github.com/reprise-live/reprise/cmd/reprise/internal/campaign/judge"
)

// Transcript makes calls, and writes each down before it is sent and again once it is answered.
type Transcript struct {
	name  string
	file  *os.File
	calls int
	// Conn carries the calls.
	Conn client.Conn
}

// NewTranscript starts the transcript of a client in a round's folder.
func NewTranscript(dir, name string, conn client.Conn) (*Transcript, error) {
	file, err := os.OpenFile(judge.TranscriptPath(dir, name), os.O_CREATE|os.O_APPEND|os.O_WRONLY, 0o600)
	if err != nil {
		return nil, fmt.Errorf("start transcript: %w", err)
	}
	return &Transcript{name: name, file: file, Conn: conn}, nil
}

// Close ends the transcript.
func (t *Transcript) Close() error { return t.file.Close() }

// note writes down something that is sent by other means, and gets no reply.
func (t *Transcript) note(name string, args judge.Args) error {
	t.calls++
	return json.NewEncoder(t.file).Encode(judge.Call{Client: t.name, Number: t.calls, Name: name, Args: args, Sent: time.Now()})
}

// Call makes one call. A refusal is part of the reply; the error is the transcript's own.
func (t *Transcript) Call(ctx context.Context, operation string, args judge.Args) (*judge.Reply, error) {
	t.calls++
	call := judge.Call{Client: t.name, Number: t.calls, Name: operation, Args: args, Sent: time.Now()}
	body, err := json.Marshal(args)
	if err = errors.Join(err, json.NewEncoder(t.file).Encode(call)); err != nil {
		return nil, fmt.Errorf("write transcript: %w", err)
	}
	body, err = t.Conn.CallRaw(ctx, operation, body)
	call.Reply, call.Answered = &judge.Reply{Error: api.AsError(err)}, time.Now()
	if err == nil {
		if err := json.Unmarshal(body, call.Reply); err != nil {
			return nil, fmt.Errorf("decode %s: %w", operation, err)
		}
	}
	return call.Reply, json.NewEncoder(t.file).Encode(call)
}
