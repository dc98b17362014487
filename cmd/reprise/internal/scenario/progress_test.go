package scenario

import (
	"context"
	"encoding/json"
	"sync"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/reprise-live/reprise/bridge/api"
	"github.com/reprise-live/reprise/bridge/client"
)

// progressHeard gathers the steps done, as a client is told of them.
type progressHeard struct {
	mu   sync.Mutex
	done map[int]string
}

func (p *progressHeard) note(done int, message string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.done[done] = message
}

func (p *progressHeard) stages() int {
	p.mu.Lock()
	defer p.mu.Unlock()
	return len(p.done)
}

// captureWithProgress starts a capture, which takes several writes, and waits to have heard of at least three stages.
func captureWithProgress(r *rig, connect func(*progressHeard) (context.Context, client.Conn)) {
	do(r, api.Play, api.PlayInput{ClipID: r.part("Bass").ClipID})
	heard := &progressHeard{done: map[int]string{}}
	ctx, conn := connect(heard)
	reply, err := client.Do(ctx, conn, api.CaptureLiveAudio, api.CaptureInput{Name: "Take", Beats: 4})
	require.NoError(r.t, err)
	r.until("progress", func() bool { return heard.stages() >= 3 })
	record := r.settled(reply.Operation.OperationID)
	heard.mu.Lock()
	defer heard.mu.Unlock()
	assert.Equal(r.t, record.Steps[0].Description, heard.done[0])
}

func TestProgressReachesAWebSocketClient(t *testing.T) {
	r := start(t)
	captureWithProgress(r, func(heard *progressHeard) (context.Context, client.Conn) {
		session, err := r.client.Dial(t.Context(), client.SessionOptions{})
		require.NoError(t, err)
		t.Cleanup(func() { _ = session.Close() })
		return client.WithProgress(t.Context(), func(p api.Progress) { heard.note(p.Done, p.Message) }), session
	})
}

// progressTools calls operations as MCP tools, and asks for their progress.
type progressTools struct{ *sdk.ClientSession }

func (p progressTools) CallRaw(ctx context.Context, name string, args json.RawMessage) (json.RawMessage, error) {
	result, err := p.CallTool(ctx, &sdk.CallToolParams{Meta: sdk.Meta{"progressToken": name}, Name: name, Arguments: args})
	if err != nil {
		return nil, err
	}
	return json.Marshal(result.StructuredContent)
}

func TestProgressReachesAnMCPClient(t *testing.T) {
	r := start(t)
	captureWithProgress(r, func(heard *progressHeard) (context.Context, client.Conn) {
		agent := sdk.NewClient(&sdk.Implementation{Name: "agent"}, &sdk.ClientOptions{
			ProgressNotificationHandler: func(_ context.Context, n *sdk.ProgressNotificationClientRequest) {
				heard.note(int(n.Params.Progress), n.Params.Message)
			},
		})
		session, err := agent.Connect(t.Context(), &sdk.CommandTransport{Command: r.command("mcp")}, nil)
		require.NoError(t, err)
		t.Cleanup(func() { _ = session.Close() })
		return t.Context(), progressTools{session}
	})
}
