package names

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestAWholeNameBeatsAPartAndCaseIsIgnored(t *testing.T) {
	tracks := []string{"Bass", "Sub Bass", "Sub-Bass", "Cafe\u0301 Keys", "Lead", "LEAD", "---", "..."}
	for typed, want := range map[string][]string{
		"bass": {"Bass"}, "sub-bass": {"Sub-Bass"}, "sub": {"Sub Bass", "Sub-Bass"}, "keys café": {"Cafe\u0301 Keys"},
		"lead": {"Lead", "LEAD"}, "---": {"---"}, "??": nil, "drums": nil,
	} {
		assert.Equal(t, want, Best(tracks, func(name string) string { return name }, typed), typed)
	}
}
