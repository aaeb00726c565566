package number

import (
	"math"

	"github.com/rellab-db/rellab/function"
	"github.com/rellab-db/rellab/function/internal/library"
	"github.com/rellab-db/rellab/function/native"
	"github.com/rellab-db/rellab/vector"
)

func addRounding(s library.Scalars) {
	const usage, withDigits = "(number) → the same", "(number [, bigint]) → the same"
	s.Generic("abs", usage, "Without its sign.", 1, 1, bindAbs)
	s.Add("sign", "-1, 0 or 1.", library.Typed(native.Func1("", func(x float64) int64 { return vector.Bit(x > 0) - vector.Bit(x < 0) }), vector.Integer, vector.Double))
	s.Generic("round", withDigits, "Rounded half away from zero, to 0 or so many digits after the point.", 1, 2, rounding{roundFloat, function.Rounding{Below: 1, Above: 1}}.bind)
	// Only a direct call of these three becomes one instruction.
	trunc, floor, ceil := func(x float64) float64 { return math.Trunc(x) }, func(x float64) float64 { return math.Floor(x) }, func(x float64) float64 { return math.Ceil(x) }
	s.Generic("trunc truncate", withDigits, "Rounded toward zero.", 1, 2, rounding{trunc, function.Rounding{}}.bind)
	s.Generic("floor", usage, "Rounded down.", 1, 1, rounding{floor, function.Rounding{Below: 2}}.bind)
	s.Generic("ceil ceiling", usage, "Rounded up.", 1, 1, rounding{ceil, function.Rounding{Above: 2}}.bind)
}

// roundFloat is math.Round without its branches. Adding just under a half keeps the double below 0.5 from rounding up.
func roundFloat(x float64) float64 { return math.Trunc(x + math.Copysign(0.49999999999999994, x)) }

func numericType(arg function.Arg) vector.Type {
	if arg.Type.IsNumeric() {
		return arg.Type
	}
	return vector.Double
}

func bindAbs(args []function.Arg) (*function.Scalar, error) {
	t := numericType(args[0])
	if t.IsFloat() {
		return library.Typed(native.Func1("", math.Abs), t, t), nil
	}
	return library.Kernel(function.Negate(t).Traits|function.Strict, exactAbs, t, t), nil
}

func exactAbs(out *vector.Vector, args []*vector.Vector, n int) error {
	in := args[0]
	if in.Layout != vector.Ints || in.Limits().Min < -out.Type.Range().Max {
		return function.FillExact(out, args, func(row int) (vector.Int128, bool) { return in.Wide(row).Abs(), true })
	}
	function.Start(out, args, n)
	results := out.Ints()
	for i, x := range in.Ints() {
		results[i] = max(x, -x)
	}
	return nil
}

// rounding is one way to round.
type rounding struct {
	float func(float64) float64
	exact function.Rounding
}

func (r rounding) bind(args []function.Arg) (*function.Scalar, error) {
	t := numericType(args[0])
	switch {
	case t.IsFloat() && len(args) == 1:
		return library.Typed(native.Func1("", r.float), t, t), nil
	case t.IsFloat():
		return native.Func2("", r.toDigits), nil
	}
	params, result, traits := []vector.Type{t, vector.BigInt}[:len(args)], t, function.Traits(0)
	digits := 0
	if len(args) == 2 {
		digits = int(args[1].Value.Int())
		if !args[1].Literal || !args[1].Type.IsInteger() || digits < 0 {
			traits = function.MayOverflow
		}
		if !args[1].Literal || !args[1].Type.IsInteger() {
			digits = int(t.Scale)
		}
	}
	if scale := min(max(digits, 0), int(t.Scale)); t.Kind == vector.KindDecimal {
		result = vector.Decimal(int(t.Precision-t.Scale)+scale+1, scale)
	}
	return library.Kernel(traits|function.Strict, func(out *vector.Vector, args []*vector.Vector, _ int) error {
		if traits == 0 && r.exact.Drop(out, args, int(t.Scale-result.Scale)) {
			return nil
		}
		return function.FillExact(out, args, func(row int) (vector.Int128, bool) {
			digits := 0
			if len(args) == 2 {
				digits = int(min(max(args[1].Ints()[row], -2*vector.MaxPrecision), int64(t.Scale)))
			}
			return r.drop(args[0].Wide(row), int(t.Scale)-digits).Rescale(int(result.Scale) - digits)
		})
	}, result, params...), nil
}

// drop removes the last count digits of x.
func (r rounding) drop(x vector.Int128, count int) vector.Int128 {
	if count > vector.MaxPrecision {
		return vector.Int128{}
	}
	quotient, remainder := x.QuoRem(vector.Pow10(count))
	halves := r.exact.Above
	if x.Sign() < 0 {
		halves = r.exact.Below
	}
	if twice, fits := remainder.Add(remainder); halves == 2 || halves == 1 && (!fits || twice.Abs().Compare(vector.Pow10(count)) >= 0) {
		quotient, _ = quotient.Add(vector.Wide(int64(remainder.Sign())))
	}
	return quotient
}

func (r rounding) toDigits(x float64, digits int) float64 {
	unit := math.Pow10(min(max(digits, -digits, 0), 308))
	if digits < 0 {
		return r.float(x/unit) * unit
	}
	if scaled := x * unit; isFinite(scaled) {
		return r.float(scaled) / unit
	}
	return x
}
