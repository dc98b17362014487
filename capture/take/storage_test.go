package take

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
)

func TestPruningTakesTheFirstReleasedAndNeverAnOnlyCopyOrUnfinishedWork(t *testing.T) {
	day := func(n int) time.Time { return time.Date(2025, 1, n, 0, 0, 0, 0, time.UTC) }
	files := []Kept{
		{Path: "newest", Bytes: 10, Released: day(4)},
		{Path: "older", Bytes: 10, Released: day(2)},
		{Path: "only", Bytes: 10, Released: day(1), OnlyCopy: func() bool { return true }},
		{Path: "unfinished", Bytes: 100},
		{Path: "unwanted", Bytes: 1000, Unwanted: true},
	}
	for limit, want := range map[int64]struct {
		going []string
		usage Usage
	}{
		30: {[]string{"unwanted"}, Usage{30, 30, 100, 0}},
		20: {[]string{"unwanted", "older"}, Usage{20, 20, 100, 10}},
		0:  {[]string{"unwanted", "older", "newest"}, Usage{0, 10, 100, 10}},
	} {
		usage, going := overLimit(files, limit)
		var paths []string
		for _, file := range going {
			paths = append(paths, file.Path)
		}
		assert.Equal(t, want.going, paths)
		assert.Equal(t, want.usage, usage)
	}
}
