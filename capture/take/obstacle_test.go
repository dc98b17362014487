package take

import (
	"io/fs"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestOnlyAFileInUseIsCalledLocked(t *testing.T) {
	const sharingViolation = syscall.Errno(32)
	for refusal, want := range map[syscall.Errno]struct {
		reason Reason
		says   string
	}{
		syscall.EPERM:    {FileForbidden, "Privacy & Security"},
		syscall.EACCES:   {FileForbidden, "permissions"},
		sharingViolation: {FileLocked, "save and close"},
	} {
		obstacle := Unreadable(&fs.PathError{Op: "open", Path: "take.wav", Err: refusal})
		assert.Equal(t, want.reason, obstacle.Reason)
		assert.Contains(t, obstacle.Message, want.says)
	}
}
