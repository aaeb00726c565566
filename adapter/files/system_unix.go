//go:build unix

package files

import (
	"io/fs"
	"os"
	"syscall"

	"golang.org/x/sys/unix"
)

// lockFolder returns a file that holds a lock on a folder until it is closed or the process ends, or nil if it gets none.
func lockFolder(path string, wait bool) *os.File {
	folder, err := os.Open(path)
	if err != nil {
		return nil
	}
	how := unix.LOCK_EX
	if !wait {
		how |= unix.LOCK_NB
	}
	if unix.Flock(int(folder.Fd()), how) != nil {
		_ = folder.Close() // Nothing was written.
		return nil
	}
	return folder
}

// ownerOf returns the user and the group of a file, and whether the system has such.
func ownerOf(info fs.FileInfo) (user, group int, known bool) {
	stat, known := info.Sys().(*syscall.Stat_t)
	if !known {
		return 0, 0, false
	}
	return int(stat.Uid), int(stat.Gid), true
}

// checkWritable refuses a file or a folder that the user may not write to, although its folder would let it be replaced.
func checkWritable(path string) error {
	if err := unix.Access(path, unix.W_OK); err != nil {
		return &fs.PathError{Op: "write", Path: path, Err: err}
	}
	return nil
}
