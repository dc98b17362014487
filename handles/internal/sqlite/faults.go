//go:build crashpoints && unix

package sqlite

import (
	"os"
	"syscall"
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
