//go:build !js

package site

import (
	"archive/zip"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/rellab-db/rellab/adapter/database"
	"github.com/rellab-db/rellab/adapter/files"
	"github.com/rellab-db/rellab/sqlfront/dialect"
)

// mostCourseBytes bounds what each visitor must fetch and hold in memory.
const mostCourseBytes = 256 << 20

// packer gathers the files of a course under names that tell nothing of the teacher's machine.
type packer struct {
	files map[string][]byte
	size  int64
	// places has the names in the archive of the folders that were named, and numbers those of any folder. Both go by absolute paths.
	places, numbers map[string]string
	// keepsPaths is set to keep the paths that lead down from the working folder, since a script may name its files by them.
	keepsPaths bool
}

// pack returns the archive of a course, and the names of the files in it.
func (c Course) pack(ctx context.Context) (archive []byte, names []string, err error) {
	if c, err = c.withoutOptions(); err != nil {
		return nil, nil, err
	}
	for _, keepsPaths := range []bool{false, true} {
		p := &packer{files: map[string][]byte{}, places: map[string]string{}, numbers: map[string]string{}, keepsPaths: keepsPaths}
		packed, failure := p.add(ctx, c)
		if failure != nil {
			return nil, nil, failure
		}
		names = slices.Sorted(maps.Keys(p.files))
		p.files[courseFile], _ = json.Marshal(packed) // It has only texts and a number.
		if archive, err = p.zipped(); err == nil {
			err = try(ctx, archive)
		}
		if err == nil {
			return archive, names, nil
		}
	}
	return nil, nil, fmt.Errorf("the course does not open as a site: %w\n"+
		"A site has only the files that were named, and the data files of folders. A script must name them by relative paths", err)
}

// withoutOptions returns the same course with the options taken from the ends of its paths.
func (c Course) withoutOptions() (_ Course, err error) {
	paths := c.Data
	c.Data = nil
	for _, name := range paths {
		if options := pathOptions.FindString(name); options != "" && !strings.Contains(name, "://") {
			values, _ := url.ParseQuery(options[1:]) // The course has been opened, so they are well formed.
			if values.Has("files") {
				return c, fmt.Errorf("%s: a site cannot have the option files=any; name each file that a script reads with -d", name)
			} else if c.Dialect, err = dialect.Named(values.Get("dialect")); err != nil {
				return c, err
			}
			name = strings.TrimSuffix(name, options)
		}
		if name != "" {
			c.Data = append(c.Data, name)
		}
	}
	return c, nil
}

// add takes in the files of a course, and returns the course as the archive has it.
func (p *packer) add(ctx context.Context, c Course) (packed Course, err error) {
	packed.Dialect = c.Dialect
	// A folder is placed before the files that were named within it.
	for _, name := range c.Data {
		if info, err := os.Stat(name); err == nil && info.IsDir() {
			p.places[absolute(name)] = p.place(name)
		}
	}
	var snapshots []string
	for _, name := range c.Data {
		if address, ok := database.ParseAddress(name, nil); ok {
			script, err := snapshot(ctx, address, name, c.Dialect)
			if err != nil {
				return packed, err
			}
			snapshots = append(snapshots, p.put(address.Name+".sql", script))
		} else if name, err = p.addData(name); err == nil {
			packed.Data = append(packed.Data, name)
		} else {
			return packed, err
		}
	}
	packed.Data = append(snapshots, packed.Data...) // Databases are opened before scripts run.
	for _, name := range c.Laws {
		content, err := os.ReadFile(name)
		if err != nil {
			return packed, err
		}
		packed.Laws = append(packed.Laws, p.put(filepath.Base(name), content))
	}
	if c.Exercises != "" {
		packed.Exercises, err = p.addExercises(c.Exercises)
	}
	return packed, err
}

func absolute(name string) string {
	if resolved, err := filepath.Abs(name); err == nil {
		return resolved
	}
	return name
}

// place returns the name in the archive of a file or folder. Files of one folder stay together, but that folder is known only by a number.
func (p *packer) place(name string) string {
	whole := absolute(name)
	if within, err := filepath.Rel(absolute("."), whole); p.keepsPaths && err == nil && filepath.IsLocal(within) {
		return filepath.ToSlash(within)
	}
	for parent := whole; parent != filepath.Dir(parent); parent = filepath.Dir(parent) {
		if within, err := filepath.Rel(parent, whole); err == nil && p.places[parent] != "" {
			return path.Join(p.places[parent], filepath.ToSlash(within))
		}
	}
	if info, err := os.Stat(whole); err == nil && info.IsDir() {
		return p.number(whole)
	}
	return path.Join(p.number(filepath.Dir(whole)), filepath.Base(whole))
}

func (p *packer) number(folder string) string {
	if p.numbers[folder] == "" {
		p.numbers[folder] = fmt.Sprint("data-", len(p.numbers)+1)
	}
	return p.numbers[folder]
}

// put adds a file that no other names, and returns its name, which is free.
func (p *packer) put(name string, content []byte) string {
	name = unsafeInNames.ReplaceAllString(name, "_")
	for p.files[name] != nil {
		name = "_" + name
	}
	p.files[name] = append([]byte{}, content...)
	return name
}

var (
	unsafeInNames = regexp.MustCompile(`[^\pL\pM\pN._ -]`)
	pathOptions   = regexp.MustCompile(`\?[^/\\?]*=[^/\\?]*$`)
	dataDirective = regexp.MustCompile(`(?im)^([ \t]*--[ \t]*@data(?::[ \t]*|[ \t]+))(\S.*?)[ \t\r]*$`)
)

// addData takes in a file, a folder or a pattern, and returns its path in the archive.
func (p *packer) addData(name string) (string, error) {
	// A pattern keeps its part from the first wildcard on, below a folder that stands for the rest.
	root, pattern := name, ""
	if _, err := os.Stat(name); err != nil && strings.ContainsAny(name, "*?[") {
		root = filepath.Dir(name[:strings.IndexAny(name, "*?[")] + "x")
		pattern, _ = filepath.Rel(root, name) // The root is a part of the name.
		if !p.keepsPaths {                    // The table may be named after the folder.
			p.places[absolute(root)] = path.Join(p.number(absolute(root)), filepath.Base(absolute(root)))
		}
	}
	paths, err := files.Paths(name)
	for _, file := range paths {
		if err == nil && (pattern != "" || file != name) {
			err = checkWithin(root, file)
		}
		if err == nil {
			err = p.addFile(file)
		}
	}
	return path.Join(p.place(root), filepath.ToSlash(pattern)), err
}

func (p *packer) addFile(name string) error {
	info, err := os.Stat(name)
	if err != nil {
		return err
	} else if p.size += info.Size(); p.size > mostCourseBytes {
		return fmt.Errorf("%s: with it the data passes %d MiB, which is more than a site can have", name, mostCourseBytes>>20)
	}
	content, err := os.ReadFile(name)
	if err != nil {
		return err
	}
	p.files[p.place(name)] = content
	return checkPublic(name, content)
}

// addExercises takes in an assignment, with the files that its lines "-- @data" name.
func (p *packer) addExercises(name string) (string, error) {
	text, err := readText(name)
	text = dataDirective.ReplaceAllStringFunc(text, func(line string) string {
		parts := dataDirective.FindStringSubmatch(line)
		data := filepath.Join(filepath.Dir(name), parts[2])
		script, failure := readText(data)
		err = errors.Join(err, failure, checkNoPassword(data, script))
		return parts[1] + p.put(filepath.Base(data), []byte(script))
	})
	return p.put(filepath.Base(name), []byte(text)), errors.Join(err, checkNoPassword(name, text))
}

// zipped has no times in it, so the same files always make the same archive.
func (p *packer) zipped() ([]byte, error) {
	var archive bytes.Buffer
	writer := zip.NewWriter(&archive)
	for _, name := range slices.Sorted(maps.Keys(p.files)) {
		entry, err := writer.Create(name)
		if err == nil {
			_, err = entry.Write(p.files[name])
		}
		if err != nil {
			return nil, err
		}
	}
	err := writer.Close()
	return archive.Bytes(), err
}

// try opens an archive as the engine will, in an empty folder.
func try(ctx context.Context, archive []byte) (err error) {
	before, err := os.Getwd()
	if err != nil {
		return err
	}
	empty, err := os.MkdirTemp("", "rellab")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.Chdir(before), os.RemoveAll(empty)) }()
	if err = os.Chdir(empty); err == nil {
		_, err = OpenArchive(ctx, archive)
	}
	return err
}
