//go:build !linux

package files

import (
	"errors"
	"os"
)

// createUnnamed returns nil, since only Linux can name a file after it is written.
func createUnnamed(string) *os.File { return nil }

func linkUnnamed(*os.File, string) error { return errors.ErrUnsupported }
