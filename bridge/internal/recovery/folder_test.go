package recovery

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestARescuedFileStaysInItsFolderReplacesNothingAndIsWrittenOnce(t *testing.T) {
	folder := t.TempDir()
	require.NoError(t, os.WriteFile(filepath.Join(folder, "a b slot 1.mid"), []byte("theirs"), 0o600))
	name := func(title, content string, taken map[string]bool) []any {
		path, written, err := pathFor(folder, File{Title: title, Place: "slot 1", Extension: ".mid", Content: []byte(content)}, taken)
		require.NoError(t, err)
		assert.Equal(t, folder, filepath.Dir(path))
		return []any{filepath.Base(path), written}
	}
	taken := map[string]bool{}
	assert.Equal(t, []any{"a b slot 1 (2).mid", false}, name("../a/b", "ours", taken))
	assert.Equal(t, []any{"A B slot 1 (3).mid", false}, name("A:B", "other", taken))
	assert.Equal(t, []any{"a b slot 1.mid", true}, name("a b", "theirs", map[string]bool{}))
}
