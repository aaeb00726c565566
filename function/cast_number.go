package function

import (
	"math"
	"strconv"

	"github.com/rellab-db/rellab/vector"
)

// numericCast returns the cast to a target whose result has the type to.
func numericCast(from, to, target vector.Type) (Traits, Kernel) {
	switch {
	case from == to:
		return Lossless | Monotonic, passThrough
	case target.IsSaturating():
		return Monotonic, saturate
	case target.IsLossless() && from.IsFloat():
		return Monotonic | MayFail | Costly, losslessFromFloat
	case target.IsLossless() && from.Scale > to.Scale:
		return Monotonic | MayFail, refusingToRound(rescale)
	case from == vector.Boolean || from == vector.Real && to == vector.Double:
		return Lossless | Monotonic, passThrough
	case from.IsFloat() && to.IsFloat():
		return Monotonic | MayOverflow, castToReal
	case from.IsFloat():
		return Monotonic | MayFail, castFromFloat
	case to == vector.Double && from.AsDecimal().Precision <= 15:
		return Lossless | Monotonic, castToFloat
	case to.IsFloat():
		return Monotonic, castToFloat
	}
	// Rounding can carry into one more digit.
	roomy := wholeDigits(to) >= wholeDigits(from)+int(vector.Bit(to.Scale < from.Scale))
	if to.IsInteger() {
		roomy = from.Kind <= to.Kind || wholeDigits(to) > wholeDigits(from)
	}
	switch {
	case !roomy:
		return Monotonic | MayOverflow, rescale
	case to.Scale >= from.Scale:
		return Lossless | Monotonic, rescale
	}
	return Monotonic, rescale
}

// rescale converts between exact types, rounding half away from zero.
func rescale(out *vector.Vector, args []*vector.Vector, n int) error {
	in := args[0]
	shift := int(out.Type.Scale) - int(in.Type.Scale)
	if in.Layout == vector.Ints && 0 <= shift && shift <= 18 {
		factor := int64(vector.Pow10(shift).Lo)
		if bounds := resultBounds(OpMultiply, in.Limits(), vector.Between(factor, factor)); out.Type.Range().Covers(bounds) {
			if shift == 0 {
				return passThrough(out, args, n)
			}
			Start(out, args, n)
			out.Bounds = bounds
			results := out.Ints()
			for i, x := range in.Ints() {
				results[i] = x * factor
			}
			return nil
		}
	}
	if shift < 0 && (Rounding{1, 1}).Drop(out, args, -shift) {
		return nil
	}
	return FillExact(out, args, func(row int) (vector.Int128, bool) { return in.Wide(row).Rescale(shift) })
}

// saturate adds digits after the point. A number that then has too many becomes one just outside the result's range.
func saturate(out *vector.Vector, args []*vector.Vector, n int) error {
	if rescale(out, args, n) == nil {
		return nil
	}
	startAs(vector.Wides, out, args, n)
	results, outside := out.Wides(), vector.Pow10(int(out.Type.Precision))
	for i := range results {
		x := args[0].Wide(i)
		scaled, fits := x.Rescale(int(out.Type.Scale) - int(args[0].Type.Scale))
		if !fits || !scaled.Fits(out.Type) {
			scaled, _ = outside.Mul(vector.Wide(int64(x.Sign())))
		}
		results[i] = scaled
	}
	return nil
}

// Rounding says, for numbers below zero and above it, how many halves of a unit their magnitude gains before
// digits are cut off: 0 rounds toward zero, 1 to the nearest, and 2 away from zero.
type Rounding struct{ Below, Above int64 }

// Drop is the body of a strict kernel that removes the last count digits of its first argument, an
// exact number. It works in 64 bits, and reports false if those are too few or a result does not fit.
func (r Rounding) Drop(out *vector.Vector, args []*vector.Vector, count int) bool {
	in := args[0]
	if in.Layout != vector.Ints || count > 18 {
		return false
	}
	unit := int64(vector.Pow10(count).Lo)
	below, above := -min(r.Below*unit/2, unit-1), min(r.Above*unit/2, unit-1)
	drop := func(x int64) int64 { return (x + above + (below-above)&(x>>63)) / unit }
	limits := in.Limits()
	bounds := vector.Between(drop(limits.Min), drop(limits.Max))
	if limits.Magnitude() > 1<<62 || !out.Type.Range().Covers(bounds) {
		return false
	}
	Start(out, args, in.Len)
	out.Bounds = bounds
	results := out.Ints()
	for i, x := range in.Ints() {
		results[i] = drop(x)
	}
	return true
}

// FillExact is the body of a strict kernel with an exact result: convert gives the
// digits for a row, and whether they fit in 128 bits. Too many are an overflow of the first argument.
func FillExact(out *vector.Vector, args []*vector.Vector, convert func(row int) (vector.Int128, bool)) error {
	in := args[0]
	startAs(vector.Wides, out, args, in.Len)
	results := out.Wides()
	low, high := out.Type.WideRange()
	for i := range results {
		if out.IsNull(i) {
			continue
		}
		var fits bool
		if results[i], fits = convert(i); !fits || results[i].Less(low) || high.Less(results[i]) {
			return Overflow(in.Value(i).String(), out.Type)
		}
	}
	out.Narrow()
	return nil
}

// castFromFloat rounds as PostgreSQL does: to an integer half to even, and to a
// decimal half away from zero, going by the digits that the number prints with.
func castFromFloat(out *vector.Vector, args []*vector.Vector, _ int) error {
	floats, bits, doubt := args[0].Floats(), 64, 0x1p-50
	if args[0].Type == vector.Real {
		bits, doubt = 32, 0x1p-22
	}
	scale, toInteger := int(out.Type.Scale), out.Type.IsInteger()
	unit := math.Pow10(scale)
	return FillExact(out, args, func(row int) (vector.Int128, bool) {
		scaled := floats[row] * unit
		x := math.RoundToEven(scaled)
		// The printed digits differ from scaled by less than doubt, which matters only near a half.
		if toInteger || math.Abs(scaled-x) < 0.5-doubt*math.Abs(scaled) {
			return vector.Wide(int64(x)), -1<<63 <= x && x < 1<<63
		}
		return vector.ParseDecimal(strconv.FormatFloat(floats[row], 'e', -1, bits), scale)
	})
}

func castToFloat(out *vector.Vector, args []*vector.Vector, n int) error {
	Start(out, args, n)
	in, results, scale := args[0], out.Floats(), int(args[0].Type.Scale)
	if in.Layout == vector.Ints && (scale == 0 || scale <= 22 && in.Limits().Magnitude() <= 1<<53) {
		divisor := math.Pow10(scale)
		for i, x := range in.Ints() {
			results[i] = float64(x) / divisor
		}
	} else {
		for i := range results {
			results[i] = in.Wide(i).Float(scale)
		}
	}
	roundToReal(out)
	return nil
}

func castToReal(out *vector.Vector, args []*vector.Vector, n int) error {
	Start(out, args, n)
	copy(out.Floats(), args[0].Floats())
	roundToReal(out)
	for i, x := range out.Floats() {
		if (math.IsInf(x, 0) || x == 0) && x != args[0].Floats()[i] && !out.IsNull(i) {
			return Overflow(args[0].Value(i).String(), out.Type)
		}
	}
	return nil
}
