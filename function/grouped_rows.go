package function

import (
	"sync"

	"github.com/rellab-db/rellab/internal/selection"
	"github.com/rellab-db/rellab/internal/slice"
	"github.com/rellab-db/rellab/vector"
)

// GroupedRows keeps rows with their groups, for an accumulator that needs them all at the end.
type GroupedRows struct {
	count, bytes int
	groups       []int32
	columns      []*vector.Builder
	taken        []vector.Vector

	// Once rows are replayed, no more are added.
	replayed sync.Once
	byGroup  [][]int32
	vectors  []*vector.Vector
}

// NewGroupedRows returns no rows of these types.
func NewGroupedRows(types []vector.Type) *GroupedRows {
	g := &GroupedRows{taken: make([]vector.Vector, len(types))}
	for i, t := range types {
		g.columns, g.taken[i].Type = append(g.columns, vector.NewBuilder(t)), t
	}
	return g
}

// Grow sets the number of groups.
func (g *GroupedRows) Grow(groups int) { g.count = groups }

// Add keeps some rising rows of a batch, in which row i belongs to groups[i].
func (g *GroupedRows) Add(groups []int32, columns []*vector.Vector, rows []int32) {
	before := len(g.groups)
	g.groups = slice.Grown(g.groups, before+len(rows))
	for i, row := range rows {
		g.groups[before+i] = groups[row]
	}
	for i, column := range columns {
		if len(rows) < len(groups) {
			g.taken[i].Gather(column, rows)
			column = &g.taken[i]
		}
		g.columns[i].Append(column)
		g.bytes += column.Footprint()
	}
}

// Bytes returns about how much memory the rows take.
func (g *GroupedRows) Bytes() int { return g.bytes + 8*len(g.groups) }

// Groups returns the group of each row.
func (g *GroupedRows) Groups() []int32 { return g.groups }

// Columns returns the rows, in any layout.
func (g *GroupedRows) Columns() []*vector.Vector {
	vectors := make([]*vector.Vector, len(g.columns))
	for i, column := range g.columns {
		vectors[i] = column.Vector()
	}
	return vectors
}

// ByGroup returns new lists of the rows of each group, in the order in which they came.
func (g *GroupedRows) ByGroup() [][]int32 {
	starts, rows := selection.SortByCounting(nil, nil, g.groups, g.count)
	lists := make([][]int32, g.count)
	for group := range lists {
		lists[group] = rows[starts[group]:starts[group+1]]
	}
	return lists
}

// Replay adds the rows of the group from[i] to the group groups[i] of an accumulator.
func (g *GroupedRows) Replay(to Accumulator, groups, from []int32) error {
	g.replayed.Do(func() { g.byGroup, g.vectors = g.ByGroup(), g.Columns() })
	var rows, targets []int32
	for i, group := range from {
		rows = append(rows, g.byGroup[group]...)
		for len(targets) < len(rows) {
			targets = append(targets, groups[i])
		}
	}
	return Feed(to, targets, g.vectors, rows)
}

// Feed adds the row rows[i] of columns, in any layout, to the group groups[i] of an accumulator.
func Feed(to Accumulator, groups []int32, columns []*vector.Vector, rows []int32) error {
	batch, buffers := make([]*vector.Vector, len(columns)), make([][2]vector.Vector, len(columns))
	for from := 0; from < len(rows); from += vector.BatchSize {
		end := min(len(rows), from+vector.BatchSize)
		for i, column := range columns {
			buffers[i][0].Type = column.Type
			buffers[i][0].Gather(column, rows[from:end])
			batch[i] = buffers[i][0].Plain(&buffers[i][1])
		}
		if err := to.Add(groups[from:end], batch); err != nil {
			return err
		}
	}
	return nil
}
