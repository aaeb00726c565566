//go:build unix

package pgserver

import (
	"os"
	"syscall"
)

// userFor returns the user as whom the server runs, and gives that user some files. PostgreSQL refuses to run as root.
func userFor(paths ...string) (*syscall.SysProcAttr, error) {
	const nobody = 65534
	if os.Getuid() != 0 {
		return new(syscall.SysProcAttr), nil
	}
	for _, path := range paths {
		if err := os.Chown(path, nobody, nobody); err != nil {
			return nil, err
		}
	}
	return &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: nobody, Gid: nobody}}, nil
}
