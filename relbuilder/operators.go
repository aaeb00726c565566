package relbuilder

import (
	"slices"

	"github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/function"
	"github.com/rellab-db/rellab/vector"
)

// Add is e + other.
func (e Expr) Add(other Operand) Expr { return Call("+", e, other) }

// Sub is e - other.
func (e Expr) Sub(other Operand) Expr { return Call("-", e, other) }

// Mul is e * other.
func (e Expr) Mul(other Operand) Expr { return Call("*", e, other) }

// Div is e / other. It truncates for integers.
func (e Expr) Div(other Operand) Expr { return Call("/", e, other) }

// Mod is e % other.
func (e Expr) Mod(other Operand) Expr { return Call("%", e, other) }

// Neg is -e.
func (e Expr) Neg() Expr { return Call("-", e) }

// plus is +e: a number or interval as it is.
func (c *clause) plus(e Expr) algebra.Expr {
	value := c.expr(e)
	if t := value.Type(); !t.IsNumeric() && t != vector.Interval && t != vector.Null {
		c.failf("+ does not take (%s)", t)
	}
	return value
}

// Concat is e || other.
func (e Expr) Concat(other Operand) Expr { return Call("||", e, other) }

// Like is e LIKE pattern.
func (e Expr) Like(pattern Operand) Expr { return Call("like", e, pattern) }

// And holds if all conditions do.
func And(conditions ...Expr) Expr {
	return newExpr(andForm, func(c *clause, n *node) algebra.Expr {
		return algebra.And(c.shortCircuited(terms(n), false)...)
	}, slices.Clone(conditions)...)
}

// Or holds if any condition does.
func Or(conditions ...Expr) Expr {
	return newExpr(orForm, func(c *clause, n *node) algebra.Expr {
		return algebra.Or(c.shortCircuited(terms(n), true)...)
	}, slices.Clone(conditions)...)
}

// terms flattens a chain of And, or of Or, in one pass, where flattening at each link would be quadratic.
func terms(n *node) []Expr {
	var flat []Expr
	for pending := []Expr{{n}}; len(pending) > 0; {
		last := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		if last.node != nil && last.form == n.form {
			pending = append(pending, last.args...)
		} else {
			flat = append(flat, last)
		}
	}
	slices.Reverse(flat)
	return flat
}

// And is e AND other.
func (e Expr) And(other Expr) Expr { return And(e, other) }

// Or is e OR other.
func (e Expr) Or(other Expr) Expr { return Or(e, other) }

// Not is NOT condition.
func Not(condition Expr) Expr {
	return newExpr(otherForm, func(c *clause, n *node) algebra.Expr { return algebra.Not(c.condition(n.args[0])) }, condition)
}

// IsNull is e IS NULL. A [Row] is NULL if all its items are.
func (e Expr) IsNull() Expr { return e.nullTest(algebra.IsNull) }

// IsNotNull is e IS NOT NULL. A [Row] is not NULL if none of its items is.
func (e Expr) IsNotNull() Expr { return e.nullTest(algebra.IsNotNull) }

func (e Expr) nullTest(test func(algebra.Expr) *algebra.Call) Expr {
	return newExpr(otherForm, func(c *clause, n *node) algebra.Expr {
		items := c.row(n.args[0])
		for i, item := range items {
			items[i] = test(item)
		}
		return algebra.And(items...)
	}, e)
}

// Is is e IS TRUE or e IS FALSE, which is never NULL.
func (e Expr) Is(truth bool) Expr {
	return newExpr(otherForm, func(c *clause, n *node) algebra.Expr {
		return algebra.Compare(function.OpSame, c.condition(n.args[0]), c.expr(n.args[1]))
	}, e, Lit(truth))
}
