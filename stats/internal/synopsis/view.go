package synopsis

import (
	"context"

	"github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/catalog"
)

// View gives one query its statistics. It keeps the first answer for each table, so that the estimates of the query
// agree with each other even if a table changes meanwhile.
type View struct {
	ctx    context.Context
	cache  *Cache
	tables map[*catalog.Table]Table
}

// View returns the view for a query. Reading files for it stops when ctx ends.
func (c *Cache) View(ctx context.Context) View { return View{ctx: ctx, cache: c} }

// Table returns the statistics of a scan's table.
func (v *View) Table(scan *algebra.Scan) Table {
	t, ok := v.tables[scan.Table]
	if !ok {
		if v.tables == nil {
			v.tables = make(map[*catalog.Table]Table)
		}
		t = v.cache.Of(v.ctx, scan.Table)
		v.tables[scan.Table] = t
	}
	return t
}

// Sampled is like Table, for a caller that needs more than the cardinality. It samples all the columns of the scan
// in one read of the file.
func (v *View) Sampled(scan *algebra.Scan) Table {
	t := v.Table(scan)
	if !t.isResident() {
		_ = t.Load(scan.Positions) // If this fails, the scan will fail too and report why.
	}
	return t
}
