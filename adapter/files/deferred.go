package files

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync"

	"github.com/rellab-db/rellab/adapter/internal/datafile"
	"github.com/rellab-db/rellab/catalog"
	"github.com/rellab-db/rellab/internal/slice"
	"github.com/rellab-db/rellab/vector"
)

// openDeferred opens files that state their columns, and of which a query may need but a few. The
// largest gives the columns, and the number of rows to a byte, and a few others may widen their types. The rest are opened when they are scanned.
func openDeferred(ctx context.Context, format Format, files []datafile.File) ([]*catalog.Table, error) {
	open := func(ctx context.Context, path string) (*catalog.Table, error) {
		tables, err := format.open(ctx, []string{path}, Options{})
		if err != nil {
			return nil, err
		}
		return tables[0], nil
	}
	largest := slices.MaxFunc(files, func(a, b datafile.File) int { return cmp.Compare(a.Size(), b.Size()) })
	model, err := open(ctx, largest.Path)
	if err != nil {
		return nil, err
	}
	const mostSampled = 32
	sample := []*catalog.Table{model}
	for at := 0; at < len(files); at += 1 + len(files)/mostSampled {
		if table, err := open(ctx, files[at].Path); err == nil { // A fault matters only to a query that needs the file.
			sample = append(sample, table)
		}
	}
	model.Columns = widest(sample)
	if slices.ContainsFunc(model.Columns, func(c catalog.Column) bool { return isUntyped(c.Type) }) {
		return format.open(ctx, slice.Map(files, func(file datafile.File) string { return file.Path }), Options{})
	}
	tables := make([]*catalog.Table, len(files))
	for i, file := range files {
		source := &deferred{columnar: catalog.IsColumnar(model.Source), open: func(ctx context.Context) (catalog.Source, error) {
			table, err := open(ctx, file.Path)
			if err != nil {
				return nil, err
			}
			m, err := match(model.Columns, file.Path, table)
			if err != nil {
				return nil, fmt.Errorf("%s is not like %s: %w", file.Path, largest.Path, err)
			}
			return union{m}, nil
		}}
		tables[i] = &catalog.Table{Columns: slices.Clone(model.Columns), Source: source}
		if counted, knows := model.Source.(catalog.Counted); knows {
			tables[i].Source = countedSource{source, int64(float64(counted.RowCount()) * float64(file.Size()) / float64(largest.Size()))}
		}
	}
	return tables, nil
}

// isUntyped reports whether a type, or a part of it, is that of NULLs alone, so that only another file can tell it.
func isUntyped(t vector.Type) bool {
	return t == vector.Null || slices.ContainsFunc(t.Fields(), func(f vector.Field) bool { return isUntyped(f.Type) })
}

// A deferred source is opened by its first scan.
type deferred struct {
	open     func(context.Context) (catalog.Source, error)
	mutex    sync.Mutex
	source   catalog.Source
	columnar bool
}

// IsColumnar reports whether the largest file is.
func (d *deferred) IsColumnar() bool { return d.columnar }

// Open starts a scan.
func (d *deferred) Open(ctx context.Context, request catalog.Request) (_ catalog.Reader, err error) {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	if d.source == nil {
		if d.source, err = d.open(ctx); err != nil {
			return nil, err
		}
	}
	return d.source.Open(ctx, request)
}
