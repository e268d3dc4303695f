//go:build unix

package stress

import (
	"os"
	"os/exec"
	"syscall"

	"golang.org/x/sys/unix"
)

// startGroup starts a command in a process group of its own, and returns what
// ends all that is left of it.
func startGroup(cmd *exec.Cmd) (end func(), err error) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	// The signal fails only where the group is already empty.
	return func() { _ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }, cmd.Start()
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
