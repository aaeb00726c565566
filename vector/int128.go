package vector

import (
	"math"
	"math/big"
	"math/bits"
	"strconv"

	"github.com/rellab-db/rellab/internal/civil"
)

// Int128 is a signed integer, laid out as Arrow's decimal128 is. It holds a
// decimal's digits without the point.
type Int128 struct {
	Lo uint64
	Hi int64
}

// Wide returns x as an Int128.
func Wide(x int64) Int128 { return Int128{uint64(x), x >> 63} }

var powersOfTen = func() (powers [MaxPrecision + 1]Int128) {
	powers[0] = Wide(1)
	for i := 1; i < len(powers); i++ {
		powers[i], _ = powers[i-1].Mul(Wide(10))
	}
	return powers
}()

// Pow10 returns 10ⁿ, for n up to MaxPrecision.
func Pow10(n int) Int128 { return powersOfTen[n] }

// Int64 returns x, and whether it fits.
func (x Int128) Int64() (int64, bool) { return int64(x.Lo), x.Hi == int64(x.Lo)>>63 }

// Add returns x + y, and whether it fits.
func (x Int128) Add(y Int128) (Int128, bool) {
	lo, carry := bits.Add64(x.Lo, y.Lo, 0)
	hi := x.Hi + y.Hi + int64(carry)
	return Int128{lo, hi}, (x.Hi^hi)&(y.Hi^hi) >= 0
}

// Neg returns -x.
func (x Int128) Neg() Int128 {
	lo, borrow := bits.Sub64(0, x.Lo, 0)
	return Int128{lo, -x.Hi - int64(borrow)}
}

// Abs returns x without its sign.
func (x Int128) Abs() Int128 {
	if x.Hi < 0 {
		return x.Neg()
	}
	return x
}

// Sign returns -1, 0 or 1.
func (x Int128) Sign() int { return x.Compare(Int128{}) }

// Mul returns x × y, and whether it fits.
func (x Int128) Mul(y Int128) (Int128, bool) {
	a, b := x.Abs(), y.Abs()
	if b.Hi != 0 {
		a, b = b, a
	}
	carry, lo := bits.Mul64(a.Lo, b.Lo)
	lost, hi := bits.Mul64(uint64(a.Hi), b.Lo)
	hi, over := bits.Add64(hi, carry, 0)
	product := Int128{lo, int64(hi)}
	fits := b.Hi == 0 && lost == 0 && over == 0 && product.Hi >= 0
	if x.Hi^y.Hi < 0 {
		product = product.Neg()
	}
	return product, fits
}

// QuoRem returns x / y, truncated, and the remainder. y is not zero.
func (x Int128) QuoRem(y Int128) (quotient, remainder Int128) {
	a, b := x.Abs(), y.Abs()
	if b.Hi != 0 {
		q, r := new(big.Int).QuoRem(x.Big(), y.Big(), new(big.Int))
		quotient, _ = FromBig(q)
		remainder, _ = FromBig(r)
		return quotient, remainder
	}
	quotient.Hi = int64(uint64(a.Hi) / b.Lo)
	quotient.Lo, remainder.Lo = bits.Div64(uint64(a.Hi)%b.Lo, a.Lo, b.Lo)
	if x.Hi^y.Hi < 0 {
		quotient = quotient.Neg()
	}
	if x.Hi < 0 {
		remainder = remainder.Neg()
	}
	return quotient, remainder
}

// Rescale returns x × 10^shift, rounded half away from zero, and whether it fits.
func (x Int128) Rescale(shift int) (Int128, bool) {
	switch {
	case shift > MaxPrecision:
		return Int128{}, x == Int128{}
	case shift >= 0:
		return x.Mul(Pow10(shift))
	case shift < -MaxPrecision:
		return Int128{}, true
	}
	quotient, remainder := x.QuoRem(Pow10(-shift))
	if half, _ := Pow10(-shift - 1).Mul(Wide(5)); remainder.Abs().Compare(half) >= 0 {
		return quotient.Add(Wide(int64(x.Sign())))
	}
	return quotient, true
}

// Fits reports whether x lies in the range of the exact type t.
func (x Int128) Fits(t Type) bool {
	low, high := t.WideRange()
	return !x.Less(low) && !high.Less(x)
}

// WideRange returns the least and the greatest digits of an exact type, or count of a type of time.
func (t Type) WideRange() (low, high Int128) {
	if t.Kind == KindDecimal {
		high, _ = Pow10(int(t.Precision)).Add(Wide(-1))
		return high.Neg(), high
	}
	if t.MayBeWide() {
		micros := t.InMicros().Range()
		return JoinNanos(micros.Min, 0), JoinNanos(micros.Max, civil.NanosPerMicro-1)
	}
	bounds := t.Range()
	return Wide(bounds.Min), Wide(bounds.Max)
}

// Less reports whether x < y, without a branch.
func (x Int128) Less(y Int128) bool {
	_, borrow := bits.Sub64(x.Lo, y.Lo, 0)
	_, borrow = bits.Sub64(uint64(x.Hi)^1<<63, uint64(y.Hi)^1<<63, borrow)
	return borrow != 0
}

// Compare returns -1, 0 or 1 as x is less than, equal to or greater than y.
func (x Int128) Compare(y Int128) int { return int(Bit(y.Less(x)) - Bit(x.Less(y))) }

// Float returns the double nearest to x / 10^scale.
func (x Int128) Float(scale int) float64 {
	// Both operands of this division are exact, so it rounds only once.
	if small, ok := x.Int64(); ok && scale <= 22 && -1<<53 <= small && small <= 1<<53 {
		return float64(small) / math.Pow10(scale)
	}
	nearest, _ := new(big.Rat).SetFrac(x.Big(), Pow10(scale).Big()).Float64()
	return nearest
}

// Big returns x as a big.Int.
func (x Int128) Big() *big.Int {
	result := big.NewInt(x.Hi)
	return result.Lsh(result, 64).Add(result, new(big.Int).SetUint64(x.Lo))
}

// FromBig returns x as an Int128, and whether it fits.
func FromBig(x *big.Int) (Int128, bool) {
	lo := new(big.Int).And(x, new(big.Int).SetUint64(math.MaxUint64))
	return Int128{lo.Uint64(), new(big.Int).Rsh(x, 64).Int64()}, x.BitLen() < 128
}

// AppendDecimal appends the digits of x / 10^scale.
func (x Int128) AppendDecimal(out []byte, scale int) []byte {
	if x.Hi < 0 {
		out = append(out, '-')
	}
	var room [40]byte
	size := x.Abs()
	digits := strconv.AppendUint(room[:0], size.Lo, 10)
	if size.Hi != 0 {
		digits = size.Big().Append(nil, 10)
	}
	whole := max(len(digits)-scale, 0)
	if whole == 0 {
		out = append(out, '0')
	}
	out = append(out, digits[:whole]...)
	if scale > 0 {
		out = append(out, '.')
	}
	for range scale - len(digits) {
		out = append(out, '0')
	}
	return append(out, digits[whole:]...)
}
