package handles

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestASaveAsIsFollowedThoughItsLogWasFirstSeenBeforeItsLive(t *testing.T) {
	const opened = `{"event":"opened","at":1}` + "\n"
	home := t.TempDir()
	log := filepath.Join(home, "live", "aaaaaaaaaaaa.log")
	o := observe(t, home)
	require.NoError(t, os.Mkdir(filepath.Dir(log), 0o700))
	require.NoError(t, os.WriteFile(log, []byte(opened), 0o600))
	o.CatchUp()

	require.NoError(t, os.WriteFile(log, []byte(opened+`{"event":"path","at":2,"from":"/one","to":"/two","tag":"t"}`+"\n"), 0o600))
	o.CatchUp()
	assert.Equal(t, "/two", o.Follow(SetRef{Epoch: "aaaaaaaaaaaa", Tag: "t", Path: "/one"}).Path)
}
