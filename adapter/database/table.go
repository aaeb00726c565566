package database

import (
	"context"
	"fmt"
	"slices"

	"github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/catalog"
	"github.com/rellab-db/rellab/export/sqltext"
	"github.com/rellab-db/rellab/internal/freshness"
	"github.com/rellab-db/rellab/internal/slice"
)

// table is the source of a table in a database, under one description. It never changes.
type table struct {
	*entry
	definition
	// columns are the declared ones, with the types that were inferred.
	columns   []column
	described *catalog.Table
}

// plainTable hides that a table could run plans.
type plainTable struct {
	catalog.Counted
	freshness.Source
}

func (e *entry) newTable(defined definition, columns []column) *table {
	t := &table{entry: e, definition: defined, columns: columns}
	t.described = &catalog.Table{Name: e.remote.table, Columns: slice.Map(columns, func(c column) catalog.Column { return c.Column }), Source: t}
	for _, key := range defined.keys {
		if !slices.ContainsFunc(key.Columns, func(position int) bool { return columns[position].merges }) {
			t.described.Keys = append(t.described.Keys, key)
		}
	}
	if !defined.exact || slices.ContainsFunc(columns, func(c column) bool { return c.opaque }) {
		t.described.Source = plainTable{t, t}
	}
	return t
}

// dialect is the one in which the table is asked for.
func (d *database) dialect() *sqltext.Dialect {
	switch {
	case d.Dialect != nil:
		return d.Dialect
	case d.Backticks:
		return sqltext.Spark
	}
	return sqltext.DuckDB
}

// In implements sqltext.Remote.
func (t *table) In(dialect *sqltext.Dialect) (path, reads []string) {
	if dialect != t.dialect() {
		return nil, nil
	}
	return t.remote.path(), slice.Map(t.columns, func(c column) string { return c.read })
}

// RowCount implements catalog.Counted.
func (t *table) RowCount() int64 { return t.rows.Load() }

// Runner implements algebra.Hosted.
func (t *table) Runner() algebra.Runner { return t.database }

// Open implements catalog.Source, for statistics and for plans that are not optimized.
func (t *table) Open(ctx context.Context, request catalog.Request) (catalog.Reader, error) {
	whole := *t.described
	whole.Source = t
	scan := algebra.NewScan(&whole, whole.Name, new(algebra.IDs))
	columns, all := make([]*algebra.Column, len(request.Columns)), make([]int, len(request.Columns))
	for i, position := range request.Columns {
		columns[i], all[i] = scan.Columns[position], i
	}
	plan, suffix := algebra.Keep(scan.Keep(algebra.SetOf(columns...)), columns), ""
	switch rows := t.RowCount(); {
	case request.Limit <= 0 || t.Dialect == nil:
	case request.Spread && t.samples && rows > request.Limit:
		suffix = fmt.Sprintf(" TABLESAMPLE SYSTEM (%f) REPEATABLE (1)", max(100*float64(request.Limit)/float64(rows), 1e-6))
	default:
		plan = algebra.NewSort(plan, nil, 0, request.Limit)
	}
	return t.fetch(t.name+"."+t.remote.table, plan, suffix).Source.Open(ctx, catalog.Request{Columns: all})
}
