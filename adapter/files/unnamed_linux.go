package files

import (
	"fmt"
	"os"

	"golang.org/x/sys/unix"
)

// createUnnamed returns a new file that is in no folder yet, or nil if the system cannot make one there, or name it later.
func createUnnamed(folder string) *os.File {
	file, err := os.OpenFile(folder, os.O_WRONLY|unix.O_TMPFILE, 0o666)
	if err != nil {
		return nil
	}
	if _, err := os.Lstat(descriptorPath(file)); err != nil {
		_ = file.Close() // Nothing was written.
		return nil
	}
	return file
}

func linkUnnamed(file *os.File, path string) error {
	return unix.Linkat(unix.AT_FDCWD, descriptorPath(file), unix.AT_FDCWD, path, unix.AT_SYMLINK_FOLLOW)
}

func descriptorPath(file *os.File) string { return fmt.Sprint("/proc/self/fd/", file.Fd()) }
