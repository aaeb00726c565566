package parquet

import (
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/rellab-db/rellab/catalog"
	"github.com/rellab-db/rellab/vector"
)

// A columnReader goes through the pages of one column in a row group, and decodes those that it is asked to.
type columnReader interface {
	// turn moves to the next page, and returns its number of rows.
	turn(ctx context.Context) (rows int, _ error)
	// decode returns the rows of the current page.
	decode(ctx context.Context) (*vector.Vector, error)
}

// A cursor is a column's current page, which has the rows from..to of the row group.
type cursor struct {
	reader   columnReader
	from, to int
	// page is nil until it is decoded.
	page *vector.Vector
}

// readGroup emits the rows of a row group that may be in the request's ranges. A chunk ends wherever a page of one of
// its columns does. Of a page that no chunk loads, only the header is read.
func (s *source) readGroup(ctx context.Context, opened *os.File, group int, request catalog.Request, emit func(catalog.LazyChunk) error) error {
	inColumn := func(position int, decode func() error) error {
		if err := s.file.Decode(decode); err != nil {
			return fmt.Errorf("%w (row group %d, column %q)", err, group, s.fields[position].Name)
		}
		return nil
	}
	rows := int(s.footer.RowGroups[group].NumRows)
	wanted := rowRanges{{0, rows}}
	for _, r := range request.Ranges {
		if err := inColumn(r.Column, func() error { return s.narrow(&wanted, opened, group, r) }); err != nil || len(wanted) == 0 {
			return err
		}
	}
	cursors := make([]cursor, len(request.Columns))
	openLeaf := func(l *leaf) *flatReader { return s.openFlat(opened, group, l, false) }
	for i, position := range request.Columns {
		if l := s.columns[position].leaf; l != nil {
			reader := s.openFlat(opened, group, l, request.Transient)
			defer reader.close()
			cursors[i].reader = reader
		} else {
			cursors[i].reader = &nestedReader{column: s.columns[position], open: openLeaf, rows: rows}
		}
	}
	var from, to int
	load := func(i int) (v *vector.Vector, err error) {
		err = inColumn(request.Columns[i], func() (err error) {
			v, err = cursors[i].slice(ctx, from, to)
			return err
		})
		return v, err
	}
	for _, stretch := range wanted {
		for from = stretch.from; from < stretch.to; from = to {
			to = min(stretch.to, from+rowsPerChunk)
			for i, position := range request.Columns {
				if err := inColumn(position, func() error { return cursors[i].seek(ctx, from, rows) }); err != nil {
					return err
				}
				to = min(to, cursors[i].to)
			}
			if err := ctx.Err(); err != nil {
				return err
			}
			if err := emit(catalog.LazyChunk{Len: to - from, Load: load}); err != nil {
				return err
			}
		}
	}
	return nil
}

// seek turns to the page that has a row, in a row group of so many rows.
func (c *cursor) seek(ctx context.Context, row, rows int) error {
	for c.to <= row {
		length, err := c.reader.turn(ctx)
		if err != nil {
			return err
		}
		c.from, c.to, c.page = c.to, c.to+length, nil
		if c.to > rows {
			return errors.New("the file is corrupt: a column has more rows than its row group")
		}
	}
	return nil
}

// slice returns the rows from..to of the row group, which are on the current page.
func (c *cursor) slice(ctx context.Context, from, to int) (*vector.Vector, error) {
	if c.page == nil {
		page, err := c.reader.decode(ctx)
		if err != nil {
			return nil, err
		}
		if page.Len != c.to-c.from {
			return nil, errors.New("the file is corrupt: a column does not have the rows that it claims")
		}
		c.page = page
	}
	return c.page.Slice(from-c.from, to-c.from), nil
}
