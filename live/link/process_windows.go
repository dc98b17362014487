package link

import (
	"errors"
	"strconv"
	"time"

	"golang.org/x/sys/windows"
)

func findProcess(pid int) (Process, time.Time, error) {
	handle, err := windows.OpenProcess(windows.PROCESS_QUERY_LIMITED_INFORMATION|windows.SYNCHRONIZE, false, uint32(pid)) // a pid fits
	if errors.Is(err, windows.ERROR_INVALID_PARAMETER) {
		return Process{}, time.Time{}, errNoProcess
	} else if err != nil {
		return Process{}, time.Time{}, err
	}
	defer windows.CloseHandle(handle)
	// A process that has exited can still be opened while anyone holds a handle to it.
	if event, err := windows.WaitForSingleObject(handle, 0); err == nil && event == windows.WAIT_OBJECT_0 {
		return Process{}, time.Time{}, errNoProcess
	}
	var created, exited, kernel, user windows.Filetime
	if err := windows.GetProcessTimes(handle, &created, &exited, &kernel, &user); err != nil {
		return Process{}, time.Time{}, err
	}
	return Process{pid, strconv.FormatInt(created.Nanoseconds(), 10)}, time.Unix(0, created.Nanoseconds()), nil
}
