//go:build unix

package child

import (
	"os"
	"syscall"
)

// Shell has the words that run a command line, which comes after them.
var Shell = []string{"sh", "-c"}

func ownGroup() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setpgid: true} }

func killGroup(leader *os.Process) {
	_ = syscall.Kill(-leader.Pid, syscall.SIGKILL) // All of it may have ended.
}
