package datafile

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// File is a file as it was when its table was opened. It holds no descriptor, so a table needs no
// closing, and a folder may have any number of them.
type File struct {
	Path string
	info fs.FileInfo
	seen time.Time
}

// Stat records the state of a file.
func Stat(path string) (File, error) {
	info, err := os.Stat(path)
	if err == nil && info.IsDir() {
		err = fmt.Errorf("%s is a folder, not a file", path)
	}
	return File{path, info, time.Now()}, err
}

// TableName returns the name of the file or folder up to its first dot.
func TableName(path string) string {
	name, _, _ := strings.Cut(filepath.Base(path), ".")
	return name
}

// Size returns the file's length in bytes.
func (f File) Size() int64 { return f.info.Size() }

// StillIs reports whether a later record shows that the file has not changed. File times advance
// in ticks, so a file that had only just been written may have changed again without a trace.
func (f File) StillIs(later File) bool {
	const tick = 20 * time.Millisecond
	return f.Path == later.Path && f.same(later) && f.seen.Sub(f.info.ModTime()).Abs() > tick
}

func (f File) same(other File) bool {
	return os.SameFile(f.info, other.info) && f.Size() == other.Size() && f.info.ModTime().Equal(other.info.ModTime())
}

// Use opens the file for the time of a call. It fails if the file has changed.
func (f File) Use(use func(*os.File) error) (err error) {
	file, err := os.Open(f.Path)
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }() // Nothing was written.
	info, err := file.Stat()
	if err != nil {
		return err
	}
	if info.Mode().IsRegular() && !f.same(File{Path: f.Path, info: info}) {
		return f.Name(errors.New("the file has changed since the query was prepared"))
	}
	return use(file)
}

// Name puts the file's path before an error, unless that is nil.
func (f File) Name(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s: %w", f.Path, err)
}

// Decode calls a decoder, and returns its error or its panic under the file's name.
func (f File) Decode(decode func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = f.Name(fmt.Errorf("the file is corrupt: %v", cause))
		}
	}()
	return f.Name(decode())
}
