package live

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestANameIsQuotedAsItWasTyped(t *testing.T) {
	for _, name := range []string{"ベース\u3000２", "👩\u200d🎤", "می\u200cخواهم", `12" Mix`, `L\R`, "a\u00a0b", "שלום\u200f", ""} {
		assert.Equal(t, `"`+name+`"`, Quote(name))
	}
}

func TestAQuotedNameCannotDriveATerminalOrReorderItsLine(t *testing.T) {
	assert.Equal(t, `"a\x1b[2J\n\u009b\u202e\u2066\u2028b"`, Quote("a\x1b[2J\n\u009b\u202e\u2066\u2028b"))
}
