package mcp

import (
	"context"
	"encoding/json"
	"slices"
	"strconv"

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
		description += " Plans first: repeat with its confirmationToken to run."
	}
	return &sdk.Tool{
		Name:        op.Name,
		Title:       op.Title,
		Description: description,
		InputSchema: portable(op.InputSchema()),
		Annotations: &sdk.ToolAnnotations{
			ReadOnlyHint:    !op.Writes,
			DestructiveHint: new(op.Destructive),
			IdempotentHint:  op.Idempotent,
			OpenWorldHint:   new(false),
		},
	}
}

// portable leaves out the keywords for which Gemini refuses a whole request. The decoder holds calls to them all the same.
func portable(schema *api.Schema) *api.Schema {
	if schema.ExclusiveMinimum != nil && schema.Minimum == nil {
		schema.Minimum = schema.ExclusiveMinimum
	}
	schema.ExclusiveMinimum, schema.AdditionalProperties = nil, nil
	for _, property := range schema.Properties {
		portable(property)
	}
	if schema.Items != nil {
		portable(schema.Items)
	}
	return schema
}

func handle(op *api.Operation, daemon *link) sdk.ToolHandler {
	return func(ctx context.Context, req *sdk.CallToolRequest) (*sdk.CallToolResult, error) {
		input, err := op.Decode(req.Params.Arguments)
		if err != nil {
			return failed(err)
		}
		c := call{name: op.Name, args: req.Params.Arguments, client: "mcp", writes: op.Writes}
		if planned, ok := input.(interface{ Confirming() *api.Confirm }); ok {
			c.writes = planned.Confirming().ConfirmationToken != ""
		}
		if info := req.ClientInfo(); info != nil && info.Name != "" {
			c.client = info.Name
		}
		reply, err := shortReply(client.WithProgress(ctx, notifier(ctx, req)), op, daemon, c)
		if err != nil {
			return failed(err)
		}
		return result(reply, false), nil
	}
}

// shortReply makes a call. If it is a read whose page is too long, it asks for a smaller one, so that the cursor stays true.
func shortReply(ctx context.Context, op *api.Operation, daemon *link, c call) (*node, error) {
	for {
		body, err := daemon.call(ctx, c)
		if err != nil {
			return nil, err
		}
		reply, err := parseTree(body)
		if err != nil {
			return nil, err
		}
		shorten(op, reply)
		size := reply.size()
		if size <= api.MaxAgentText || op.Writes || op.Pages != "" || op.InputSchema().Properties["limit"] == nil {
			return reply, nil
		}
		page := slices.MaxFunc(reply.children, func(a, b *node) int { return a.size() - b.size() })
		limit := max(1, len(page.children)*api.MaxAgentText/size-1)
		if page.kind != '[' || c.limit != 0 && limit >= c.limit {
			return reply, nil // what is too long is one record, or not the list that is paged
		}
		if c, err = c.withLimit(limit); err != nil {
			return nil, err
		}
	}
}

func (c call) withLimit(limit int) (_ call, err error) {
	var args map[string]json.RawMessage
	if _ = json.Unmarshal(c.args, &args); args == nil { // there were none
		args = map[string]json.RawMessage{}
	}
	c.limit, args["limit"] = limit, json.RawMessage(strconv.Itoa(limit))
	c.args, err = json.Marshal(args)
	return c, err
}

func failed(failure error) (*sdk.CallToolResult, error) {
	body, err := api.Encode(api.Failure{Error: api.AsError(failure)})
	if err != nil {
		return nil, err
	}
	reply, err := parseTree(body)
	if err != nil {
		return nil, err
	}
	shorten(nil, reply)
	return result(reply, true), nil
}

// result gives the reply twice, since some clients show a model only the text and others only
// the structure. The structure keeps its empty lists, so that a program can loop over any list.
func result(reply *node, isError bool) *sdk.CallToolResult {
	fit(reply)
	return &sdk.CallToolResult{
		Content:           []sdk.Content{&sdk.TextContent{Text: string(reply.encode(nil, false))}},
		StructuredContent: json.RawMessage(reply.encode(nil, true)),
		IsError:           isError,
	}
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
