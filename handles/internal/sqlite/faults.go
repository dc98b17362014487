//go:build crashpoints && unix

package sqlite

import (
	"os"
	"syscall"
	"time"
)

// syncPoint stands for a slow disk, by adding the duration in REPRISE_SLOW_SYNC to the one sync of each commit.
func syncPoint() {
	if delay, err := time.ParseDuration(os.Getenv("REPRISE_SLOW_SYNC")); err == nil {
		time.Sleep(delay)
	}
}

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
