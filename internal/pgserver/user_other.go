//go:build !unix

package pgserver

import "syscall"

// userFor returns the program's own user.
func userFor(...string) (*syscall.SysProcAttr, error) { return new(syscall.SysProcAttr), nil }
