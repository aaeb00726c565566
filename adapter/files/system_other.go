//go:build !unix

package files

import (
	"io/fs"
	"os"
)

// lockFolder gets no lock, so no staging folder is ever taken for abandoned.
func lockFolder(string, bool) *os.File { return nil }

func ownerOf(fs.FileInfo) (user, group int, known bool) { return 0, 0, false }

// checkWritable leaves it to Windows, which does not replace a read-only file.
func checkWritable(string) error { return nil }
