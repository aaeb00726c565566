package parquet

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/parquet-go/parquet-go/format"

	"github.com/rellab-db/rellab/adapter/internal/datafile"
	"github.com/rellab-db/rellab/catalog"
	"github.com/rellab-db/rellab/vector"
)

// Open reads the footer of a Parquet file, and returns the file as a table.
func Open(path string) (*catalog.Table, error) {
	stored, err := datafile.Stat(path)
	if err != nil {
		return nil, err
	}
	s := &source{file: stored, unreadable: datafile.Unreadable{}}
	err = stored.Use(func(opened *os.File) error {
		return stored.Decode(func() error { return s.readMetadata(opened) })
	})
	if err != nil {
		return nil, err
	}
	return &catalog.Table{Name: datafile.TableName(path), Columns: catalog.ColumnsOf(s.fields), Source: s}, nil
}

type source struct {
	file   datafile.File
	footer *format.FileMetaData
	rows   int64
	fields []vector.Field
	// columns has nil for each unreadable one.
	columns    []*node
	unreadable datafile.Unreadable
}

func (s *source) readMetadata(opened *os.File) (err error) {
	if s.footer, err = readFooter(opened, s.file.Size()); err != nil {
		return fmt.Errorf("not a whole Parquet file: %w", err)
	}
	columns, leaves, err := parseSchema(s.footer.Schema)
	if err != nil {
		return fmt.Errorf("not a whole Parquet file: %w", err)
	}
	if s.rows, err = countRows(s.footer, len(leaves)); err != nil {
		return err
	}
	findDurations(property(s.footer, arrowSchemaKey), columns)
	s.columns, s.fields = make([]*node, len(columns)), make([]vector.Field, len(columns))
	for i, declared := range columns {
		column, err := declared.field(levels{})
		if slices.ContainsFunc(declared.leaves(), s.isEncrypted) {
			err = errors.New("it is encrypted")
		}
		if err == nil && s.findInt96Units(opened, declared) {
			column, err = declared.field(levels{})
		}
		if err != nil {
			s.fields[i] = s.unreadable.Add(i, declared.Name, err)
			continue
		}
		s.columns[i], s.fields[i] = column, vector.Field{Name: declared.Name, Type: column.result}
	}
	return nil
}

func (s *source) isEncrypted(l *leaf) bool {
	return len(s.footer.RowGroups) > 0 && s.footer.RowGroups[0].Columns[l.index].CryptoMetadata.Value != nil
}

// flatLeaf returns the leaf of a column, or nil if that is nested or unreadable.
func (s *source) flatLeaf(position int) *leaf {
	if s.columns[position] == nil {
		return nil
	}
	return s.columns[position].leaf
}

// RowCount returns the number of rows, which the footer has.
func (s *source) RowCount() int64 { return s.rows }

// Open starts a scan of the row groups that may have rows in the request's ranges.
func (s *source) Open(_ context.Context, request catalog.Request) (catalog.Reader, error) {
	var groups []int
	err := s.file.Decode(func() error {
		for group := range s.footer.RowGroups {
			if !slices.ContainsFunc(request.Ranges, func(r catalog.Range) bool { return s.outside(group, r) }) {
				groups = append(groups, group)
			}
		}
		return s.unreadable.Check(request.Columns)
	})
	return &scan{s, request, groups}, err
}

// IsColumnar returns true.
func (*source) IsColumnar() bool { return true }

// A scan has a part for each of some row groups. It holds nothing open between them.
type scan struct {
	source  *source
	request catalog.Request
	groups  []int
}

func (s *scan) Parts() int { return len(s.groups) }

func (s *scan) Read(ctx context.Context, part int, emit func(*vector.Chunk) error) error {
	return s.ReadLazily(ctx, part, catalog.LoadingAll(len(s.request.Columns), emit))
}

func (s *scan) ReadLazily(ctx context.Context, part int, emit func(catalog.LazyChunk) error) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	return s.source.file.Use(func(opened *os.File) error { return s.source.readGroup(ctx, opened, s.groups[part], s.request, emit) })
}

func (s *scan) Summarize(part, column int) (catalog.Summary, bool) {
	return s.source.summarize(s.groups[part], s.request.Columns[column])
}

func (*scan) Close() error { return nil }
