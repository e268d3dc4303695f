//go:build unix

package program

import (
	"os"
	"os/exec"
	"runtime"
	"sync"
	"syscall"

	"golang.org/x/sys/unix"
)

// growStack raises the limit that children inherit, as far as the system allows.
var growStack = sync.OnceFunc(func() {
	var limit syscall.Rlimit
	if syscall.Getrlimit(syscall.RLIMIT_STACK, &limit) == nil && limit.Cur < Stack {
		limit.Cur = min(limit.Max, Stack)
		_ = syscall.Setrlimit(syscall.RLIMIT_STACK, &limit) // then the usual stack has to do
	}
})

// startGroup starts a command in a process group of its own. Once the command has been
// waited for, end ends all that is left of the group.
func startGroup(cmd *exec.Cmd) (end func() Memory, err error) {
	growStack()
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	return func() Memory {
		_ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) // fails only where the group is empty
		return peak(cmd.ProcessState)
	}, cmd.Start()
}

// peak is only a bound for a small program on Linux, where a child's count starts at its parent's.
func peak(state *os.ProcessState) Memory {
	var own syscall.Rusage
	if state == nil || syscall.Getrusage(syscall.RUSAGE_SELF, &own) != nil {
		return Memory{}
	}
	size := int64(state.SysUsage().(*syscall.Rusage).Maxrss) //nolint:unconvert // it is narrower on 32-bit systems
	if runtime.GOOS == "darwin" {
		return Memory{Bytes: size}
	}
	return Memory{size << 10, size <= int64(own.Maxrss)} //nolint:unconvert // as above
}

// EndingSignals returns every signal that would end this process and can be caught. A
// program's group does not get them, so each must be caught to end it.
func EndingSignals() (signals []os.Signal) {
	for _, name := range []string{"INT", "TERM", "HUP", "QUIT", "ABRT", "ILL", "TRAP", "BUS", "FPE", "SEGV", "SYS", "STKFLT", "EMT"} {
		if signal := unix.SignalNum("SIG" + name); signal != 0 {
			signals = append(signals, signal)
		}
	}
	return signals
}
