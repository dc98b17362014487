package link

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strconv"
	"strings"
	"sync"
	"time"

	"golang.org/x/sys/unix"
)

// clockTick is USER_HZ, which is 100 on every Linux port.
const clockTick = 10 * time.Millisecond

var bootID = sync.OnceValues(func() ([]byte, error) { return os.ReadFile("/proc/sys/kernel/random/boot_id") })

func findProcess(pid int) (Process, time.Time, error) {
	stat, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, unix.ESRCH) {
		return Process{}, time.Time{}, errNoProcess
	} else if err != nil {
		return Process{}, time.Time{}, err
	}
	// The command's name may hold anything, so count the fields from its closing bracket.
	fields := strings.Fields(string(stat[strings.LastIndexByte(string(stat), ')')+1:]))
	const state, start = 0, 19
	if len(fields) <= start {
		return Process{}, time.Time{}, fmt.Errorf("process %d: short status", pid)
	}
	if fields[state] == "Z" || fields[state] == "X" {
		return Process{}, time.Time{}, errNoProcess
	}
	ticks, err := strconv.ParseInt(fields[start], 10, 64)
	var up unix.Timespec
	if err := errors.Join(err, unix.ClockGettime(unix.CLOCK_BOOTTIME, &up)); err != nil {
		return Process{}, time.Time{}, fmt.Errorf("process %d: %w", pid, err)
	}
	boot, _ := bootID() // without it, the start time alone tells processes apart
	began := time.Now().Add(time.Duration(ticks)*clockTick - time.Duration(up.Nano()))
	return Process{pid, strings.TrimSpace(string(boot)) + "/" + fields[start]}, began, nil
}
