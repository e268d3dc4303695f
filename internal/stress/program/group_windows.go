package program

import (
	"os"
	"os/exec"
	"syscall"
	"unsafe"

	"golang.org/x/sys/windows"
)

// startGroup starts a command in a job of its own, and returns what ends all
// that is left of it. A child started in the instant before it joins the job is missed.
func startGroup(cmd *exec.Cmd) (end func() Memory, err error) {
	job, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return nil, err
	}
	end = func() Memory {
		var info windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION // stays zero if it cannot be had
		_ = windows.QueryInformationJobObject(job, windows.JobObjectExtendedLimitInformation, uintptr(unsafe.Pointer(&info)), uint32(unsafe.Sizeof(info)), nil)
		_ = windows.TerminateJobObject(job, 1)
		_ = windows.CloseHandle(job)
		return Memory{Bytes: int64(info.PeakProcessMemoryUsed)}
	}
	if err := cmd.Start(); err != nil {
		end()
		return nil, err
	}
	// Joining fails where the process has already ended.
	_ = cmd.Process.WithHandle(func(process uintptr) { _ = windows.AssignProcessToJobObject(job, windows.Handle(process)) })
	return end, nil
}

// EndingSignals returns every signal that would end this process and can be caught.
// Closing the console, logging off and shutting down all come as SIGTERM.
func EndingSignals() []os.Signal { return []os.Signal{os.Interrupt, syscall.SIGTERM} }
