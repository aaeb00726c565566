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
	return partitionReader{reader, p, request.Columns, own.Columns}, err
}

// IsColumnar reports whether the file is.
func (p partition) IsColumnar() bool { return catalog.IsColumnar(p.file) }

type partitionReader struct {
	catalog.Reader
	partition
	// columns are those of the request, and stored are those among them that the file has.
	columns, stored []int
}

func (r partitionReader) Read(ctx context.Context, part int, emit func(*vector.Chunk) error) error {
	return r.ReadLazily(ctx, part, catalog.LoadingAll(len(r.columns), emit))
}

func (r partitionReader) ReadLazily(ctx context.Context, part int, emit func(catalog.LazyChunk) error) error {
	return catalog.ReadLazily(ctx, r.Reader, part, func(stored catalog.LazyChunk) error {
		return emit(catalog.LazyChunk{Len: stored.Len, Load: func(i int) (*vector.Vector, error) {
			if column := r.columns[i]; column >= r.width {
				return vector.Repeat(r.values[column-r.width], stored.Len), nil
			}
			return stored.Load(slices.Index(r.stored, r.columns[i]))
		}})
	})
}

func (r partitionReader) Summarize(part, i int) (catalog.Summary, bool) {
	if r.columns[i] >= r.width {
		return catalog.Summary{}, false
	}
	return catalog.Summarize(r.Reader, part, slices.Index(r.stored, r.columns[i]))
}
