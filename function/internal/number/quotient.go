package number

import (
	"errors"
	"math/big"

	"github.com/rellab-db/rellab/function"
	"github.com/rellab-db/rellab/function/internal/library"
	"github.com/rellab-db/rellab/vector"
)

// bindQuotient divides exact numbers without the detour through a double that / takes.
func bindQuotient(args []function.Arg) (*function.Scalar, error) {
	a, b, digits := args[0].Type, args[1].Type, args[2]
	if !digits.Literal || !digits.Type.IsInteger() || digits.Value.IsNull() || digits.Value.Int() < 0 || digits.Value.Int() > vector.MaxPrecision {
		return nil, errors.New("the digits must be a constant from 0 to 38")
	}
	if !a.IsExact() && a != vector.Null || !b.IsExact() && b != vector.Null {
		return nil, errors.New("it divides only integers and decimals")
	}
	result := vector.Decimal(vector.MaxPrecision, int(digits.Value.Int()))
	power := func(n uint8) *big.Int { return new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(n)), nil) }
	// The dividend is doubled, so that the quotient's last bit tells whether to round up.
	above, below := new(big.Int).Lsh(power(result.Scale+b.Scale), 1), power(a.Scale)
	return library.ByValue(function.Strict|function.Fails, func(values []vector.Value) (vector.Value, error) {
		dividend, divisor := values[0].Wide().Big(), values[1].Wide().Big()
		if divisor.Sign() == 0 {
			return vector.Value{}, function.ErrDivisionByZero
		}
		twice := dividend.Quo(dividend.Mul(dividend, above), divisor.Mul(divisor, below))
		rounded, fits := vector.FromBig(twice.Quo(twice.Add(twice, big.NewInt(int64(twice.Sign()))), big.NewInt(2)))
		if !fits || !rounded.Fits(result) {
			return vector.Value{}, function.Overflow("the quotient", result)
		}
		return vector.WideValue(result, rounded), nil
	}, result, a, b, digits.Type), nil
}
