package relbuilder

import (
	"slices"

	"github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/function"
	"github.com/rellab-db/rellab/vector"
)

// PostgreSQL's NUMERIC has any number of digits, and a decimal here has a fixed scale. So a cast to
// [vector.Numeric] takes its scale from what is known of the argument, and of what is done with the result.

// fittedTo returns the target of a cast, but for a constant and NUMERIC a decimal that has all its digits.
func fittedTo(value algebra.Expr, target vector.Type) vector.Type {
	literal, ok := value.(*algebra.Literal)
	if !ok || target != vector.Numeric {
		return target
	}
	digits, ok := function.Digits(literal.Value)
	if !ok {
		return target.Unmodified().Lossless()
	}
	cast, _ := function.Cast(digits.Type, target) // Every decimal converts.
	return cast.Result.Lossless()
}

// numericArgs binds the arguments of a call, among which may be a double or a text that is cast to NUMERIC.
func (c *clause) numericArgs(name string, exprs []Expr) []algebra.Expr {
	args := c.exprs(exprs)
	switch {
	case len(args) == 0 || !hasOpenNumeric(args[0]) && (name != "*" || !hasOpenNumeric(args[len(args)-1])):
	case name == "round" && args[0].(*algebra.Call).Fn.Target == vector.Numeric:
		// The digits far behind those that are kept need not fit, so round(x::NUMERIC, 2) takes 1e-30 too.
		const spareDigits = 7
		scale := int64(vector.Numeric.Scale)
		if kept, ok := args[len(args)-1].(*algebra.Literal); ok && kept.Type().IsInteger() {
			scale = max(scale, kept.Value.Int()+spareDigits)
		} else if len(args) > 1 {
			break
		}
		if scale <= int64(args[0].Type().Scale) {
			args[0] = c.cast(args[0].(*algebra.Call).Args[0], vector.Decimal(vector.MaxPrecision, int(scale)))
		}
	case name == "*" && int(args[0].Type().Scale)+int(args[len(args)-1].Type().Scale) > mostProductScale:
		for i, factor := range args {
			if hasOpenNumeric(factor) {
				args[i] = c.cast(factor, vector.Numeric.Unmodified().Lossless())
			}
		}
	}
	return args
}

// mostProductScale leaves a product of NUMERICs 14 digits before the point. Past it, the factors get a smaller scale.
const mostProductScale = 24

// hasOpenNumeric reports whether a decimal owes its scale to the cast of a double or a text to NUMERIC.
func hasOpenNumeric(e algebra.Expr) bool {
	call, ok := e.(*algebra.Call)
	if !ok || e.Type().Kind != vector.KindDecimal || e.Type().Scale <= vector.Numeric.Scale {
		return false
	}
	if call.Fn.Target == vector.Numeric {
		return !call.Args[0].Type().IsExact()
	}
	return slices.ContainsFunc(call.Args, hasOpenNumeric)
}
