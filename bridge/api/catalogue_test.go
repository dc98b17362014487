package api_test

import (
	"reflect"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/reprise-live/reprise/bridge/api"
)

func TestEveryOperationIsDescribedAndFound(t *testing.T) {
	for _, op := range api.Catalogue() {
		require.Regexp(t, `^[a-z]+(_[a-z]+)*$`, op.Name)
		require.NotEmpty(t, op.Title, op.Name)
		require.NotEmpty(t, op.Description, op.Name)
		found, _ := api.Lookup(op.Name)
		require.Same(t, op, found)
		require.False(t, op.Destructive && !op.Planned, "%s destroys without a plan", op.Name)
		if op.Planned {
			require.Implements(t, (*interface{ Reply() *api.WriteReply })(nil), reflect.New(op.Output).Interface(), op.Name)
		}
	}
	_, found := api.Lookup("Get_Track")
	require.False(t, found)
}

func TestWhatIsForPeopleIsNeverATool(t *testing.T) {
	for _, op := range api.Catalogue() {
		if op.Name == "press" || strings.Contains(op.Name, "midi_mapping") || strings.Contains(op.Name, "blind") || strings.Contains(op.Name, "selftest") {
			require.False(t, op.Surfaces.Has(api.MCP), op.Name)
			require.True(t, op.Surfaces.Has(api.WebSocket), op.Name)
		}
	}
}

// encoding/json drops both of two fields that share a name, without a word.
func TestEveryFieldHasOneCamelCaseName(t *testing.T) {
	for _, record := range records() {
		seen := map[string]bool{}
		for _, f := range jsonFields(record) {
			require.Regexp(t, `^[a-z][a-z0-9]*([A-Z][a-z0-9]+)*$`, f.name, "%s.%s", record, f.Name)
			require.False(t, seen[f.name], "%s has %s twice", record, f.name)
			seen[f.name] = true
		}
	}
}

// The Go client sends an input as encoding/json writes it.
func TestAnOptionalArgumentLeftAloneIsNotSent(t *testing.T) {
	for _, op := range api.Catalogue() {
		for _, f := range jsonFields(op.Input) {
			require.NotEqual(t, f.required(), f.omitted(), "%s: %s is either required or omitempty", op.Name, f.name)
		}
	}
}

func TestTheSchemaStatesTheRules(t *testing.T) {
	schema := api.PrepareInstrumentComparison.InputSchema()
	require.Equal(t, []string{"trackId", "name"}, schema.Required)
	require.Contains(t, schema.Properties, "confirmationToken")
	candidates := schema.Properties["candidates"]
	require.Equal(t, new(8.0), candidates.MaxItems)
	require.Equal(t, "string", candidates.Items.Properties["browserPath"].Items.Type)
	require.Equal(t, []string{"in", "auto", "off"}, api.SetTrack.InputSchema().Properties["monitoring"].Enum)
}
