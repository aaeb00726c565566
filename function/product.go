package function

import (
	"fmt"
	"math/big"

	"github.com/rellab-db/rellab/vector"
)

// longScale is the least scale of two factors whose exact product would leave almost no digits before the point.
const longScale = 18

// isLongProduct reports whether the product of two decimals keeps the larger of their scales, and not the sum.
func isLongProduct(a, b vector.Type) bool {
	return min(a.Scale, b.Scale) >= longScale && int(a.Precision)+int(b.Precision) > vector.MaxPrecision
}

// longProduct multiplies two decimals to the larger of their scales. Where the product has more
// digits after the point, it fails, or with cuts it drops them.
func longProduct(a, b vector.Type, cuts bool) *Scalar {
	f := operator(OpMultiply, vector.Decimal(vector.MaxPrecision, int(max(a.Scale, b.Scale))), Strict|MayFail, a, b)
	if cuts {
		f.Target = f.Result // which tells the two apart
	}
	dropped := int(min(a.Scale, b.Scale))
	return withKernel(f, func(out *vector.Vector, args []*vector.Vector, n int) error {
		startAs(vector.Wides, out, args, n)
		results := out.Wides()
		for i := range results {
			if out.IsNull(i) {
				continue
			}
			product, exact, fits := multiplyAndDrop(args[0].Wide(i), args[1].Wide(i), dropped)
			results[i] = product
			switch {
			case !fits || !product.Fits(out.Type):
				return Overflow(fmt.Sprint(args[0].Value(i), OpMultiply, args[1].Value(i)), out.Type)
			case !exact && !cuts:
				return lossError(fmt.Sprint(args[0].Value(i), OpMultiply, args[1].Value(i)), out.Type)
			}
		}
		out.Narrow()
		return nil
	})
}

// multiplyAndDrop returns x × y without its last count digits, whether those were all 0, and whether the rest fits in 128 bits.
func multiplyAndDrop(x, y vector.Int128, count int) (product vector.Int128, exact, fits bool) {
	// Most factors end in zeros, and without those the product needs no more bits than the result.
	shortX, restX := x.QuoRem(vector.Pow10(count / 2))
	shortY, restY := y.QuoRem(vector.Pow10(count - count/2))
	if restX.Sign() == 0 && restY.Sign() == 0 {
		product, fits = shortX.Mul(shortY)
		return product, true, fits
	}
	digits, rest := x.Big(), new(big.Int)
	digits.QuoRem(digits.Mul(digits, y.Big()), vector.Pow10(count).Big(), rest)
	product, fits = vector.FromBig(digits)
	return product, rest.Sign() == 0, fits
}

// Cutting returns a product of decimals that drops the digits which its result cannot hold, where f would fail.
// Rounding that to fewer digits gives the same as rounding the exact product. Any other function is returned as it is.
func (f *Scalar) Cutting() *Scalar {
	if f.Op != OpMultiply || f.Result.Kind != vector.KindDecimal || !isLongProduct(f.Params[0], f.Params[1]) {
		return f
	}
	return longProduct(f.Params[0], f.Params[1], true)
}
