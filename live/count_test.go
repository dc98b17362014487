package live

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestOnlyOneThingIsSingular(t *testing.T) {
	assert.Equal(t, []string{"0 clips", "1 clip", "2 clips"}, []string{Count(0, "clip"), Count(1, "clip"), Count(2, "clip")})
}

func TestAListCountsWhatItHasNoRoomFor(t *testing.T) {
	assert.Empty(t, FirstFew(nil, 2, Quote[string]))
	assert.Equal(t, []string{`"a"`, `"b"`}, FirstFew([]string{"a", "b"}, 2, Quote[string]))
	assert.Equal(t, "a; b; and 2 more", JoinFew([]string{"a", "b", "c", "d"}, 2, "; "))
}
