package files

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/rellab-db/rellab/catalog"
	"github.com/rellab-db/rellab/vector"
)

// A union is the rows of several files, one after another.
type union []member

type member struct {
	source catalog.Source
	// positions says where each column of the union is in this file.
	positions []int
}

// A countedSource adds the number of its rows to a source.
type countedSource struct {
	catalog.Source
	rows int64
}

// RowCount returns the number of rows.
func (s countedSource) RowCount() int64 { return s.rows }

// IsColumnar reports whether the source is.
func (s countedSource) IsColumnar() bool { return catalog.IsColumnar(s.Source) }

// unite makes one table of the tables of files, matching their columns by name.
func unite(name string, paths []string, tables []*catalog.Table) (*catalog.Table, error) {
	whole := &catalog.Table{Name: name, Columns: widest(tables), Source: tables[0].Source}
	if len(tables) == 1 {
		return whole, nil
	}
	var all union
	var rows int64
	counted := true
	for i, table := range tables {
		m, err := match(whole.Columns, paths[i], table)
		if err != nil {
			return nil, fmt.Errorf("%s is not like %s: %w", paths[i], paths[0], err)
		}
		all = append(all, m)
		if source, knows := table.Source.(catalog.Counted); knows {
			rows += source.RowCount()
		} else {
			counted = false
		}
	}
	whole.Source = all
	if counted {
		whole.Source = countedSource{all, rows}
	}
	return whole, nil
}

// match finds some columns in a file's table, and has it read in their types.
func match(want []catalog.Column, path string, table *catalog.Table) (m member, _ error) {
	have := table.Columns
	if len(have) != len(want) {
		return m, fmt.Errorf("it has %d columns, not %d", len(have), len(want))
	}
	unmatched := map[string][]int{}
	for at, column := range have {
		name := strings.ToLower(column.Name)
		unmatched[name] = append(unmatched[name], at)
	}
	positions, columns := make([]int, len(want)), slices.Clone(have)
	for i, column := range want {
		name := strings.ToLower(column.Name)
		if len(unmatched[name]) == 0 {
			return m, fmt.Errorf("it has no column %q", column.Name)
		}
		positions[i], unmatched[name] = unmatched[name][0], unmatched[name][1:]
		if found := have[positions[i]].Type; !widens(found, column.Type) {
			return m, fmt.Errorf("its column %q is %s, not %s", column.Name, found, column.Type)
		}
		columns[positions[i]].Type = column.Type
	}
	m = (member{table.Source, positions})
	if !slices.EqualFunc(columns, have, func(a, b catalog.Column) bool { return a.Type == b.Type }) {
		m.source = widened{path, table.Source, columns}
	}
	return m, nil
}

// Open starts a scan of each file.
func (u union) Open(ctx context.Context, request catalog.Request) (catalog.Reader, error) {
	var all unionReader
	// A sample comes from few files, so that those which a query prunes need not all be opened.
	const sampledFiles = 64
	step := 1
	if request.Spread {
		step += len(u) / sampledFiles
	}
	for at := 0; at < len(u); at += step {
		m := u[at]
		own := catalog.Request{Ranges: slices.Clone(request.Ranges), Transient: request.Transient}
		for _, column := range request.Columns {
			own.Columns = append(own.Columns, m.positions[column])
		}
		for i, r := range own.Ranges {
			own.Ranges[i].Column = m.positions[r.Column]
		}
		if request.Drops != nil {
			own.Drops = func(columns []int, values []vector.Value) bool {
				whole := make([]int, len(columns))
				for i, column := range columns {
					whole[i] = slices.Index(m.positions, column)
				}
				return request.Drops(whole, values)
			}
		}
		reader, err := m.source.Open(ctx, own)
		if err != nil {
			return nil, errors.Join(err, all.Close())
		}
		all.readers = append(all.readers, reader)
		for part := range reader.Parts() {
			all.parts = append(all.parts, filePart{reader, part})
		}
	}
	return all, nil
}

// IsColumnar reports whether all the files are.
func (u union) IsColumnar() bool {
	return !slices.ContainsFunc(u, func(m member) bool { return !catalog.IsColumnar(m.source) })
}

type unionReader struct {
	readers []catalog.Reader
	parts   []filePart
}

type filePart struct {
	reader catalog.Reader
	part   int
}

func (r unionReader) Parts() int { return len(r.parts) }

func (r unionReader) Read(ctx context.Context, part int, emit func(*vector.Chunk) error) error {
	return r.parts[part].reader.Read(ctx, r.parts[part].part, emit)
}

func (r unionReader) ReadLazily(ctx context.Context, part int, emit func(catalog.LazyChunk) error) error {
	return catalog.ReadLazily(ctx, r.parts[part].reader, r.parts[part].part, emit)
}

func (r unionReader) Summarize(part, column int) (catalog.Summary, bool) {
	return catalog.Summarize(r.parts[part].reader, r.parts[part].part, column)
}

func (r unionReader) Close() (err error) {
	for _, reader := range r.readers {
		err = errors.Join(err, reader.Close())
	}
	return err
}
