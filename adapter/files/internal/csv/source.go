package csv

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/rellab-db/rellab/adapter/internal/datafile"
	"github.com/rellab-db/rellab/catalog"
	"github.com/rellab-db/rellab/vector"
)

// Open reads a file through, to check it and to find its types, and returns it as a table. A file whose
// name ends in .gz or .zst is decompressed. Unless it is plain UTF-8, a long text is kept in a temporary file.
func Open(path string, options Options) (*catalog.Table, error) {
	tables, err := OpenAll(context.Background(), []string{path}, options)
	if err != nil {
		return nil, err
	}
	return tables[0], nil
}

// OpenAll opens files that are parts of one table: columns of one name get one type, which suits them all.
func OpenAll(ctx context.Context, paths []string, options Options) ([]*catalog.Table, error) {
	if err := options.check(); err != nil {
		return nil, err
	}
	sources := make([]*source, len(paths))
	seen, decoded := map[string]*evidence{}, new(datafile.Spill)
	for i, path := range paths {
		file, err := datafile.Stat(path)
		if err != nil {
			return nil, err
		}
		if sources[i], err = openSource(ctx, file, options, decoded); err != nil {
			return nil, err
		}
		if err := sources[i].checkTotal(); err != nil {
			return nil, err
		}
		for _, c := range sources[i].columns {
			if all, known := seen[strings.ToLower(c.Name)]; known {
				all.merge(c.seen)
			} else {
				seen[strings.ToLower(c.Name)] = &c.seen
			}
		}
	}
	tables := make([]*catalog.Table, len(paths))
	for i, s := range sources {
		tables[i] = s.table(seen)
	}
	return tables, nil
}

// openSource surveys a file. If its quotes are not as RFC 4180 says, they may be as other programs
// have them: escaped by backslashes, or among tabs of no meaning at all.
func openSource(ctx context.Context, file datafile.File, options Options, decoded *datafile.Spill) (*source, error) {
	try := func(options Options) (*source, error) {
		s := &source{file: file, options: options, spare: new(sync.Pool)}
		return s, file.Use(func(opened *os.File) error { return file.Name(s.survey(ctx, opened, decoded)) })
	}
	s, err := try(options)
	if fault, ok := errors.AsType[*lineError](err); !ok || fault.cause != strayQuote || options.Escape != 0 || options.Quote != 0 {
		return s, err
	}
	escaped, unquoted := options, options
	escaped.Escape, unquoted.Quote = '\\', NoQuote
	if other, err := try(escaped); err == nil {
		return other, nil
	}
	if s.head.delimiter == '\t' {
		if other, err := try(unquoted); err == nil && !strings.HasPrefix(other.head.names[0], `"`) {
			return other, nil
		}
	}
	return nil, err
}

type source struct {
	file    datafile.File
	options Options
	head    head
	columns []column
	blocks  []*block
	rows    int64
	// guesses are the columns as the first block has them, and spare has converters for them.
	guesses []column
	spare   *sync.Pool
	// builders has the columns so far if the file is loading, and loaded has them whole. A nil one was guessed wrong.
	loading  bool
	builders []*vector.Builder
	loaded   atomic.Pointer[[]*vector.Builder]
}

// table decides the columns' types from the evidence of all files.
func (s *source) table(seen map[string]*evidence) *catalog.Table {
	for i := range s.columns {
		c := &s.columns[i]
		all := *seen[strings.ToLower(c.Name)]
		all.twoWays, all.twoWaysLine = c.seen.twoWays, c.seen.twoWaysLine
		c.seen = all
	}
	// A delimiter at the end of every line makes no column.
	for last := len(s.columns) - 1; last > 0 && s.columns[last].unnamed && !s.columns[last].seen.filled; last-- {
		s.columns = s.columns[:last]
	}
	table := &catalog.Table{Name: datafile.TableName(s.file.Path), Source: s}
	proven := habits(s.columns)
	for i := range s.columns {
		c := &s.columns[i]
		c.decide(proven, s.head.delimiter, s.options)
		table.Columns = append(table.Columns, catalog.Column{Name: c.Name, Type: c.Type})
	}
	s.offerLoaded()
	return table
}

// RowCount returns the number of rows.
func (s *source) RowCount() int64 { return s.rows }

// Open starts a scan, which has a part for each block.
func (s *source) Open(_ context.Context, request catalog.Request) (catalog.Reader, error) {
	columns := slices.Clone(request.Columns)
	for _, i := range columns {
		if doubt := s.columns[i].doubt; doubt != nil {
			return nil, s.file.Name(doubt)
		}
	}
	loaded := make([]*vector.Vector, len(columns))
	if !request.Spread {
		loaded = s.takeLoaded(columns)
	}
	read := func(_ context.Context, part int, emit func(*vector.Chunk) error) error {
		chunk, err := s.readBlock(s.blocks[part], columns, loaded)
		if err != nil {
			return err
		}
		return emit(chunk)
	}
	return datafile.Scan{Count: len(s.blocks), ReadPart: read}, nil
}

// readBlock converts those of some columns that are not loaded.
func (s *source) readBlock(b *block, columns []int, loaded []*vector.Vector) (*vector.Chunk, error) {
	chunk := &vector.Chunk{Len: b.rows, Columns: make([]*vector.Vector, len(columns))}
	var converters []converter
	var positions []int
	for i, position := range columns {
		if loaded[i] != nil {
			chunk.Columns[i] = loaded[i].Slice(b.first, b.first+b.rows)
		} else {
			converters, positions = append(converters, newConverter(&s.columns[position], b.rows, &s.options)), append(positions, position)
		}
	}
	if converters == nil {
		return chunk, nil
	}
	err := b.Use(func(text []byte) error { return s.file.Name(s.convertBlock(b, text, converters, positions)) })
	for i, v := range chunk.Columns {
		if v == nil {
			chunk.Columns[i], converters = converters[0].finish(b.rows), converters[1:]
		}
	}
	return chunk, err
}

// convertBlock gives each converter the cells at its position.
func (s *source) convertBlock(b *block, text []byte, converters []converter, positions []int) error {
	rows := 0
	err := s.eachGrid(text, b.Line, func(g *grid) error {
		first := rows
		rows += g.rows
		for i := 0; i < len(converters) && rows <= b.rows; i++ {
			c := &converters[i]
			c.setUsualCells(g, positions[i], first)
			if err := c.eachUnusual(g, positions[i], first, c.convert); err != nil {
				return err
			}
		}
		return nil
	})
	if err == nil && rows != b.rows {
		err = fmt.Errorf("the file changed while it was read, near line %d", b.Line)
	}
	return err
}
