package eval

import (
	"fmt"

	"github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/internal/slice"
	"github.com/rellab-db/rellab/vector"
)

// Batch is the rows that one operator is passing on. It copies nothing. A batch has a selection vector over its
// parent, the batch of the operator before. It may also add columns, with a second selection vector over their source
// vectors. A column is gathered only when something reads it, straight from its source, so the rows that filters and
// joins drop on the way cost nothing (late materialization).
type Batch struct {
	Len int

	parent *Batch
	// picked is the selection vector over the parent's rows. It is nil if all are selected.
	picked []int32
	// own is the selection vector over the sources of the added columns. It is nil for the rows from offset on.
	own    []int32
	offset int
	// epoch counts the batches so far. What was computed in another epoch is stale.
	epoch uint64
	usage *usage
	// isConstant is set for a batch of one row and no columns.
	isConstant bool

	columns  map[algebra.ID]*Column
	paths    map[*Batch]*path
	compiled map[uint64][]*Expr
}

// NewBatch returns a batch that takes its rows from parent, or is the first if that is nil.
// It shares its parent's [Budget]. A first batch has the greatest that there is.
func NewBatch(parent *Batch) *Batch {
	if parent == nil {
		return FixedBudget(vector.MaxBatchBytes).NewBatch(nil)
	}
	return &Batch{parent: parent, usage: parent.usage}
}

// Pick moves on to the next batch, which has the parent's rows in a selection vector; nil stands for all. The sources
// of the added columns must have exactly these rows.
func (b *Batch) Pick(rows []int32) {
	if rows == nil {
		b.set(b.parent.Len, nil, nil, 0)
	} else {
		b.set(len(rows), rows, nil, 0)
	}
}

// Pair moves on to the next batch, whose row i is the parent's row picked[i] beside the sources' row own[i]. A nil
// picked stands for all of the parent's rows.
func (b *Batch) Pair(picked, own []int32) { b.set(len(own), picked, own, 0) }

// Range moves on to the next batch, which has the rows from..to of the sources, beside all rows of any parent.
func (b *Batch) Range(from, to int) { b.set(to-from, nil, nil, from) }

func (b *Batch) set(n int, picked, own []int32, offset int) {
	b.Len, b.picked, b.own, b.offset = n, picked, own, offset
	b.epoch++
}

// Add adds a column. Its source may be nil for now, and may change between batches.
func (b *Batch) Add(c *algebra.Column, source *vector.Vector) *Column {
	column := &Column{Source: source}
	column.origin = column
	b.register(c, column)
	return column
}

// Alias adds a column that is another name for one of the parent's.
func (b *Batch) Alias(c, source *algebra.Column) { b.register(c, b.inherit(source)) }

func (b *Batch) inherit(c *algebra.Column) *Column {
	inherited := b.parent.Column(c)
	return &Column{inherited: inherited, origin: inherited.origin, path: b.pathTo(inherited.origin.batch)}
}

func (b *Batch) register(c *algebra.Column, column *Column) {
	if b.columns == nil {
		b.columns = make(map[algebra.ID]*Column)
	}
	column.batch, column.typ = b, c.Type()
	b.columns[c.ID] = column
}

// Column returns the reader of a column that this batch or an ancestor has added.
func (b *Batch) Column(c *algebra.Column) *Column {
	if b == nil {
		panic(fmt.Sprint("the column ", c, " is not in the batch"))
	}
	column := b.columns[c.ID]
	if column == nil {
		column = b.inherit(c)
		b.register(c, column)
	}
	return column
}

// path composes the selection vectors between a batch and the sources of an ancestor. All columns that the ancestor
// added share it.
type path struct {
	batch  *Batch
	before *path // the parent's, or nil if batch is the ancestor
	epoch  uint64
	rows   []int32
	buffer []int32
}

func (b *Batch) pathTo(ancestor *Batch) *path {
	p := b.paths[ancestor]
	if p == nil {
		p = &path{batch: b}
		if b != ancestor {
			p.before = b.parent.pathTo(ancestor)
		}
		if b.paths == nil {
			b.paths = make(map[*Batch]*path)
		}
		b.paths[ancestor] = p
	}
	return p
}

// resolve returns nil if the rows are all of the ancestor's range.
func (p *path) resolve() []int32 {
	b := p.batch
	if p.before == nil {
		return b.own
	}
	if p.epoch == b.epoch {
		return p.rows
	}
	p.epoch, p.rows = b.epoch, p.before.resolve()
	switch {
	case b.picked == nil:
	case p.rows == nil:
		p.rows = b.picked
	default:
		p.buffer = slice.Sized(p.buffer, b.Len)
		composed, before := p.buffer[:len(b.picked)], p.rows
		for i, row := range b.picked {
			composed[i] = before[row]
		}
		p.rows = composed
	}
	return p.rows
}
