package files

import (
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"

	"github.com/rellab-db/rellab/internal/hashing"
)

// A staging folder is where new content is written, hidden and private, until it is whole and takes its place.
// It is locked while it is in use, so that a later save can tell one that a killed process left, and remove it.
type staging struct {
	path string
	lock *os.File
}

// stagingPrefix differs between hosts, since on a shared disk one may not see the locks of another.
func stagingPrefix() string {
	host, _ := os.Hostname() // Any name will do.
	return fmt.Sprintf(".rellab-%08x-", uint32(hashing.Text(host)))
}

func uniqueName(prefix string) string { return fmt.Sprintf("%s%016x", prefix, rand.Uint64()) }

// newStaging makes a staging folder within another folder.
func newStaging(parent string) (*staging, error) {
	removeAbandoned(parent)
	for {
		s := &staging{path: filepath.Join(parent, uniqueName(stagingPrefix()))}
		if err := os.Mkdir(s.path, 0o700); err != nil {
			return nil, err
		}
		s.lock = lockFolder(s.path, true)
		_, err := os.Lstat(s.path)
		if err == nil {
			return s, nil
		}
		// Another save has taken it for abandoned before it was locked.
		s.remove()
		if !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
	}
}

func removeAbandoned(parent string) {
	children, _ := os.ReadDir(parent) // The save itself reports a folder that it cannot use.
	prefix := stagingPrefix()
	for _, child := range children {
		if child.IsDir() && strings.HasPrefix(child.Name(), prefix) {
			s := staging{path: filepath.Join(parent, child.Name())}
			s.lock = lockFolder(s.path, false)
			if s.lock != nil {
				s.remove()
			}
		}
	}
}

func (s *staging) remove() {
	_ = os.RemoveAll(s.path) // What is left is hidden, and the next save tries again.
	_ = s.lock.Close()       // Nothing was written to it, and it may be nil.
}

// A draft is a file that has no place yet.
type draft struct {
	*os.File
	// staging is nil if the file has no name at all. It then vanishes with the process, however that ends.
	staging *staging
}

func newDraft(folder string) (_ *draft, err error) {
	d := &draft{File: createUnnamed(folder)}
	if d.File != nil {
		return d, nil
	}
	if d.staging, err = newStaging(folder); err != nil {
		return nil, err
	}
	if d.File, err = os.Create(filepath.Join(d.staging.path, "new")); err != nil {
		d.discard()
	}
	return d, err
}

// publish puts the file at a path in its folder, in one step.
func (d *draft) publish(path string) (err error) {
	if err := d.Sync(); err != nil {
		return err
	}
	name := d.Name()
	if d.staging == nil { // A link cannot replace a file, so it is made elsewhere and renamed.
		name = filepath.Join(filepath.Dir(path), uniqueName(".rellab-"))
		if err := linkUnnamed(d.File, name); err != nil {
			return err
		}
		defer func() { _ = os.Remove(name) }() // After a success it is gone already.
	}
	if err := d.Close(); err != nil {
		return err
	}
	return os.Rename(name, path)
}

// discard removes all that was not published.
func (d *draft) discard() {
	_ = d.Close() // After a success it is closed already.
	if d.staging != nil {
		d.staging.remove()
	}
}
