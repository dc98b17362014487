package mcp_test

import (
	"bytes"
	"encoding/json"
	"flag"
	"os"
	"testing"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/stretchr/testify/require"

	"github.com/reprise-live/reprise/bridge/api"
	"github.com/reprise-live/reprise/bridge/mcp"
)

var update = flag.Bool("update", false, "rewrite the golden files")

type listedTool struct {
	Name        string
	InputSchema *jsonschema.Schema
	Annotations map[string]bool
}

// listTools asks with no daemon, and checks that asking leaves the home alone.
func listTools(t *testing.T, profile mcp.Profile) (json.RawMessage, []listedTool) {
	home := t.TempDir()
	raw := startAgent(t, home, profile).ask("tools/list", `{}`).Result
	var list struct {
		Tools      []listedTool
		NextCursor string
	}
	require.NoError(t, json.Unmarshal(raw, &list))
	require.Empty(t, list.NextCursor)
	entries, err := os.ReadDir(home)
	require.NoError(t, err)
	require.Empty(t, entries)
	return raw, list.Tools
}

func TestTheToolListIsAsRecorded(t *testing.T) {
	const golden = "../../testdata/mcp/tools.json"
	raw, _ := listTools(t, mcp.All)
	if *update {
		var indented bytes.Buffer
		require.NoError(t, json.Indent(&indented, raw, "", "  "))
		require.NoError(t, os.WriteFile(golden, append(indented.Bytes(), '\n'), 0o644))
	}
	want, err := os.ReadFile(golden)
	require.NoError(t, err)
	require.JSONEq(t, string(want), string(raw), "run: go test ./bridge/mcp -update")
}

func TestTheToolListFitsItsBudget(t *testing.T) {
	raw, tools := listTools(t, mcp.All)
	const envelope = 100
	t.Logf("%d tools in %d bytes", len(tools), len(raw))
	require.LessOrEqual(t, len(tools), 36)
	require.LessOrEqual(t, len(raw)+envelope, 30_000)
}

func TestEveryToolHasAPlainSchemaAndFourAnnotations(t *testing.T) {
	var plain func(*jsonschema.Schema)
	plain = func(s *jsonschema.Schema) {
		require.NotEmpty(t, s.Type)
		require.Nil(t, s.ExclusiveMinimum, "Gemini refuses it")
		require.Nil(t, s.AdditionalProperties, "Gemini refuses it")
		require.Empty(t, append(append(s.OneOf, s.AnyOf...), s.AllOf...))
		for _, choice := range s.Enum {
			require.IsType(t, "", choice)
		}
		if s.Type == "array" {
			plain(s.Items)
		}
		for _, property := range s.Properties {
			plain(property)
		}
	}
	_, tools := listTools(t, mcp.All)
	for _, tool := range tools {
		require.Equal(t, "object", tool.InputSchema.Type)
		plain(tool.InputSchema)
		_, err := tool.InputSchema.Resolve(nil)
		require.NoError(t, err, tool.Name)
		for _, hint := range []string{"readOnlyHint", "destructiveHint", "idempotentHint", "openWorldHint"} {
			require.Contains(t, tool.Annotations, hint, tool.Name)
		}
	}
}

func TestTheReadProfileCannotWriteAndStillResumes(t *testing.T) {
	_, tools := listTools(t, mcp.Read)
	var names []string
	for _, tool := range tools {
		op, _ := api.Lookup(tool.Name)
		require.False(t, op.Writes, tool.Name)
		names = append(names, tool.Name)
	}
	require.Subset(t, names, []string{"resume_session", "get_operation", "get_instrument_comparison", "get_live_audio_capture"})

	home := t.TempDir()
	d, _ := startDaemon(t, home)
	require.NotNil(t, startAgent(t, home, mcp.Read).ask("tools/call", `{"name":"stop"}`).Error)
	require.Empty(t, d.arrivals)
}
