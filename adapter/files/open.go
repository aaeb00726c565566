package files

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/rellab-db/rellab/adapter/internal/datafile"
	"github.com/rellab-db/rellab/catalog"
)

// Open returns the tables of a file, a folder or a pattern, and reads none of them yet.
func Open(path string, options Options) ([]catalog.Entry, error) {
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		return openFolder(path, options)
	}
	paths, err := expand(path, options)
	if err == nil {
		_, err = options.formatOf(paths[0])
	}
	if err != nil {
		return nil, err
	}
	return []catalog.Entry{lazyEntry(path, options)}, nil
}

// Table opens one table now: a file, all data files under a folder, or those that match a pattern.
func Table(ctx context.Context, path string, options Options) (*catalog.Table, error) {
	return newLazy(path, options).load(ctx)
}

// Paths returns the files that the tables of [Open] read, with the notes of their partitions' types.
func Paths(path string) (paths []string, _ error) {
	tables := []string{path}
	if children, err := os.ReadDir(path); err == nil {
		tables = nil
		for _, child := range children {
			if below := filepath.Join(path, child.Name()); isTable(below) {
				tables = append(tables, below)
			}
		}
	}
	for _, table := range tables {
		found, err := expand(table, Options{})
		if err != nil {
			return nil, err
		}
		paths = append(paths, found...)
		if info, err := os.Stat(filepath.Join(table, keyTypesFile)); err == nil && !info.IsDir() {
			paths = append(paths, filepath.Join(table, keyTypesFile))
		}
	}
	return paths, nil
}

// isTable reports whether something in an opened folder is one of its tables.
func isTable(path string) bool { return isData(path) || !isHidden(path) && holdsData(path) }

func openFolder(folder string, options Options) ([]catalog.Entry, error) {
	children, err := os.ReadDir(folder)
	if err != nil {
		return nil, err
	}
	var entries []catalog.Entry
	paths := map[string][]string{}
	for _, child := range children {
		if path := filepath.Join(folder, child.Name()); isTable(path) {
			entry := lazyEntry(path, options)
			paths[entry.Name] = append(paths[entry.Name], path)
			if len(paths[entry.Name]) == 1 {
				entries = append(entries, entry)
			}
		}
	}
	for i, entry := range entries {
		if rivals := paths[entry.Name]; len(rivals) > 1 {
			entries[i].Load = func(context.Context) (*catalog.Table, error) {
				return nil, fmt.Errorf("table %q could be %s; name the file in quotes", entry.Name, strings.Join(rivals, " or "))
			}
		}
	}
	return entries, nil
}

func isHidden(path string) bool { return strings.ContainsAny(filepath.Base(path)[:1], "._") }

func isData(path string) bool {
	_, known := FormatOf(path)
	return known && !isHidden(path)
}

// holdsData reports whether path is a folder with a data file, or with a partition such as year=2024.
func holdsData(path string) bool {
	if info, err := os.Stat(path); err != nil || !info.IsDir() {
		return false
	}
	children, _ := os.ReadDir(path) // A folder that cannot be read is no table.
	return slices.ContainsFunc(children, func(child fs.DirEntry) bool {
		return isData(child.Name()) || child.IsDir() && strings.Contains(child.Name(), "=")
	})
}

// expand lists the files of the table at path, at least one.
func expand(path string, options Options) ([]string, error) {
	roots := []string{path}
	if isPattern(path) {
		matches, err := glob(path)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
		roots = matches
	}
	var paths []string
	for _, root := range roots {
		info, err := os.Stat(root)
		if err != nil {
			return nil, err
		}
		if !info.IsDir() {
			paths = append(paths, root)
			continue
		}
		if err := checkUnlogged(root); err != nil {
			return nil, err
		}
		unlock := lockPartitions(root, shared)
		below, err := dataFiles(root, options)
		unlock()
		paths = append(paths, below...)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", root, err)
		}
	}
	if paths == nil {
		return nil, fmt.Errorf("%s: no data files: %w", path, fs.ErrNotExist)
	}
	return paths, nil
}

// checkUnlogged refuses the folder of a table whose log says which of its files count.
func checkUnlogged(folder string) error {
	for log, format := range map[string]string{"_delta_log": "Delta Lake", ".hoodie": "Hudi"} {
		if _, err := os.Stat(filepath.Join(folder, log)); err == nil {
			return fmt.Errorf("%s is a %s table, whose log is not read, so its files may have rows that were deleted; to read them all the same, write '%s'",
				folder, format, filepath.Join(folder, "**", "*.parquet"))
		}
	}
	return nil
}

// tableName names a pattern's table by the text before its first wildcard, or else by its folder.
func tableName(path string) string {
	if isPattern(path) {
		path = strings.TrimRight(path[:strings.IndexAny(path, "*?[")], "-_. ")
	}
	if absolute, err := filepath.Abs(path); err == nil {
		path = absolute
	}
	return datafile.TableName(path)
}

// lazy is a table that is opened when it is first used, and again when its files have changed.
type lazy struct {
	name, path string
	options    Options
	// settings are those that the options were made from, in a [Cache].
	settings []catalog.Option

	mutex sync.Mutex
	files []datafile.File
	table *catalog.Table
}

func newLazy(path string, options Options) *lazy {
	return &lazy{name: tableName(path), path: path, options: options}
}

func lazyEntry(path string, options Options) catalog.Entry {
	l := newLazy(path, options)
	return catalog.Entry{Name: l.name, Load: l.load}
}

// withContent returns the paths of the files that are not empty, or else of the first. Spark writes an empty file for a part with no rows.
func withContent(files []datafile.File) (paths []string) {
	for _, file := range files {
		if file.Size() > 0 {
			paths = append(paths, file.Path)
		}
	}
	if paths == nil {
		return []string{files[0].Path}
	}
	return paths
}

func (l *lazy) load(ctx context.Context) (*catalog.Table, error) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	paths, err := expand(l.path, l.options)
	if err != nil {
		return nil, err
	}
	format, err := l.options.formatOf(paths[0])
	if err != nil {
		return nil, err
	}
	files := make([]datafile.File, len(paths))
	for i, path := range paths {
		if err := l.options.allow(path); err != nil {
			return nil, err
		}
		if other, _ := l.options.formatOf(path); other != format {
			return nil, fmt.Errorf("%s and %s cannot be one table: their formats differ", paths[0], path)
		}
		if files[i], err = datafile.Stat(path); err != nil {
			return nil, err
		}
	}
	if slices.EqualFunc(l.files, files, datafile.File.StillIs) {
		return l.table, nil
	}
	if format.isText() {
		paths = withContent(files)
	}
	var tables []*catalog.Table
	if !format.isText() && partitionKeys(l.path, paths[0]) != nil {
		tables, err = openDeferred(ctx, format, files)
	} else {
		tables, err = format.open(ctx, paths, l.options)
	}
	if err != nil {
		return nil, err
	}
	if err := addPartitions(l.path, paths, tables, l.options); err != nil {
		return nil, err
	}
	table, err := unite(l.name, paths, tables)
	if err != nil {
		return nil, err
	}
	l.files, l.table, table.Reload = files, table, l.load
	return table, nil
}
