package als

import (
	"io/fs"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestAPrivacyRefusalNamesItsCure(t *testing.T) {
	failure := notOpened("song.als", &fs.PathError{Op: "open", Path: "song.als", Err: syscall.EPERM})
	assert.Equal(t, Forbidden, failure.Cause)
	assert.ErrorContains(t, failure, "Privacy & Security")
}
