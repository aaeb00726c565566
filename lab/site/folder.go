//go:build !js

package site

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// ledgerFile lists what exports have written to a folder. Each line after its heading has the digest of a file and its path.
const (
	ledgerFile    = "rellab-export.txt"
	ledgerHeading = "rellab lab --export wrote these files. It replaces them only while they are unchanged.\n"
)

// folder is where a site is written. It may hold the user's own files too.
type folder struct {
	path   string
	ledger []string
}

// openFolder refuses a folder that has another's file in the way, before any time goes into the site.
func openFolder(name string) (*folder, error) {
	f := &folder{path: name}
	if info, err := os.Stat(name); name == "" || err == nil && !info.IsDir() {
		return nil, fmt.Errorf("%q is not a folder", name)
	}
	text, err := os.ReadFile(f.at(ledgerFile))
	lines, isLedger := strings.CutPrefix(strings.ReplaceAll(string(text), "\r\n", "\n"), ledgerHeading)
	if err == nil && !isLedger {
		return nil, f.inTheWay(ledgerFile)
	} else if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	f.ledger = strings.FieldsFunc(lines, func(r rune) bool { return r == '\n' })
	return f, f.checkFree(map[string][]byte{indexFile: nil, serviceWorkerFile: nil})
}

func (f *folder) at(name string) string { return filepath.Join(f.path, filepath.FromSlash(name)) }

func (f *folder) inTheWay(name string) error {
	return fmt.Errorf("%s is not as an export wrote it, so nothing was changed; move it away, or choose another folder", f.at(name))
}

func ledgerLine(name string, content []byte) string { return digest(content) + " " + name }

// isOurs reports whether a path has a plain file that an export has written, or that has a given content, and no link leads to it.
func (f *folder) isOurs(name string, wanted []byte) bool {
	if !filepath.IsLocal(name) || strings.Count(name, "/") > 1 || !f.isPlain(name, 0) || path.Dir(name) != "." && !f.isPlain(path.Dir(name), fs.ModeDir) {
		return false
	}
	content, err := os.ReadFile(f.at(name))
	return err == nil && (slices.Contains(f.ledger, ledgerLine(name, content)) || wanted != nil && slices.Equal(content, wanted))
}

func (f *folder) isPlain(name string, kind fs.FileMode) bool {
	info, err := os.Lstat(f.at(name))
	return err == nil && info.Mode().Type() == kind
}

func (f *folder) has(name string) bool {
	_, err := os.Lstat(f.at(name))
	return !errors.Is(err, fs.ErrNotExist)
}

func (f *folder) checkFree(files map[string][]byte) error {
	for _, name := range slices.Sorted(maps.Keys(files)) {
		if parent := path.Dir(name); parent != "." && f.has(parent) && !f.isPlain(parent, fs.ModeDir) {
			return f.inTheWay(parent)
		} else if f.has(name) && !f.isOurs(name, files[name]) {
			return f.inTheWay(name)
		}
	}
	return nil
}

// replace writes a site, and removes what is left of the one before. Whenever it is cut short, index.html names only files
// that are whole, and the ledger has all that was written.
func (f *folder) replace(files map[string][]byte) error {
	if err := f.checkFree(files); err != nil {
		return err
	}
	var ledger []string
	for name, content := range files {
		ledger = append(ledger, ledgerLine(name, content))
	}
	err := f.writeLedger(slices.Concat(f.ledger, ledger))
	names := slices.DeleteFunc(slices.Collect(maps.Keys(files)), func(name string) bool { return name == indexFile || name == serviceWorkerFile })
	for _, name := range append(names, indexFile, serviceWorkerFile) {
		if err == nil {
			err = f.write(name, files[name])
		}
	}
	for _, line := range f.ledger {
		if _, name, _ := strings.Cut(line, " "); err == nil && files[name] == nil && f.isOurs(name, nil) {
			if err = os.Remove(f.at(name)); path.Dir(name) != "." {
				_ = os.Remove(f.at(path.Dir(name))) // A folder goes only once it is empty.
			}
		}
	}
	if err != nil {
		return err
	}
	return f.writeLedger(ledger)
}

func (f *folder) writeLedger(lines []string) error {
	return f.write(ledgerFile, []byte(ledgerHeading+strings.Join(slices.Compact(slices.Sorted(slices.Values(lines))), "\n")+"\n"))
}

// write replaces a file in one step, with one that a web server's user can read.
func (f *folder) write(name string, content []byte) error {
	if err := os.MkdirAll(filepath.Dir(f.at(name)), 0o755); err != nil {
		return err
	}
	file, err := os.CreateTemp(f.path, ".rellab-")
	if err != nil {
		return err
	}
	_, err = file.Write(content)
	if err = errors.Join(err, file.Chmod(0o644), file.Close()); err == nil {
		err = os.Rename(file.Name(), f.at(name))
	}
	if err != nil {
		_ = os.Remove(file.Name()) // The first error says more.
	}
	return err
}
