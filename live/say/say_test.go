package say

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestOnlyACallerGetsAnAsideHoweverDeepItLies(t *testing.T) {
	inner := F("finish %s%s first", "Bass", Aside("comparison_%d", 1))
	assert.Equal(t, Text{"No: finish Bass (`comparison_1`) first.", "No: finish Bass first."}, F("No: %s.", inner))
}

func TestANameThatLooksLikeAnAsideStaysWhole(t *testing.T) {
	const name = "12\" Bass (`wet`) 100%"
	assert.Equal(t, "Mute "+name, F("Mute %s%s", name, Aside("set_track")).Plain)
}
