package relbuilder

import (
	"github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/function"
	"github.com/rellab-db/rellab/vector"
)

// Scalar is the value in a relation of one column: NULL if it has no row, and an
// error if it has two. Like any subquery, it may name columns of the query around it.
func Scalar(query Rel) Expr {
	return subquery(scalarForm, query, func(c *clause, n *node) algebra.Expr {
		values := c.singleRow(query)
		if len(values) != 1 {
			c.failf("a subquery that is used as a value must have one column, not %d", len(values))
		}
		return values[0]
	})
}

// Array is the list of the values in a relation of one column, in its order, as SQL's ARRAY(query).
func Array(query Rel) Expr {
	column := query.then("Array", func(b *binder, _ setting, input *relation) *relation {
		if count := len(input.visible()); count != 1 {
			b.failf("the subquery of ARRAY must have one column, not %d", count)
		}
		return input
	})
	return Coalesce(column.Aggregate(nil, Call("array_agg", Nth(1))), List())
}

// Exists holds if the relation has a row.
func Exists(query Rel) Expr {
	return subquery(otherForm, query, func(c *clause, _ *node) algebra.Expr {
		return c.mark("exists", c.inner(query).plan, nil)
	})
}

// Any is e op ANY (query): the comparison holds for some row.
func (e Expr) Any(op Comparison, query Rel) Expr {
	return subquery(otherForm, query, func(c *clause, n *node) algebra.Expr {
		operand := c.rowOnce(n.args[0])
		for i, item := range operand {
			operand[i] = c.guarded(c.settle(item))
		}
		right := c.inner(query)
		return c.mark("any", right.plan, algebra.ConjunctsOf(c.compareRows(function.Op(op), operand, right.values())))
	}, e)
}

// All is e op ALL (query): the comparison fails for no row.
func (e Expr) All(op Comparison, query Rel) Expr {
	if !function.Op(op).IsComparison() {
		return failedExpr("All needs one of the six comparisons")
	}
	return Not(e.Any(Comparison(function.Op(op).Negated()), query))
}

func subquery(form form, query Rel, bind func(*clause, *node) algebra.Expr, args ...Expr) Expr {
	e := newExpr(form, bind, args...)
	e.query, e.hasQuery = &query, true
	return e
}

func (r *relation) values() []algebra.Expr {
	columns := r.visible()
	values := make([]algebra.Expr, len(columns))
	for i, column := range columns {
		values[i] = column.col
	}
	return values
}

// inner binds a subquery. What can fail there on a value of this query is NULL for the rows that the guard turns away.
func (c *clause) inner(query Rel) *relation {
	right := *c.relation(query, setting{outer: c})
	outer := right.plan.Props().Outer
	if outer.IsEmpty() || !right.plan.Props().Traits.Has(function.MayFail) || c.guard() == nil {
		return &right
	}
	var guard func(algebra.Expr) algebra.Expr
	guard = func(e algebra.Expr) algebra.Expr {
		call, ok := e.(*algebra.Call)
		switch {
		case !ok || !e.Traits().Has(function.MayFail) || !e.Cols().Intersects(outer):
			return e
		case call.Fn.Traits.Has(function.MayFail):
			return c.guarded(e)
		}
		return call.MapArgs(guard)
	}
	right.plan = algebra.Transform(right.plan, func(r algebra.Rel) algebra.Rel { return r.Map(algebra.Mapping{Expr: guard}) })
	return &right
}

// singleRow joins a subquery's one row to each row of the input. Rows that
// the guard turns away match nothing, and so cannot fail for matching twice.
func (c *clause) singleRow(query Rel) []algebra.Expr {
	right := c.inner(query)
	if len(right.columns) == 0 {
		c.failf("the subquery has no columns")
	}
	spec := algebra.JoinSpec{Kind: algebra.SingleJoin}
	if !right.plan.Props().AtMostOneRow() {
		spec.On = c.guard()
	}
	c.addJoin(spec, right.plan, right.plan.Props().Cols)
	return right.values()
}

// guarded returns a part of a subquery or of its test, but NULL for the rows that the guard turns away, if it can fail.
func (c *clause) guarded(operand algebra.Expr) algebra.Expr {
	if !algebra.CanFail(operand) {
		return operand
	}
	if guard := c.guard(); guard != nil {
		return algebra.If(algebra.And(guard...), operand, algebra.Null(operand.Type()))
	}
	return operand
}

func (c *clause) mark(name string, right algebra.Rel, test algebra.Conjuncts) algebra.Expr {
	mark := c.ids.New("", name, vector.Boolean)
	c.addJoin(algebra.JoinSpec{Kind: algebra.MarkJoin, Mark: mark, Test: test}, right, mark.Cols())
	return mark
}

func (c *clause) addJoin(spec algebra.JoinSpec, right algebra.Rel, defines algebra.ColSet) {
	props := right.Props()
	if c.grouping != nil {
		c.grouping.read = c.grouping.read.Union(props.Outer)
	}
	reads := props.Outer.Union(spec.On.Cols()).Union(spec.Test.Cols()).Minus(props.Cols)
	c.stages = append(c.stages, &stage{join: spec, subquery: right, reads: reads, defines: defines})
}
