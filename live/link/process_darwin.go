package link

import (
	"errors"
	"strconv"
	"time"

	"golang.org/x/sys/unix"
)

const zombie = 5 // SZOMB

func findProcess(pid int) (Process, time.Time, error) {
	if errors.Is(unix.Kill(pid, 0), unix.ESRCH) {
		return Process{}, time.Time{}, errNoProcess
	}
	info, err := unix.SysctlKinfoProc("kern.proc.pid", pid)
	if err != nil {
		return Process{}, time.Time{}, err
	}
	if info.Proc.P_stat == zombie {
		return Process{}, time.Time{}, errNoProcess
	}
	start := info.Proc.P_starttime.Nano()
	return Process{pid, strconv.FormatInt(start, 10)}, time.Unix(0, start), nil
}
