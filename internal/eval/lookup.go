package eval

import (
	"github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/function"
	"github.com/rellab-db/rellab/internal/slice"
	"github.com/rellab-db/rellab/vector"
)

// lookupTable computes an expression of one column once for each value that the column can have, when those are few:
// the entries of its dictionary, or the integers within its bounds. Rows then look their results up.
type lookupTable struct {
	expr   algebra.Expr
	column *algebra.Column
	// bytes is what results counts for among the tables of usage.
	usage *usage
	bytes int

	// The domain, and how many rows have been seen in it.
	dictionary *vector.Vector
	bounds     vector.Bounds
	seen       int
	// results has the value for each integer or code in bounds, and then for NULL.
	results *vector.Vector
	// failed is set if the expression fails for some value, which perhaps no row has, or if the table would be too large.
	failed bool
}

const (
	maxTabulated = 1 << 20
	// minTabulatedRows keeps small queries from paying for a table.
	minTabulatedRows = 256
)

// soleColumn returns the only column that e depends on, if it is one that may have a small domain.
func soleColumn(e algebra.Expr) *algebra.Column {
	if e.Cols().Len() != 1 || e.Traits().Has(function.Volatile) {
		return nil
	}
	for {
		call, ok := e.(*algebra.Call)
		if !ok {
			break
		}
		for _, arg := range call.Args {
			if !arg.Cols().IsEmpty() {
				e = arg
				break
			}
		}
	}
	if t := e.Type(); t.IsBytes() || t.Layout() == vector.Ints {
		return e.(*algebra.Column)
	}
	return nil
}

// covers reports whether results has an entry for each value of v. rows is how many more rows are about to be
// evaluated. It computes the table once the rows seen so far outnumber its entries.
func (t *lookupTable) covers(v *vector.Vector, rows int) bool {
	if v.Layout > vector.Ints || !v.Bounds.Known || v.Bounds.Width() >= maxTabulated {
		return false
	}
	if v.Dict != t.dictionary || !t.bounds.Known || !t.bounds.Covers(v.Bounds) {
		t.dictionary, t.bounds, t.seen, t.results, t.failed = v.Dict, v.Bounds, 0, nil, false
		t.usage.tables -= t.bytes
		t.bytes = 0
	}
	t.seen += rows
	if t.results == nil && !t.failed && t.seen >= max(minTabulatedRows, int(t.bounds.Width())) {
		t.compute()
	}
	return t.results != nil
}

func (t *lookupTable) compute() {
	// Each entry takes a byte or more for its result, and a filter adds one for its truth.
	size, room := int(t.bounds.Width())+2, t.usage.Scratch-t.usage.tables
	t.failed = 2*size > room
	if t.failed {
		return
	}
	domain := vector.Wrap(t.column.Type(), vector.Ints, make([]int64, size))
	for i := range size - 1 {
		domain.Ints()[i] = t.bounds.Min + int64(i)
	}
	domain.Ints()[size-1] = t.bounds.Min
	domain.SetNull(size - 1)
	domain.Dict, domain.Bounds = t.dictionary, t.bounds
	b := FixedBudget(room).NewBatch(nil)
	b.Add(t.column, domain.Plain(new(vector.Vector))).Source.Bounds = vector.Bounds{}
	expr, results := b.compile(t.expr, false), vector.NewStorageBuilder(t.expr.Type())
	texts := 0
	for from := 0; from < size; from += vector.BatchSize {
		b.Range(from, min(from+vector.BatchSize, size))
		values, err := expr.Eval()
		if err == nil && (values.Type.IsBytes() || values.Type.IsNested()) {
			texts += values.Footprint()
		}
		t.failed = err != nil || texts+results.Bytes() > room
		if t.failed {
			return
		}
		results.Append(values)
	}
	t.results = results.Vector()
	t.bytes = t.results.Bytes() + size
	t.usage.tables += t.bytes
}

// tabulated looks results up where it can, and calls direct where it cannot.
func (b *Batch) tabulated(e algebra.Expr, c *algebra.Column, direct evaluator) evaluator {
	table, column := &lookupTable{expr: e, column: c, usage: b.usage}, b.Column(c)
	out := &vector.Vector{Type: e.Type()}
	var places []int32
	var results vector.Vector
	keepsValues := algebra.NeverNull(e, c.Cols())
	return func() (*vector.Vector, error) {
		v := column.Get()
		if !table.covers(v, v.Len) {
			return direct()
		}
		places = slice.Sized(places, v.Len)
		for i, x := range v.Ints() {
			places[i] = int32(x - table.bounds.Min)
		}
		forNull := table.results.Len - 1
		for i, null := range v.Nulls {
			if null {
				places[i] = int32(forNull)
			}
		}
		results = *table.results
		if v.Nulls == nil && keepsValues {
			results.Nulls = nil
		}
		out.Gather(&results, places)
		return out, nil
	}
}
