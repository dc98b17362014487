package take

import (
	"io/fs"
	"runtime"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestOnlyAFileInUseIsCalledLocked(t *testing.T) {
	lock := syscall.ELOOP
	if runtime.GOOS == "windows" {
		lock = 32 // a sharing violation
	}
	for refusal, want := range map[syscall.Errno]struct {
		reason Reason
		says   string
	}{
		syscall.EPERM:     {FileForbidden, "Privacy & Security"},
		syscall.EACCES:    {FileForbidden, "permissions"},
		syscall.EIO:       {FileUnreadable, "drive"},
		syscall.ETIMEDOUT: {FileUnreadable, "cloud"},
		lock:              {FileLocked, "save and close"},
	} {
		obstacle := Unreadable(&fs.PathError{Op: "open", Path: "take.wav", Err: refusal})
		assert.Equal(t, want.reason, obstacle.Reason)
		assert.Contains(t, obstacle.Message, want.says)
	}
}
