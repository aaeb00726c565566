package synopsis

import (
	"context"
	"runtime"
	"sync"
	"weak"

	"github.com/rellab-db/rellab/catalog"
)

// Cache keeps the synopses of tables for as long as the tables live. The zero Cache
// is ready, and safe for concurrent use.
type Cache struct {
	synopses sync.Map // of weak.Pointer[catalog.Table] to *synopsis
}

// unknownRows is the guess for a source that cannot count its rows.
const unknownRows = 1000

// Of returns the statistics of a table as it is now. Reading files for them stops when ctx ends.
func (c *Cache) Of(ctx context.Context, table *catalog.Table) Table {
	rows, version := measure(table.Source)
	if cached, ok := c.synopses.Load(weak.Make(table)); ok {
		if s := cached.(*synopsis); s.stillDescribes(rows, version) {
			if s.declared {
				rows = s.rows
			}
			return Table{Rows: float64(rows), ctx: ctx, table: table, synopsis: s}
		}
	}
	return c.renew(ctx, table)
}

// Refresh brings the synopsis of a table in memory up to date, so that planning will not have to.
// Call it after each change.
func (c *Cache) Refresh(ctx context.Context, table *catalog.Table) {
	if t := c.Of(ctx, table); t.isResident() {
		_ = t.Load(nil) // It fails only for declared statistics, which need no work.
	}
}

// Analyze rebuilds the synopsis of a table, for all its columns. Declared statistics are dropped.
func (c *Cache) Analyze(ctx context.Context, table *catalog.Table) error {
	if t := c.renew(ctx, table); t.readable() {
		return t.Load(table.Positions())
	}
	return nil
}

func (c *Cache) renew(ctx context.Context, table *catalog.Table) Table {
	rows, version := measure(table.Source)
	s := newSynopsis(table, rows, version)
	c.put(table, s)
	return Table{Rows: float64(rows), ctx: ctx, table: table, synopsis: s}
}

// Share gives a table the synopsis that another cache has for an original with the same rows, if it has one.
func (c *Cache) Share(table *catalog.Table, from *Cache, original *catalog.Table) {
	if cached, ok := from.synopses.Load(weak.Make(original)); ok {
		c.put(table, cached.(*synopsis))
	}
}

func (c *Cache) put(table *catalog.Table, s *synopsis) {
	key := weak.Make(table)
	if _, known := c.synopses.Swap(key, s); !known {
		runtime.AddCleanup(table, forget, cacheEntry{weak.Make(c), key})
	}
}

type cacheEntry struct {
	cache weak.Pointer[Cache]
	table weak.Pointer[catalog.Table]
}

func forget(entry cacheEntry) {
	if c := entry.cache.Value(); c != nil {
		c.synopses.Delete(entry.table)
	}
}

func measure(source catalog.Source) (rows int, version uint64) {
	if versioned, ok := source.(catalog.Versioned); ok {
		version = versioned.Version()
	}
	switch source := source.(type) {
	case catalog.Resident:
		return source.Snapshot().Len, version
	case catalog.Counted:
		return int(source.RowCount()), version
	}
	return unknownRows, version
}

// Declare makes estimates use stated figures in place of a table's rows, until the table is changed or analyzed.
// It takes an entry for each column.
func (c *Cache) Declare(table *catalog.Table, rows int, columns []Declared) {
	s := newSynopsis(table, rows, 0)
	s.declared = true
	s.latestRows, s.version = measure(table.Source)
	for position, column := range columns {
		s.columns[position] = columnSynopsis{summary: column.Summary, distinct: column.Distinct}
	}
	c.put(table, s)
}

// Declared is what is stated about a column. A zero field is unknown.
type Declared struct {
	Distinct float64
	Summary  *Column
}
