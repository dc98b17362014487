//go:build crashpoints && unix

package handles

import (
	"os"
	"syscall"
	"time"
)

// diskPoint fills the disk while the file that REPRISE_FULL_DISK names exists: the system then fails each of
// this process's writes beyond a file's first few bytes. Only tests build with it.
func diskPoint() {
	flag := os.Getenv("REPRISE_FULL_DISK")
	var limit syscall.Rlimit
	if flag == "" || syscall.Getrlimit(syscall.RLIMIT_FSIZE, &limit) != nil {
		return
	}
	if limit.Cur = limit.Max; exists(flag) {
		limit.Cur = stampBytes
	}
	if err := syscall.Setrlimit(syscall.RLIMIT_FSIZE, &limit); err != nil {
		panic(err)
	}
}

// retentionPoint has everything that is not needed pruned at once and all the time, if REPRISE_PRUNE is set.
func retentionPoint(keep retention) retention {
	if os.Getenv("REPRISE_PRUNE") == "" {
		return keep
	}
	return retention{pinned: keep.pinned, every: 50 * time.Millisecond}
}
