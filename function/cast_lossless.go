package function

import (
	"cmp"
	"fmt"
	"math"
	"strconv"

	"github.com/rellab-db/rellab/vector"
)

// numericFor returns the decimal that a cast to [vector.Numeric] gives. For an exact number it
// holds every value. Doubles and texts may have any digits, and get about half on each side of the point.
func numericFor(from vector.Type) vector.Type {
	const openScale = 18
	if !from.IsExact() && from != vector.Null {
		return vector.Decimal(vector.MaxPrecision, openScale)
	}
	scale := min(int(vector.Numeric.Scale), vector.MaxPrecision-wholeDigits(from))
	return vector.Decimal(vector.MaxPrecision, max(scale, int(from.Scale)))
}

// Digits returns a constant number, or a text that spells one, as the narrowest decimal that
// has all its digits, and reports whether there is one.
func Digits(value vector.Value) (vector.Value, bool) {
	if value.Type.IsFloat() && !value.IsNull() {
		return vector.ParseExact(significantDigits(value.Float(), value.Type))
	}
	return vector.ParseExact(value.String())
}

// significantDigits writes the digits of a REAL or a DOUBLE that count. As in PostgreSQL those
// of a double are 15, so 0.1 + 0.2 is 0.3; but no digit before the point is dropped.
func significantDigits(x float64, t vector.Type) string {
	switch {
	case t == vector.Real:
		return strconv.FormatFloat(x, 'e', -1, 32)
	case math.Abs(x) >= 1e15:
		return strconv.FormatFloat(x, 'e', -1, 64)
	}
	return strconv.FormatFloat(x, 'e', 14, 64)
}

func lossError(what string, t vector.Type) error {
	if t.HasClock() {
		return fmt.Errorf("%s has nanoseconds, which %s cannot hold; to round them away, cast it", what, t)
	}
	return fmt.Errorf("%s has more digits after the point than %s holds; for other digits, or to round, write DECIMAL(precision, scale)", what, t)
}

// refusingToRound returns a kernel that fails where drop, which removes digits, would remove one that is not 0.
func refusingToRound(drop Kernel) Kernel {
	return func(out *vector.Vector, args []*vector.Vector, n int) error {
		in := args[0]
		unit := vector.Pow10(int(in.Type.Scale - out.Type.Scale))
		for i := range n {
			if _, rest := in.Wide(i).QuoRem(unit); rest.Sign() != 0 && !in.IsNull(i) {
				return lossError(in.Value(i).String(), out.Type)
			}
		}
		return drop(out, args, n)
	}
}

// parseLossless reads a number as a decimal of type t, and fails if that has no room for a digit.
func parseLossless(text string, t vector.Type) (vector.Value, error) {
	value, err := vector.Parse(t, text)
	if err != nil {
		return value, err
	}
	if vector.Rounds(t, text) {
		return value, lossError(fmt.Sprintf("%.80s", text), t)
	}
	return value, nil
}

func losslessFromFloat(out *vector.Vector, args []*vector.Vector, _ int) error {
	// Most doubles were read from a few digits, and those are found without printing them.
	const fewDigits, unit, large = 6, 1e6, 1e9
	in, scale := args[0], int(out.Type.Scale)
	var failure error
	err := FillExact(out, args, func(row int) (vector.Int128, bool) {
		x := in.Floats()[row]
		if scaled := math.Round(x * unit); scaled/unit == x && math.Abs(x) < large && scale >= fewDigits && in.Type == vector.Double {
			return vector.Wide(int64(scaled)).Rescale(scale - fewDigits)
		}
		exact, ok := vector.ParseExact(significantDigits(x, in.Type))
		if math.Abs(x) < 1e15 && (!ok || int(exact.Type.Scale) > scale) {
			failure = lossError(in.Value(row).String(), out.Type)
			return vector.Int128{}, false
		}
		digits, fits := exact.Wide().Rescale(scale - int(exact.Type.Scale))
		return digits, ok && fits
	})
	return cmp.Or(failure, err)
}
