package prove

import (
	"context"
	"slices"

	"github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/function"
	"github.com/rellab-db/rellab/internal/slice"
)

// Rows are not named one by one through INTERSECT ALL and EXCEPT ALL, whose results depend on how often a row
// comes. Where a plan ends in one of them, the laws here reduce the goal to goals about its operands.

// operand is some columns of a plan, which has the rows of one side of a set operation.
type operand algebra.Branch

// counted is the EXCEPT ALL or INTERSECT ALL of two operands.
type counted struct {
	kind        algebra.SetKind
	left, right operand
}

// reduction applies the laws.
type reduction struct {
	ctx context.Context //nolint:containedctx // a reduction lasts for one call
	ids *algebra.IDs
}

// areEqualByLaws reports whether two plans have the same bag of rows, if one ends in a set operation with ALL.
func areEqualByLaws(ctx context.Context, plans [2]algebra.Rel) bool {
	a, b := operand{plans[0], plans[0].Props().Output}, operand{plans[1], plans[1].Props().Output}
	r := reduction{ctx, algebra.IDsAfter(a.Input)}
	if other := algebra.IDsAfter(b.Input); other.Like(a.Columns[0]).ID > r.ids.Like(a.Columns[0]).ID {
		r.ids = other
	}
	if r.counted(a) == nil && r.counted(b) == nil {
		return r.haveEqualTerms(a, b)
	}
	return r.equal(a, b)
}

func (r reduction) equal(a, b operand) bool {
	x, y := r.counted(a), r.counted(b)
	switch {
	case r.ctx.Err() != nil:
		return false
	case x == nil && y == nil:
		return r.haveEqualTerms(a, b) || anyContradiction(attemptsAtForms(r.ctx, a.output(), b.output()))
	case x == nil:
		return r.equalsCounted(*y, a, nil)
	}
	return r.equalsCounted(*x, b, y) || y != nil && r.equalsCounted(*y, a, x)
}

// haveEqualTerms reports whether two operands are sums of the same terms, in any order.
func (r reduction) haveEqualTerms(a, b operand) bool {
	terms, unmatched := a.terms(), b.terms()
	if len(terms) < 2 || len(terms) != len(unmatched) {
		return false
	}
	for _, term := range terms {
		i := slices.IndexFunc(unmatched, func(other operand) bool { return r.equal(term, other) })
		if i < 0 {
			return false
		}
		unmatched = slices.Delete(unmatched, i, i+1)
	}
	return true
}

// terms returns the branches of a UNION ALL, or else just o.
func (o operand) terms() (terms []operand) {
	op, sides := o.sides()
	if op == nil || op.Kind != algebra.Union {
		return []operand{o}
	}
	for _, side := range sides {
		terms = append(terms, side.terms()...)
	}
	return terms
}

// equalsCounted compares x with another operand, which is y if it has that form.
func (r reduction) equalsCounted(x counted, other operand, y *counted) bool {
	switch {
	case y == nil:
		// A − B = C if A = B + C.
		return x.kind == algebra.Except && r.equal(x.left, r.combined(algebra.Union, x.right, other))
	case x.kind == y.kind:
		// Of the right operand, only the rows count that the left one has.
		if r.equal(x.left, y.left) && (r.equal(x.right, y.right) || r.equal(x.met(), y.met())) {
			return true
		}
		return x.kind == algebra.Intersect && r.equal(x.left, y.right) && r.equal(x.right, y.left)
	case x.kind == algebra.Intersect:
		// A ∩ B = A − (A − B).
		isDifference := func(a, b operand) bool {
			return r.equal(a, y.left) && r.equal(r.combined(algebra.Except, a, b), y.right)
		}
		return isDifference(x.left, x.right) || isDifference(x.right, x.left)
	}
	return false
}

// counted returns the operation that o ends in, or nil.
func (r reduction) counted(o operand) *counted {
	op, sides := o.sides()
	if op == nil || op.Kind == algebra.Union {
		return nil
	}
	// (A − B) − C = A − (B + C).
	if inner := r.counted(sides[0]); inner != nil && inner.kind == algebra.Except && op.Kind == algebra.Except {
		return &counted{op.Kind, inner.left, r.combined(algebra.Union, inner.right, sides[1])}
	}
	return &counted{op.Kind, sides[0], sides[1]}
}

// sides returns the set operation with ALL that o ends in, or nil, and its operands.
// Selections and reorderings of the columns move into those.
func (o operand) sides() (*algebra.SetOp, []operand) {
	var where algebra.Conjuncts
	for plan, exprs := o.Input, algebra.Exprs(o.Columns); ; plan = plan.Inputs()[0] {
		switch plan := plan.(type) {
		case *algebra.Filter:
			where = where.And(plan.Where...)
		case *algebra.Project:
			exprs, where = substituted(exprs, plan.Definitions()), substituted(where, plan.Definitions())
		case *algebra.SetOp:
			isLost := func(c *algebra.Column) bool { return !slices.Contains(exprs, algebra.Expr(c)) }
			isComputed := func(e algebra.Expr) bool { return !slices.Contains(algebra.Exprs(plan.Columns), e) }
			if !plan.All || slices.ContainsFunc(plan.Columns, isLost) || slices.ContainsFunc(exprs, isComputed) || slices.ContainsFunc(where, tellsEqualsApart) {
				return nil, nil
			}
			return plan, slice.Map(plan.Branches, func(branch algebra.Branch) operand {
				own := algebra.Replacing(plan.Columns, branch.Columns).Of
				columns := slice.Map(substituted(exprs, own), func(e algebra.Expr) *algebra.Column { return e.(*algebra.Column) })
				return operand{algebra.Where(branch.Input, substituted(where, own)), columns}
			})
		default:
			return nil, nil
		}
	}
}

func (r reduction) combined(kind algebra.SetKind, a, b operand) operand {
	columns := r.ids.AllLike(a.Columns)
	return operand{algebra.NewSetOp(kind, true, columns, algebra.Branch(a), algebra.Branch(b)), columns}
}

// met returns the rows of the right operand that the left one has too.
func (c counted) met() operand {
	var on algebra.Conjuncts
	for i, column := range c.right.Columns {
		on = append(on, algebra.Compare(function.OpSame, column, c.left.Columns[i]))
	}
	return operand{algebra.NewJoin(algebra.JoinSpec{Kind: algebra.SemiJoin, On: on}, c.right.Input, c.left.Input), c.right.Columns}
}

func (o operand) output() output {
	result := output{o.Input, algebra.Exprs(o.Columns)}
	result.peelProjections()
	return result
}

func substituted(exprs []algebra.Expr, definition func(*algebra.Column) algebra.Expr) []algebra.Expr {
	return slice.Map(exprs, func(e algebra.Expr) algebra.Expr { return algebra.Substitute(e, definition) })
}
