package files

import (
	"context"
	"fmt"
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rellab-db/rellab/adapter/internal/datafile"
	"github.com/rellab-db/rellab/catalog"
	"github.com/rellab-db/rellab/vector"
)

// A partitionKey is a folder's name of the form year=2024, as Hive writes it.
type partitionKey struct {
	name, value string
	null        bool
}

const hiveNull = "__HIVE_DEFAULT_PARTITION__"

// partitionKeys returns those of the folders between a table's path and one of its files.
func partitionKeys(root, file string) (keys []partitionKey) {
	if isPattern(root) {
		root = filepath.Dir(root[:strings.IndexAny(root, "*?[")])
	}
	below, _ := filepath.Rel(root, file) // The file was found there.
	for folder := range strings.SplitSeq(filepath.ToSlash(filepath.Dir(below)), "/") {
		if name, value, found := strings.Cut(folder, "="); found && name != "" {
			keys = append(keys, partitionKey{unescaped(name), unescaped(value), value == hiveNull || value == "NULL"})
		}
	}
	return keys
}

// unescaped leaves alone a text whose percent sign begins no escape.
func unescaped(text string) string {
	if plain, err := url.PathUnescape(text); err == nil {
		return plain
	}
	return text
}

// addPartitions gives the tables of files a column for each partition key that is not a column of theirs.
func addPartitions(root string, paths []string, tables []*catalog.Table, options Options) error {
	keys := make([][]partitionKey, len(paths))
	for i, path := range paths {
		keys[i] = partitionKeys(root, path)
	}
	types, err := keyTypes(paths, keys, options)
	if err != nil {
		return err
	}
	for i, table := range tables {
		source := partition{file: table.Source, width: len(table.Columns)}
		for _, key := range keys[i] {
			if slices.ContainsFunc(table.Columns, func(c catalog.Column) bool { return strings.EqualFold(c.Name, key.name) }) {
				continue
			}
			value := vector.NullOf(types[strings.ToLower(key.name)])
			if !key.null {
				if value, err = vector.Parse(value.Type, key.value); err != nil {
					return fmt.Errorf("%s: %w", paths[i], err)
				}
			}
			table.Columns = append(table.Columns, catalog.Column{Name: key.name, Type: value.Type})
			source.values = append(source.values, value)
		}
		if counted, knows := table.Source.(catalog.Counted); knows && source.values != nil {
			table.Source = countedSource{source, counted.RowCount()}
		} else if source.values != nil {
			table.Source = source
		}
	}
	return nil
}

// A partition is the columns of a file, and after them some that are the same in all its rows.
type partition struct {
	file   catalog.Source
	width  int
	values []vector.Value
}

// Open starts a scan, which has no parts if the query drops the partition's values.
func (p partition) Open(ctx context.Context, request catalog.Request) (catalog.Reader, error) {
	keys := make([]int, len(p.values))
	for i := range keys {
		keys[i] = p.width + i
	}
	if request.Drops != nil && request.Drops(keys, p.values) {
		return datafile.Scan{}, nil
	}
	own := catalog.Request{Transient: request.Transient}
	for _, r := range request.Ranges {
		if r.Column < p.width {
			own.Ranges = append(own.Ranges, r)
		} else if r.Excludes(p.values[r.Column-p.width], p.values[r.Column-p.width]) {
			return datafile.Scan{}, nil
		}
	}
	own.Columns = slices.DeleteFunc(slices.Clone(request.Columns), func(column int) bool { return column >= p.width })
	reader, err := p.file.Open(ctx, own)
	return partitionReader{reader, p, request.Columns}, err
}

type partitionReader struct {
	catalog.Reader
	partition
	columns []int
}

func (r partitionReader) Read(ctx context.Context, part int, emit func(*vector.Chunk) error) error {
	return r.Reader.Read(ctx, part, func(stored *vector.Chunk) error {
		chunk, rest := &vector.Chunk{Len: stored.Len}, stored.Columns
		for _, column := range r.columns {
			if column < r.width {
				chunk.Columns, rest = append(chunk.Columns, rest[0]), rest[1:]
			} else {
				chunk.Columns = append(chunk.Columns, vector.Repeat(r.values[column-r.width], stored.Len))
			}
		}
		return emit(chunk)
	})
}
