package mcp

import (
	"context"
	"encoding/json"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/reprise-live/reprise/bridge/api"
	"github.com/reprise-live/reprise/bridge/client"
)

// describe sends no output schema: it would cost every conversation more than
// all the rest, and clients would hold errors to it.
func describe(op *api.Operation) *sdk.Tool {
	description := op.Description
	if op.Planned {
		// Said on each tool, since some clients show a model no server instructions.
		description += " Returns a plan; call again with the same arguments and its confirmationToken to run it."
	}
	return &sdk.Tool{
		Name:        op.Name,
		Title:       op.Title,
		Description: description,
		InputSchema: op.InputSchema(),
		Annotations: &sdk.ToolAnnotations{
			ReadOnlyHint:    !op.Writes,
			DestructiveHint: new(op.Destructive),
			IdempotentHint:  op.Idempotent,
			OpenWorldHint:   new(false),
		},
	}
}

func handle(op *api.Operation, daemon *link) sdk.ToolHandler {
	return func(ctx context.Context, req *sdk.CallToolRequest) (*sdk.CallToolResult, error) {
		input, err := op.Decode(req.Params.Arguments)
		if err != nil {
			return result(nil, err)
		}
		c := call{name: op.Name, args: req.Params.Arguments, client: "mcp", writes: op.Writes}
		if planned, ok := input.(interface{ Confirming() *api.Confirm }); ok {
			c.writes = planned.Confirming().ConfirmationToken != ""
		}
		if info := req.ClientInfo(); info != nil && info.Name != "" {
			c.client = info.Name
		}
		return result(daemon.call(client.WithProgress(ctx, notifier(ctx, req)), c))
	}
}

// result gives the same whole body twice, since some clients show a model only
// the text and others only the structure.
func result(body json.RawMessage, failure error) (*sdk.CallToolResult, error) {
	if failure != nil {
		var err error
		if body, err = api.Encode(api.Failure{Error: api.AsError(failure)}); err != nil {
			return nil, err
		}
	}
	return &sdk.CallToolResult{
		Content:           []sdk.Content{&sdk.TextContent{Text: string(body)}},
		StructuredContent: body,
		IsError:           failure != nil,
	}, nil
}

// notifier passes progress on to a client that asked for it, while it waits.
func notifier(ctx context.Context, req *sdk.CallToolRequest) func(api.Progress) {
	token := req.Params.GetProgressToken()
	listening, last := token != nil, -1
	return func(p api.Progress) {
		// MCP requires each notification to be further on than the one before.
		if !listening || ctx.Err() != nil || p.Done <= last {
			return
		}
		last = p.Done
		listening = req.Session.NotifyProgress(ctx, &sdk.ProgressNotificationParams{
			ProgressToken: token, Progress: float64(p.Done), Total: float64(p.Total), Message: p.Message,
		}) == nil
	}
}
