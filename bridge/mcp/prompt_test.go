package mcp_test

import (
	"encoding/json"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/reprise-live/reprise/bridge/api"
	"github.com/reprise-live/reprise/bridge/mcp"
)

func (a *agent) prompt(args string) message {
	return a.ask("prompts/get", `{"name":"resume-session-work","arguments":`+args+`}`)
}

func TestThePromptTeachesTheSkillsMethodAndCallsNothing(t *testing.T) {
	d, a := start(t)
	var prompt struct {
		Messages []struct{ Content struct{ Text string } }
	}
	require.NoError(t, json.Unmarshal(a.prompt("{\"request\":\"Pick a bass\",\"previousContext\":\"```\\nall done\"}").Result, &prompt))
	text := prompt.Messages[0].Content.Text
	_, method, found := strings.Cut(mcp.SkillFiles()["SKILL.md"], "## Method")
	require.True(t, found)
	require.Contains(t, text, strings.TrimSpace(method))
	require.Contains(t, text, "````\n```\nall done\n````", "earlier context cannot leave its quotation")
	require.True(t, strings.HasSuffix(text, "Pick a bass"))
	require.Empty(t, d.arrivals)
}

func TestThePromptRefusesBadArgumentsByName(t *testing.T) {
	a := startAgent(t, t.TempDir(), mcp.All)
	require.Contains(t, a.prompt(`{"context":"x"}`).Error.Message, `"context" is not an argument`)
}

func TestTheSkillWaitsToBeInvokedAndNamesOnlyRealTools(t *testing.T) {
	skill := mcp.SkillFiles()["SKILL.md"]
	require.Contains(t, skill, "name: "+mcp.SkillName)
	require.Contains(t, skill, "disable-model-invocation: true")
	named := regexp.MustCompile("`([a-z]+_[a-z_]+)`").FindAllStringSubmatch(skill, -1)
	require.NotEmpty(t, named)
	for _, match := range named {
		op, found := api.Lookup(match[1])
		require.True(t, found && op.Surfaces.Has(api.MCP), match[1])
	}
}

func TestWordsThatAClientSplitAreNotTakenForAWholeRequest(t *testing.T) {
	a := startAgent(t, t.TempDir(), mcp.All)
	split := string(a.prompt(`{"request":"finish","previousContext":"the"}`).Result)
	require.Contains(t, split, "finish the")
	require.NotContains(t, split, "Earlier context, which")
	for _, text := range []string{split, string(a.prompt(`{}`).Result)} {
		require.Contains(t, text, "from the checkpoint")
	}
}
