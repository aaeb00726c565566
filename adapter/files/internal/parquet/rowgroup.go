package parquet

import (
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/rellab-db/rellab/catalog"
	"github.com/rellab-db/rellab/vector"
)

// A columnReader returns the rows of one column in a row group, some at a time.
type columnReader interface {
	next(ctx context.Context) (*vector.Vector, error)
}

// A cursor is a position in a column.
type cursor struct {
	reader columnReader
	page   *vector.Vector
	used   int
	// behind is how many rows the other columns have passed, which this one must yet.
	behind int
}

// readGroup emits a row group. A chunk ends wherever a page of one of its columns does.
// Until a row passes the screen, only the columns that it tests are read.
func (s *source) readGroup(ctx context.Context, opened *os.File, group int, request catalog.Request, emit func(*vector.Chunk) error) error {
	rows := int(s.footer.RowGroups[group].NumRows)
	cursors := make([]cursor, len(request.Columns))
	openLeaf := func(l *leaf) *flatReader { return s.openFlat(opened, group, l, false) }
	for i, position := range request.Columns {
		if l := s.columns[position].leaf; l != nil {
			reader := s.openFlat(opened, group, l, request.Transient)
			defer reader.close()
			cursors[i].reader = reader
		} else {
			cursors[i].reader = &nestedReader{column: s.columns[position], open: openLeaf}
		}
	}
	for screen := request.Screen; rows > 0; {
		isRead := func(i int) bool { return screen == nil || screen.Tested[i] }
		chunk := &vector.Chunk{Len: min(rows, rowsPerChunk), Columns: make([]*vector.Vector, len(cursors))}
		for i := range cursors {
			if c := &cursors[i]; isRead(i) {
				if err := s.file.Decode(func() error { return c.fill(ctx, rows) }); err != nil {
					return fmt.Errorf("%w (row group %d, column %q)", err, group, s.fields[request.Columns[i]].Name)
				}
				chunk.Len = min(chunk.Len, c.page.Len-c.used)
			}
		}
		for i, c := range cursors {
			if isRead(i) {
				chunk.Columns[i] = c.page.Slice(c.used, c.used+chunk.Len)
			}
		}
		if screen == nil {
			if err := emit(chunk); err != nil {
				return err
			}
		} else if !screen.Drops(chunk) {
			screen = nil
			continue
		}
		for i := range cursors {
			cursors[i].behind += chunk.Len
		}
		rows -= chunk.Len
	}
	return nil
}

// fill catches up, and turns pages until it is on one with rows to use. The row group has the given rows left.
func (c *cursor) fill(ctx context.Context, left int) (err error) {
	c.used, c.behind = c.used+c.behind, 0
	for c.page == nil || c.used >= c.page.Len {
		if c.page != nil {
			c.used -= c.page.Len
		}
		if c.page, err = c.reader.next(ctx); err != nil {
			return err
		} else if c.page.Len-c.used > left {
			return errors.New("the file is corrupt: a column has more rows than its row group")
		}
	}
	return nil
}
