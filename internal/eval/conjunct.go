package eval

import (
	"github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/function"
	"github.com/rellab-db/rellab/internal/simd"
	"github.com/rellab-db/rellab/internal/slice"
	"github.com/rellab-db/rellab/vector"
)

// compileTest returns the test for a conjunct, and its cost for each row, in units of one comparison.
func (b *Batch) compileTest(e algebra.Expr) (Test, float64) {
	if call, ok := e.(*algebra.Call); ok && (call.Fn.Op == function.OpIsNull || call.Fn.Op == function.OpIsNotNull) {
		if column, ok := call.Args[0].(*algebra.Column); ok {
			return &nullTest{b.Column(column), call.Fn.Op == function.OpIsNull}, 1
		}
	}
	general, cost := b.generalTest(e)
	if column := soleColumn(e); column != nil {
		return &lookupTest{column: b.Column(column), table: lookupTable{expr: e, column: column, usage: b.usage}, general: general}, min(cost, 8)
	}
	if call, ok := e.(*algebra.Call); ok && call.Fn.Op.IsComparison() {
		left, leftOK := call.Args[0].(*algebra.Column)
		right, rightOK := call.Args[1].(*algebra.Column)
		if leftOK && rightOK && left.Type().Layout() == vector.Ints {
			return &pairTest{Test: general, op: call.Fn.Op, left: b.Column(left), right: b.Column(right)}, cost
		}
	}
	return general, cost
}

func (b *Batch) generalTest(e algebra.Expr) (Test, float64) {
	or := algebra.As(e, function.OpOr)
	if or == nil {
		test := &valueTest{batch: b, expr: e}
		if e.Traits().Has(function.Costly) {
			return test, 30
		}
		return test, 4
	}
	return &orTest{batch: b, terms: safeFirst(or.Args)}, 3 * float64(len(or.Args))
}

// valueTest evaluates any predicate as a value. Other tests fall back on it, so it is compiled only when needed.
type valueTest struct {
	batch *Batch
	expr  algebra.Expr
	value branch
}

func (t *valueTest) Keep(out, rows []int32) ([]int32, error) {
	if t.value.batch == nil {
		t.value = t.batch.branch(t.expr)
	}
	truths, err := t.value.at(rows)
	if err != nil {
		return nil, err
	}
	n, nulls := 0, truths.Nulls
	for i, truth := range truths.Ints()[:len(rows)] {
		out[n] = rows[i]
		n += int(truth & vector.Bit(nulls == nil || !nulls[i]))
	}
	return out[:n], nil
}

// orTest tries each term on the rows that no earlier one passed.
type orTest struct {
	remover
	batch   *Batch
	terms   []algebra.Expr
	filters []*Filter
	left    []int32
	passed  []uint64
}

func (t *orTest) filter(term int) *Filter {
	if term == len(t.filters) {
		t.filters = append(t.filters, t.batch.CompileFilter(t.terms[term:term+1]))
	}
	return t.filters[term]
}

// mask succeeds only if every term consists of simple comparisons.
func (t *orTest) mask(mask []uint64) bool {
	t.passed = slice.Sized(t.passed, len(mask))
	clear(t.passed)
	for i := range t.terms {
		f := t.filter(i)
		if f.maskAll() < len(f.steps) {
			return false
		}
		for w, word := range f.mask {
			t.passed[w] |= word
		}
	}
	for w, word := range t.passed {
		mask[w] &= word
	}
	return true
}

func (t *orTest) Keep(out, rows []int32) ([]int32, error) {
	t.left = append(t.left[:0], rows...)
	left := t.left
	for i := 0; i < len(t.terms) && len(left) > 0; i++ {
		passed, err := t.filter(i).SelectAmong(left)
		if err != nil {
			return nil, err
		}
		left = t.without(left, passed)
	}
	return t.without(out[:copy(out, rows)], left), nil
}

// lookupTest is a predicate of one column, computed once for each value if it can be.
type lookupTest struct {
	column  *Column
	table   lookupTable
	general Test

	// truths is derived from results. It has a byte for each value of the domain, and a last one for NULL.
	results *vector.Vector
	truths  []uint8
	// run is the range of the values that pass, if those are contiguous.
	run vector.Bounds
}

// prepare returns the column if the table covers it.
func (t *lookupTest) prepare(rows int) *vector.Vector {
	if source, _ := t.column.Located(); !t.table.covers(source, rows) {
		return nil
	}
	if results := t.table.results; t.results != results {
		t.results, t.truths, t.run = results, make([]uint8, results.Len), vector.Bounds{}
		count := uint64(0)
		for i := range t.truths {
			if results.IsNull(i) || results.Int(i) == 0 {
				continue
			}
			x := t.table.bounds.Min + int64(i)
			t.truths[i], count = 1, count+1
			if count == 1 {
				t.run = vector.Between(x, x)
			}
			t.run.Max = x
		}
		t.run.Known = count == t.run.Width()+1 && t.truths[len(t.truths)-1] == 0
	}
	return t.column.Stored()
}

func (t *lookupTest) mask(mask []uint64) bool {
	return t.run.Known && t.prepare(0) != nil && t.run.Known && maskRange(mask, t.column.Stored(), t.run)
}

func (t *lookupTest) Keep(out, rows []int32) ([]int32, error) {
	v := t.prepare(len(rows))
	if v == nil {
		return t.general.Keep(out, rows)
	}
	low := t.table.bounds.Min
	switch v.Layout {
	case vector.Int8s:
		return keepListed(out, rows, vector.Data[int8](v), v.Nulls, low, t.truths), nil
	case vector.Int16s:
		return keepListed(out, rows, vector.Data[int16](v), v.Nulls, low, t.truths), nil
	case vector.Int32s:
		return keepListed(out, rows, vector.Data[int32](v), v.Nulls, low, t.truths), nil
	}
	return keepListed(out, rows, v.Ints(), v.Nulls, low, t.truths), nil
}

func keepListed[T vector.Signed](out, rows []int32, values []T, nulls []bool, low int64, truths []uint8) []int32 {
	n := 0
	if nulls == nil {
		for _, row := range rows {
			out[n] = row
			n += int(truths[int64(values[row])-low])
		}
		return out[:n]
	}
	for _, row := range rows {
		place := int64(values[row]) - low
		place ^= (place ^ int64(len(truths)-1)) & -vector.Bit(nulls[row])
		out[n] = row
		n += int(truths[place])
	}
	return out[:n]
}

// pairTest compares two columns of integers.
type pairTest struct {
	Test
	op          function.Op
	left, right *Column
}

func (t *pairTest) mask(mask []uint64) bool {
	a, b := t.left.Stored(), t.right.Stored()
	if a.Layout != b.Layout {
		a, b = t.left.Get(), t.right.Get()
	}
	if a.Layout == vector.Wides || b.Layout == vector.Wides {
		return false
	}
	if t.op == function.OpGt || t.op == function.OpLe {
		a, b = b, a
	}
	equal := t.op == function.OpEq || t.op == function.OpNe
	negate := t.op == function.OpNe || t.op == function.OpLe || t.op == function.OpGe
	switch a.Layout {
	case vector.Int8s:
		simd.MaskCompare(mask, vector.Data[int8](a), vector.Data[int8](b), equal, negate)
	case vector.Int16s:
		simd.MaskCompare(mask, vector.Data[int16](a), vector.Data[int16](b), equal, negate)
	case vector.Int32s:
		simd.MaskCompare(mask, vector.Data[int32](a), vector.Data[int32](b), equal, negate)
	default:
		simd.MaskCompare(mask, a.Ints(), b.Ints(), equal, negate)
	}
	maskNulls(mask, a.Nulls, false)
	maskNulls(mask, b.Nulls, false)
	return true
}
