package prove

import (
	"slices"

	"github.com/rellab-db/rellab/function"
	"github.com/rellab-db/rellab/vector"
	"github.com/rellab-db/rellab/verify/internal/smt"
)

func plus(n smt.Number, offset int64) smt.Number {
	return smt.Number{Unknown: n.Unknown, Offset: n.Offset + offset}
}

// isCounting reports whether a function's two arguments and its result all count in one unit: a decimal place, or days.
func isCounting(fn *function.Scalar) bool {
	return len(fn.Params) == 2 && !slices.ContainsFunc([]vector.Type{fn.Params[0], fn.Params[1], fn.Result}, func(t vector.Type) bool {
		return !t.IsExact() && t != vector.Date || t.Scale != fn.Result.Scale
	})
}

// computed returns the value of a function that the solver can express by offsets and choices.
func (p *proof) computed(fn *function.Scalar, args []value, anyNull smt.Formula) (value, bool) {
	switch fn.Name {
	case "+", "-":
		if !isCounting(fn) {
			break
		}
		a, b := args[0].number, args[1].number
		if fn.Name == "-" {
			b.Offset = -b.Offset
		} else if a.Unknown == 0 {
			a, b = b, a
		}
		return value{anyNull, p.F, plus(a, b.Offset)}, b.Unknown == 0
	case "nullif":
		v := args[0]
		if fn.Params[0].Alike(fn.Params[1]) {
			v.null = p.Or(v.null, p.And(anyNull.Not(), p.equal(args[0], args[1])))
			return v, true
		}
	case "greatest", "least":
		best := args[0]
		for _, next := range args[1:] {
			beats := p.less(best, next)
			if fn.Name == "least" {
				beats = p.less(next, best)
			}
			best = p.choose(p.Or(best.null, p.And(next.null.Not(), beats)), next, best)
		}
		return best, true
	}
	return value{}, false
}

// moveSubtrahend turns the sides x − y and k of a comparison into x and y + k.
func (p *proof) moveSubtrahend(difference, constant *smt.Number) {
	if operands, ok := p.differences[difference.Unknown]; ok && constant.Unknown == 0 {
		*difference, *constant = plus(operands[0], difference.Offset), plus(operands[1], constant.Offset)
	}
}
