package vector

import "math"

// halfFloat converts the bits of IEEE 754's binary16. Arrow's own conversion is wrong for subnormal numbers.
func halfFloat(bits uint16) float64 {
	const fractionBits, bias, highestExponent = 10, 15, 31
	exponent, fraction := int(bits>>fractionBits&highestExponent), float64(bits&(1<<fractionBits-1))
	var magnitude float64
	switch {
	case exponent == 0:
		magnitude = math.Ldexp(fraction, 1-bias-fractionBits)
	case exponent < highestExponent:
		magnitude = math.Ldexp(1<<fractionBits+fraction, exponent-bias-fractionBits)
	case fraction == 0:
		magnitude = math.Inf(1)
	default:
		return math.NaN()
	}
	return math.Copysign(magnitude, float64(int16(bits)))
}
