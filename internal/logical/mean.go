package logical

import (
	"math"

	"github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/function"
	"github.com/rellab-db/rellab/vector"
)

// SplitsMean reports whether [Mean] has room for the sum of numbers of a type.
func SplitsMean(t vector.Type) bool {
	const spareDigits = 10
	return t.IsFloat() || t.IsExact() && int(t.AsDecimal().Precision)+int(t.Scale) <= vector.MaxPrecision-spareDigits
}

// Mean returns what avg gives, to the last bit, from a sum and a count. Like avg it divides a decimal's
// digits, and so rounds once: 0.3 as a double, divided by 3, is not the double 0.1.
func Mean(sum, count algebra.Expr) algebra.Expr {
	apply := func(op function.Op, a, b algebra.Expr) algebra.Expr {
		fn, _ := function.Arithmetic(op, a.Type(), b.Type()) // At most one has digits after the point.
		return algebra.NewCall(fn, a, b)
	}
	double := func(number algebra.Expr) algebra.Expr {
		cast, _ := algebra.Cast(number, vector.Double) // Any number has this cast.
		return cast
	}
	count = double(count)
	if scale := int(sum.Type().Scale); scale > 0 {
		sum = apply(function.OpMultiply, sum, &algebra.Literal{Value: vector.WideValue(vector.Decimal(scale+1, 0), vector.Pow10(scale))})
		count = apply(function.OpMultiply, count, &algebra.Literal{Value: vector.FloatValue(vector.Double, math.Pow10(scale))})
	}
	return apply(function.OpDivide, double(sum), count)
}
