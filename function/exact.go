package function

import (
	"fmt"

	"github.com/rellab-db/rellab/internal/simd"
	"github.com/rellab-db/rellab/vector"
)

// exactKernel computes on integers and decimals. If the arguments' bounds prove
// that no row can overflow it runs a bare loop, and otherwise works in 128 bits
// and checks each row.
func exactKernel(op Op) Kernel {
	var scratch [2]vector.Vector
	return func(out *vector.Vector, args []*vector.Vector, n int) error {
		a, b := args[0], args[1]
		if a.Layout == vector.Ints && b.Layout == vector.Ints {
			bounds := resultBounds(op, a.Limits(), b.Limits())
			if !out.Type.Range().Covers(bounds) {
				bounds = resultBounds(op, a.Measure(), b.Measure())
			}
			if out.Type.Range().Covers(bounds) {
				Start(out, args, n)
				out.Bounds = bounds
				if op == OpDivide || op == OpModulo {
					return divideInts(op, out, a.Ints(), b.Ints())
				}
				operation := operations[op]
				if small := vector.Integer.Range(); op == OpMultiply && small.Covers(a.Bounds) && small.Covers(b.Bounds) {
					operation = simd.MultiplySmall
				}
				simd.Ints(operation, out.Ints(), a.Ints(), b.Ints())
				return nil
			}
		}
		startAs(vector.Wides, out, args, n)
		results, x, y := out.Wides(), a.AsWides(&scratch[0]), b.AsWides(&scratch[1])
		low, high := out.Type.WideRange()
		for i := range results {
			result, fits := computeWide(op, x[i], y[i])
			results[i] = result
			if fits && !result.Less(low) && !high.Less(result) || out.IsNull(i) {
				continue
			}
			if (op == OpDivide || op == OpModulo) && y[i].Sign() == 0 {
				return ErrDivisionByZero
			}
			return Overflow(fmt.Sprint(a.Value(i), op, b.Value(i)), out.Type)
		}
		out.Narrow()
		return nil
	}
}

func divideInts(op Op, out *vector.Vector, a, b []int64) error {
	results := out.Ints()
	for i, divisor := range b {
		switch {
		case divisor == 0 && !out.IsNull(i):
			return ErrDivisionByZero
		case divisor == 0:
		case op == OpDivide:
			results[i] = a[i] / divisor
		default:
			results[i] = a[i] % divisor
		}
	}
	return nil
}

func computeWide(op Op, a, b vector.Int128) (vector.Int128, bool) {
	switch op {
	case OpAdd:
		return a.Add(b)
	case OpSubtract:
		return a.Add(b.Neg())
	case OpMultiply:
		return a.Mul(b)
	}
	if b.Sign() == 0 {
		return b, false
	}
	quotient, remainder := a.QuoRem(b)
	if op == OpDivide {
		return quotient, true
	}
	return remainder, true
}

// resultBounds returns bounds on a op b, or unknown ones if they pass 64 bits.
func resultBounds(op Op, a, b vector.Bounds) vector.Bounds {
	switch op {
	case OpModulo:
		size := int64(max(b.Magnitude(), 1) - 1)
		return vector.Between(min(max(a.Min, -size), 0), max(min(a.Max, size), 0))
	case OpDivide:
		if b.Min > 0 {
			break
		}
		// No quotient is larger than with a divisor of 1 or -1.
		return resultBounds(OpMultiply, a, vector.Between(-1, 1))
	}
	var bounds vector.Bounds
	for _, corner := range [...][2]int64{{a.Min, b.Min}, {a.Min, b.Max}, {a.Max, b.Min}, {a.Max, b.Max}} {
		if op == OpDivide && corner[1] <= 0 {
			return vector.Bounds{} // b has only NULLs
		}
		wide, _ := computeWide(op, vector.Wide(corner[0]), vector.Wide(corner[1]))
		x, fits := wide.Int64()
		if !fits {
			return vector.Bounds{}
		}
		if !bounds.Known {
			bounds = vector.Between(x, x)
		}
		bounds = bounds.Union(vector.Between(x, x))
	}
	return bounds
}
