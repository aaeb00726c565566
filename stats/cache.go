package stats

import (
	"context"

	"github.com/rellab-db/rellab/catalog"
	"github.com/rellab-db/rellab/stats/internal/synopsis"
	"github.com/rellab-db/rellab/vector"
)

// Cache keeps the synopses of tables for as long as the tables live. The zero Cache is ready, and safe for concurrent use.
type Cache struct{ synopses synopsis.Cache }

// Of returns the statistics of a table as it is now. Reading files for them stops when ctx ends.
func (c *Cache) Of(ctx context.Context, table *catalog.Table) Table {
	t := c.synopses.Of(ctx, table)
	return Table{Rows: t.Rows, table: table, synopsis: t}
}

// Refresh brings the synopsis of a table in memory up to date, so that planning will not have to. Call it after each change.
func (c *Cache) Refresh(ctx context.Context, table *catalog.Table) { c.synopses.Refresh(ctx, table) }

// Analyze rebuilds the synopsis of a table, for all its columns. Declared statistics are dropped.
func (c *Cache) Analyze(ctx context.Context, table *catalog.Table) error {
	return c.synopses.Analyze(ctx, table)
}

// Share gives a table the statistics that another cache has for an original with the same rows, if it has any.
func (c *Cache) Share(table *catalog.Table, from *Cache, original *catalog.Table) {
	c.synopses.Share(table, &from.synopses, original)
}

// Declare makes estimates use a description in place of a table's rows, until the table is changed or analyzed.
func (c *Cache) Declare(d Declaration) { c.synopses.Declare(d.table, d.rows, d.columns) }

// Table is the statistics of a table, for an estimator of your own. Its methods take the positions of columns.
// [Table.Describe] gives the histograms and the most common values.
type Table struct {
	// Rows is the current cardinality. The other statistics may date from when the table had up to 3% fewer rows.
	Rows float64

	table    *catalog.Table
	synopsis synopsis.Table
}

// Distinct returns the distinct count of a column, not counting NULL. It is at least 1.
func (t Table) Distinct(position int) float64 { return t.synopsis.Distinct(position) }

// Sample returns some columns of a uniform sample of the rows, or nil if the table cannot be sampled.
func (t Table) Sample(positions []int) *vector.Chunk { return t.synopsis.Sample(positions) }
