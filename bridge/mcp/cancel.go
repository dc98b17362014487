package mcp

import (
	"context"
	"encoding/json"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

// silentOnCancel withholds the answer to a request that the client has cancelled, as MCP asks. The SDK would send it.
type silentOnCancel struct{ sdk.Transport }

func (t silentOnCancel) Connect(ctx context.Context) (sdk.Connection, error) {
	conn, err := t.Transport.Connect(ctx)
	if err != nil {
		return nil, err
	}
	return &cancellingConn{Connection: conn}, nil
}

type cancellingConn struct {
	sdk.Connection
	// awaited holds the id of each request whose answer is still wanted.
	awaited sync.Map
}

func (c *cancellingConn) Read(ctx context.Context) (jsonrpc.Message, error) {
	message, err := c.Connection.Read(ctx)
	request, isRequest := message.(*jsonrpc.Request)
	var cancelled sdk.CancelledParams
	switch {
	case !isRequest:
	case request.IsCall():
		c.awaited.Store(request.ID, true)
	case request.Method == "notifications/cancelled" && json.Unmarshal(request.Params, &cancelled) == nil:
		if id, err := jsonrpc.MakeID(cancelled.RequestID); err == nil {
			c.awaited.Delete(id)
		}
	}
	return message, err
}

func (c *cancellingConn) Write(ctx context.Context, message jsonrpc.Message) error {
	if response, isResponse := message.(*jsonrpc.Response); isResponse && response.ID.IsValid() {
		if _, wanted := c.awaited.LoadAndDelete(response.ID); !wanted {
			return nil
		}
	}
	return c.Connection.Write(ctx, message)
}
