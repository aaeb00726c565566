package json

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"slices"

	"github.com/rellab-db/rellab/adapter/files/internal/csv"
	"github.com/rellab-db/rellab/adapter/internal/datafile"
	"github.com/rellab-db/rellab/catalog"
	"github.com/rellab-db/rellab/vector"
)

// Options says how a file is read. What is left zero is found out from the file.
type Options struct {
	// Rows is the path to the array or object that holds the rows, such as "data.items".
	// "$" makes each object at the top, or in an array there, a row.
	Rows string
	// Lines says that the file is JSON Lines, so that even a lone object is one row.
	Lines bool
	// Header says whether the first of rows that are arrays has the names of the columns.
	Header csv.Header
	// Encoding names the encoding of a file with no byte order mark.
	Encoding string
	// Expected are the columns of a table that the rows go to. A key of such a name is read as its type.
	Expected []vector.Field
}

// Open reads a file through, to check it and to find its types, and returns it as a table.
// A file whose name ends in .gz or .zst is decompressed.
func Open(path string) (*catalog.Table, error) {
	tables, err := OpenAll(context.Background(), []string{path}, Options{})
	if err != nil {
		return nil, err
	}
	return tables[0], nil
}

// OpenAll opens files that are parts of one table: each has the columns of them all.
func OpenAll(ctx context.Context, paths []string, options Options) ([]*catalog.Table, error) {
	rows := new(shape)
	tables := make([]*catalog.Table, len(paths))
	sources, err := findLayouts(ctx, paths, options)
	if err != nil {
		return nil, err
	}
	decoded := new(datafile.Spill)
	for i, s := range sources {
		s.shape = rows
		if err := s.survey(ctx, decoded); err != nil {
			return nil, err
		}
		tables[i] = &catalog.Table{Name: datafile.TableName(paths[i]), Source: s}
	}
	fields := rows.decideExpecting(options.Expected).Fields()
	if rows.kinds == null && options.Expected != nil { // There are no rows to name the columns.
		*rows = *shapeOf(vector.Struct(options.Expected...))
		fields = rows.result.Fields()
	}
	for i, table := range tables {
		if fields == nil {
			return nil, fmt.Errorf("%s: the file has no object with a key, and so no columns", paths[i])
		}
		table.Columns = catalog.ColumnsOf(fields)
	}
	return tables, nil
}

// findLayouts finds where each file has its rows. If one has objects line by line, so
// have all: a file of one line must not be taken for a wrapper around its own rows.
func findLayouts(ctx context.Context, paths []string, options Options) ([]*source, error) {
	sources := make([]*source, len(paths))
	for i, path := range paths {
		file, err := datafile.Stat(path)
		if err != nil {
			return nil, err
		}
		s := &source{file: file, encoding: options.Encoding}
		err = s.parse(ctx, func(p *parser) (err error) {
			s.layout, err = findLayout(p, options)
			return err
		})
		if err != nil {
			return nil, err
		}
		sources[i] = s
	}
	if slices.ContainsFunc(sources, func(s *source) bool { return s.layout.objectLines }) {
		for _, s := range sources {
			s.layout = layout{objectLines: true}
		}
	}
	return sources, nil
}

type source struct {
	file     datafile.File
	encoding string
	layout   layout
	shape    *shape
	rows     int64
	// blocks are the parts of a file that has a row on each line. Any other file is one part.
	blocks []*datafile.Block
	// irregular is set unless each row ends the line on which it begins.
	irregular bool
}

// parse calls use with a parser at the start of the file. An error gets the file's name and the line.
func (s *source) parse(ctx context.Context, use func(*parser) error) error {
	return s.file.Use(func(opened *os.File) error {
		text, err := s.file.Text(opened, s.encoding)
		if err != nil {
			return s.file.Name(err)
		}
		p := newParser(ctx, text)
		return s.file.Name(p.place(use(p)))
	})
}

// each has visit read each row of a text.
func (s *source) each(p *parser, visit func(*parser) error) error {
	return (&rowReader{parser: p, layout: s.layout, visit: visit}).readAll()
}

// RowCount returns the number of rows.
func (s *source) RowCount() int64 { return s.rows }

// Open starts a scan.
func (s *source) Open(_ context.Context, request catalog.Request) (catalog.Reader, error) {
	columns := slices.Clone(request.Columns)
	if len(columns) == 0 {
		count := func(_ context.Context, _ int, emit func(*vector.Chunk) error) error {
			return emit(&vector.Chunk{Len: int(s.rows)})
		}
		return datafile.Scan{Count: 1, ReadPart: count}, nil
	}
	read := func(ctx context.Context, part int, emit func(*vector.Chunk) error) error {
		var stopped error // by a whole batch or by emit, and so not at the parser's line
		err := s.parsePart(ctx, part, func(p *parser) error {
			return s.read(p, columns, func(rows *column) error {
				all, err := rows.take(len(rows.nulls))
				stopped = s.file.Name(err)
				if err == nil {
					stopped = emit(datafile.Pick(&vector.Chunk{Len: all.Len, Columns: all.Children}, columns))
				}
				return stopped
			})
		})
		return cmp.Or(stopped, err)
	}
	return datafile.Scan{Count: max(len(s.blocks), 1), ReadPart: read}, nil
}

// parsePart is parse for one part of a scan.
func (s *source) parsePart(ctx context.Context, part int, use func(*parser) error) error {
	if s.blocks == nil {
		return s.parse(ctx, use)
	}
	return s.blocks[part].Use(func(text []byte) error {
		p := parserOf(text, s.blocks[part].Line)
		return s.file.Name(p.place(use(p)))
	})
}

// read gathers some columns of the rows of a text, and has flush take them a batch at a time.
func (s *source) read(p *parser, columns []int, flush func(rows *column) error) error {
	rows := newColumn(s.shape, func(position int) bool { return slices.Contains(columns, position) })
	if !s.irregular {
		rows.enough = len(columns)
	}
	err := s.each(p, func(p *parser) error {
		if err := rows.read(p); err != nil || len(rows.nulls) < vector.BatchSize {
			return err
		}
		return flush(rows)
	})
	if err != nil {
		return err
	}
	return flush(rows)
}
