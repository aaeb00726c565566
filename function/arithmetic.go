package function

import (
	"errors"
	"fmt"
	"math"

	"github.com/rellab-db/rellab/internal/simd"
	"github.com/rellab-db/rellab/vector"
)

// The errors of arithmetic, for errors.Is.
var (
	ErrDivisionByZero = errors.New("division by zero")
	ErrOverflow       = errors.New("overflow")
)

// Overflow returns the error for a result, described by what, that t cannot hold.
func Overflow(what string, t vector.Type) error {
	return fmt.Errorf("%w: %s is out of range for %s", ErrOverflow, what, t)
}

// Arithmetic returns + - * / or % for two numeric types.
//
// Integers give the wider type, and their division truncates. Decimals are exact,
// with the digits that the result can need, up to 38; their division gives DOUBLE.
func Arithmetic(op Op, a, b vector.Type) (*Scalar, error) {
	traits := Strict
	if op == OpDivide || op == OpModulo {
		traits |= MayFail
	}
	result, _ := CommonType(a, b)
	if result.Kind == vector.KindDecimal && op == OpDivide {
		result = vector.Double
	}
	if result.IsFloat() {
		f := operator(op, result, traits, keepIfAlike(a, result), keepIfAlike(b, result))
		return withKernel(f, floatKernel(op)), nil
	}
	if op == OpMultiply && isLongProduct(a, b) {
		return longProduct(a, b, false), nil
	}
	digits := math.MaxInt // that the exact result can have
	if scale := int(result.Scale); result.Kind == vector.KindDecimal {
		digits = max(wholeDigits(a), wholeDigits(b)) + scale + 1
		if op == OpMultiply {
			scale = int(a.Scale + b.Scale)
			digits = wholeDigits(a) + wholeDigits(b) + scale
		} else {
			a, b = withScale(a, scale), withScale(b, scale)
		}
		if scale > vector.MaxPrecision {
			return nil, fmt.Errorf("%s * %s has over %d digits after the point; round or cast a factor", a, b, vector.MaxPrecision)
		}
		result = vector.Decimal(digits, scale)
	}
	if digits > vector.MaxPrecision {
		traits |= MayOverflow
	}
	f := operator(op, result, traits, a, b)
	f.NewKernel = func() Kernel { return exactKernel(op) }
	return f, nil
}

func withScale(t vector.Type, scale int) vector.Type {
	if int(t.Scale) == scale {
		return t
	}
	return vector.Decimal(wholeDigits(t)+scale, scale)
}

// Negate returns unary minus for a numeric type.
func Negate(t vector.Type) *Scalar {
	f := operator(OpNegate, t, Strict, t)
	if t.IsInteger() {
		f.Traits |= MayOverflow
	}
	f.NewKernel = func() Kernel {
		multiply, minusOne := exactKernel(OpMultiply), vector.IntValue(vector.Integer, -1)
		if t.IsFloat() {
			multiply, minusOne = floatKernel(OpMultiply), vector.FloatValue(t, -1)
		}
		var all, factor vector.Vector
		return func(out *vector.Vector, args []*vector.Vector, n int) error {
			if all.Len < n {
				all = *vector.Repeat(minusOne, n)
			}
			factor.Type = minusOne.Type
			factor.View(&all, 0, n)
			return multiply(out, []*vector.Vector{args[0], &factor}, n)
		}
	}
	return f
}

func floatKernel(op Op) Kernel {
	return func(out *vector.Vector, args []*vector.Vector, n int) error {
		Start(out, args, n)
		results, a, b := out.Floats(), args[0].Floats(), args[1].Floats()
		if op == OpDivide || op == OpModulo {
			for i, divisor := range b {
				if divisor == 0 && !out.IsNull(i) {
					return ErrDivisionByZero
				}
			}
		}
		switch op {
		case OpModulo:
			for i := range results {
				results[i] = math.Mod(a[i], b[i])
			}
		case OpDivide:
			for i := range results {
				results[i] = a[i] / b[i]
			}
		default:
			simd.Numbers(operations[op], results, a, b)
		}
		roundToReal(out)
		return nil
	}
}

func roundToReal(v *vector.Vector) {
	if v.Type == vector.Real {
		for i, x := range v.Floats() {
			v.Floats()[i] = float64(float32(x))
		}
	}
}

var operations = [...]simd.Operation{OpAdd: simd.Add, OpSubtract: simd.Subtract, OpMultiply: simd.Multiply}
