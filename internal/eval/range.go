package eval

import (
	"math"
	"unsafe"

	"github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/function"
	"github.com/rellab-db/rellab/internal/simd"
	"github.com/rellab-db/rellab/vector"
)

// rangeTest is all comparisons of one column of numbers with constants. It reads
// the column at the width that it is stored in.
type rangeTest struct {
	column *Column
	bounds vector.Bounds
	// general is used when a decimal column has 128-bit values.
	general *valueTest
}

// AsRange returns the bounds that e puts on a column, if it compares the column with a constant. For a column of
// doubles, they bound its [vector.FloatKey].
func AsRange(e algebra.Expr) (*algebra.Column, vector.Bounds, bool) {
	bounds := vector.BigInt.Range()
	column, op, value, ok := AsComparison(e)
	if !ok || op == function.OpNe || column.Type().Layout() != vector.Ints && !column.Type().IsFloat() {
		return nil, bounds, false
	}
	x, fits := value.Wide().Int64()
	if column.Type().IsFloat() {
		x, fits = vector.FloatKey(value.Float()), true
	}
	if op == function.OpEq || op == function.OpGe || op == function.OpGt {
		bounds.Min = x + vector.Bit(op == function.OpGt)
	}
	if op == function.OpEq || op == function.OpLe || op == function.OpLt {
		bounds.Max = x - vector.Bit(op == function.OpLt)
	}
	return column, bounds, fits && x != math.MinInt64 && x != math.MaxInt64
}

// AsComparison returns e as a column compared with a constant that is not NULL, if it is such.
func AsComparison(e algebra.Expr) (*algebra.Column, function.Op, vector.Value, bool) {
	if call, ok := e.(*algebra.Call); ok && call.Fn.Op.IsComparison() {
		for i, op := range [...]function.Op{call.Fn.Op, call.Fn.Op.Flipped()} {
			column, isColumn := call.Args[i].(*algebra.Column)
			if literal, ok := call.Args[1-i].(*algebra.Literal); ok && isColumn && !literal.Value.IsNull() {
				return column, op, literal.Value, true
			}
		}
	}
	return nil, 0, vector.Value{}, false
}

func (b *Batch) newRangeTest(c *algebra.Column, bounds vector.Bounds, e algebra.Expr) *rangeTest {
	return &rangeTest{column: b.Column(c), bounds: bounds, general: &valueTest{batch: b, expr: e}}
}

// narrow adds another conjunct e, which has these bounds.
func (t *rangeTest) narrow(bounds vector.Bounds, e algebra.Expr) {
	t.bounds = vector.Between(max(t.bounds.Min, bounds.Min), min(t.bounds.Max, bounds.Max))
	t.general.expr = algebra.NewCall(function.And(2), t.general.expr, e)
}

func (t *rangeTest) mask(mask []uint64) bool { return maskRange(mask, t.column.Stored(), t.bounds) }

func maskRange(mask []uint64, v *vector.Vector, bounds vector.Bounds) bool {
	switch v.Layout {
	case vector.Int8s:
		maskRangeOf(mask, vector.Data[int8](v), bounds, v.Bounds)
	case vector.Int16s:
		maskRangeOf(mask, vector.Data[int16](v), bounds, v.Bounds)
	case vector.Int32s:
		maskRangeOf(mask, vector.Data[int32](v), bounds, v.Bounds)
	case vector.Ints:
		maskRangeOf(mask, v.Ints(), bounds, v.Bounds)
	case vector.Floats:
		if bounds.Min <= 0 || bounds.Max > vector.FloatKey(math.Inf(1)) {
			return false
		}
		maskRangeOf(mask, v.Ints(), bounds, vector.Bounds{}) // a positive number's bits are its key
	default:
		return false
	}
	maskNulls(mask, v.Nulls, false)
	return true
}

func maskRangeOf[T vector.Signed](mask []uint64, values []T, wanted, present vector.Bounds) {
	greatest := int64(math.MaxInt64) >> (64 - 8*unsafe.Sizeof(T(0)))
	low, high := max(wanted.Min, -greatest-1), min(wanted.Max, greatest)
	switch {
	case low > high:
		clear(mask)
	case !wanted.Covers(present):
		simd.MaskRange(mask, values, T(low), T(high))
	}
}

func (t *rangeTest) Keep(out, rows []int32) ([]int32, error) {
	v := t.column.Stored()
	switch {
	case v.Layout == vector.Wides:
		return t.general.Keep(out, rows)
	case t.bounds.Min > t.bounds.Max:
		return out[:0], nil
	case v.Layout == vector.Floats:
		rows = keepFloats(out, rows, v.Floats(), t.bounds)
	case v.Layout == vector.Int8s:
		rows = keepRange(out, rows, vector.Data[int8](v), t.bounds)
	case v.Layout == vector.Int16s:
		rows = keepRange(out, rows, vector.Data[int16](v), t.bounds)
	case v.Layout == vector.Int32s:
		rows = keepRange(out, rows, vector.Data[int32](v), t.bounds)
	default:
		rows = keepRange(out, rows, v.Ints(), t.bounds)
	}
	return keepNulls(out, rows, v.Nulls, false), nil
}

func keepFloats(out, rows []int32, values []float64, keys vector.Bounds) []int32 {
	n, low, width := 0, keys.Min, keys.Width()
	for _, row := range rows {
		out[n] = row
		n += int(vector.Bit(uint64(vector.FloatKey(values[row])-low) <= width))
	}
	return out[:n]
}

func keepRange[T vector.Signed](out, rows []int32, values []T, bounds vector.Bounds) []int32 {
	n, low, width := 0, bounds.Min, bounds.Width()
	for _, row := range rows {
		out[n] = row
		n += int(vector.Bit(uint64(int64(values[row])-low) <= width))
	}
	return out[:n]
}

// AddRange adds the test that a column, which is never in Wides, is within bounds.
func (f *Filter) AddRange(c *algebra.Column, bounds vector.Bounds) {
	f.AddOptional(&rangeTest{column: f.batch.Column(c), bounds: bounds}, 1, 0.5)
}
