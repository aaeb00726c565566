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
	case name == "round" && len(args) > 0:
		if kept, ok := keptDigits(args[1:]); ok {
			args[0] = c.forRounding(args[0], kept)
		}
	case name == "*" && len(args) == 2 && int(args[0].Type().Scale)+int(args[1].Type().Scale) > mostProductScale:
		// With as many digits after the point in both factors, the product has no more than that.
		for i, factor := range args {
			other := args[1-i].Type()
			if hasOpenNumeric(factor) && other.Kind == vector.KindDecimal && other.Scale < factor.Type().Scale {
				args[1-i] = c.cast(args[1-i], vector.Decimal(vector.MaxPrecision, int(factor.Type().Scale)))
			}
		}
	}
	return args
}

// mostProductScale leaves a product of NUMERICs 14 digits before the point.
const mostProductScale = 24

// spareDigits is how many digits a value needs behind those that it is rounded to.
const spareDigits = 7

// withRoundedTerms prepares a sum, a mean or an extreme that is rounded to a constant number of digits,
// or to none. Its terms keep all the digits that fit, so round(avg(x::NUMERIC), 2) takes any x.
func withRoundedTerms(total Expr, digits []Expr) Expr {
	isVariable := func(e Expr) bool { return e.node == nil || e.form != otherForm || len(e.args) > 0 || e.call != nil }
	if total.node == nil || total.call == nil || len(total.call.args) != 1 || slices.ContainsFunc(digits, isVariable) ||
		!slices.Contains([]string{"sum", "avg", "mean", "min", "max"}, total.call.name) {
		return total
	}
	term := newExpr(otherForm, func(c *clause, n *node) algebra.Expr {
		value := c.expr(n.args[0])
		if kept, ok := keptDigits(c.exprs(n.args[1:])); ok && kept <= int64(vector.Numeric.Scale) {
			return c.forRounding(value, max(kept, int64(value.Type().Scale)-spareDigits))
		}
		return value
	}, slices.Concat(total.call.args, digits)...)
	return total.modified("round", func(f *call) { f.args = []Expr{term} })
}

// keptDigits returns the digits after the point that round keeps, given its arguments after the first, and whether they are constant.
func keptDigits(args []algebra.Expr) (int64, bool) {
	if len(args) == 0 {
		return 0, true
	}
	kept, ok := args[0].(*algebra.Literal)
	if !ok || !kept.Type().IsInteger() {
		return 0, false
	}
	return kept.Value.Int(), true
}

// forRounding prepares a value of which only so many digits after the point are kept. Those
// far behind them need not fit, so round(x::NUMERIC, 2) takes 1e-30 too. A key of the grouping stays as it is.
func (c *clause) forRounding(value algebra.Expr, kept int64) algebra.Expr {
	call, ok := value.(*algebra.Call)
	if !ok || kept >= int64(value.Type().Scale) || c.grouping != nil && c.grouping.keyFor(value) != nil {
		return value
	}
	if cutting := call.Fn.Cutting(); cutting != call.Fn {
		return algebra.NewCall(cutting, call.Args...)
	}
	scale := max(int64(vector.Numeric.Scale), kept+spareDigits)
	if call.Fn.Target == vector.Numeric && hasOpenNumeric(call) && scale <= int64(value.Type().Scale) {
		return c.cast(call.Args[0], vector.Decimal(vector.MaxPrecision, int(scale)))
	}
	return value
}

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
