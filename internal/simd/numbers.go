package simd

import "math"

// Widen copies values to out.
func Widen[T Signed](out []int64, values []T) {
	for i := widenFast(out, values); i < len(values); i++ {
		out[i] = int64(values[i])
	}
}

// Operation is an operation on integers, which wraps around on overflow.
type Operation uint8

// The operations. MultiplySmall is for factors that fit in 32 bits; other rows get some result or other.
const (
	Add Operation = iota
	Subtract
	Multiply
	MultiplySmall
)

// Ints sets out[i] to a[i] op b[i].
func Ints(op Operation, out, a, b []int64) {
	done := arithmeticFast(op, out, a, b)
	Numbers(op, out[done:], a[done:], b[done:])
}

// Numbers is Ints for integers or doubles, in plain Go.
func Numbers[T int64 | float64](op Operation, out, a, b []T) {
	a, b = a[:len(out)], b[:len(out)]
	switch op {
	case Add:
		for i := range out {
			out[i] = a[i] + b[i]
		}
	case Subtract:
		for i := range out {
			out[i] = a[i] - b[i]
		}
	default:
		for i := range out {
			out[i] = a[i] * b[i]
		}
	}
}

// Extremes returns the least and the greatest of values. With none, low is above high.
func Extremes[T Signed](values []T) (low, high int64) {
	done, low, high := 0, int64(math.MaxInt64), int64(math.MinInt64)
	switch values := any(&values).(type) {
	case *[]int64:
		done, low, high = extremesFast(*values, low, high)
	case *[]int32:
		done, low, high = extremes32Fast(*values, low, high)
	}
	for _, x := range values[done:] {
		low, high = min(low, int64(x)), max(high, int64(x))
	}
	return low, high
}

// Narrow copies values to out and returns their [Extremes], unless one does not fit.
func Narrow(out []int32, values []int64) (low, high int64, fits bool) {
	done, low, high := narrowFast(out, values, math.MaxInt64, math.MinInt64)
	for i := done; i < len(values); i++ {
		if out[i] = int32(values[i]); int64(out[i]) != values[i] {
			return 0, 0, false
		}
		low, high = min(low, values[i]), max(high, values[i])
	}
	return low, high, true
}

// Unpack fills the start of out with the entries of table at the positions in data, which are packed into width bits
// each, the lowest first. It returns how many it has done: a multiple of eight, and none without assembly or if a
// position is outside the table. The caller does the rest.
func Unpack[T Signed](out []T, data []byte, width uint, table []T) int {
	return unpackFast(out, data, width, table)
}
