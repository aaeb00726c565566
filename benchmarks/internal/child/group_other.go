//go:build !unix

package child

import (
	"os"
	"syscall"
)

// Shell has the words that run a command line, which comes after them.
var Shell = []string{"cmd", "/C"}

func ownGroup() *syscall.SysProcAttr { return nil }

func killGroup(leader *os.Process) {
	_ = leader.Kill() // It may have ended.
}
