package datafile

import "math/big"

// MaxDigits bounds the precision and the scale that a file may declare for a decimal. It is PostgreSQL's limit.
const MaxDigits = 1000

// DecimalText spells a number whose digits are an integer in two's complement, the high byte first.
// A negative scale adds zeros.
func DecimalText(bytes []byte, scale int) string {
	digits := new(big.Int).SetBytes(bytes)
	if len(bytes) > 0 && int8(bytes[0]) < 0 {
		digits.Sub(digits, new(big.Int).Lsh(big.NewInt(1), uint(8*len(bytes))))
	}
	power := new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(max(scale, -scale))), nil)
	if scale < 0 {
		return digits.Mul(digits, power).String()
	}
	return new(big.Rat).SetFrac(digits, power).FloatString(scale)
}
