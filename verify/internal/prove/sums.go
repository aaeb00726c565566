package prove

import (
	"slices"

	"github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/function"
	"github.com/rellab-db/rellab/vector"
)

// isIndicator reports whether e is a whole number that can only be 0, 1 or NULL, so that its sum counts rows.
func isIndicator(e algebra.Expr) bool {
	if sortOf(e.Type()) != sortOf(vector.BigInt) {
		return false
	}
	switch e := e.(type) {
	case *algebra.Literal:
		return e.Value.IsNull() || e.Value.Wide() == vector.Wide(0) || e.Value.Wide() == vector.Wide(1)
	case *algebra.Call:
		if e.Fn.Op == function.OpCast {
			return e.Args[0].Type() == vector.Boolean || isIndicator(e.Args[0])
		}
		for i, arg := range e.Args {
			if isResult := i%2 == 1 || i == len(e.Args)-1; isResult && !isIndicator(arg) {
				return false
			}
		}
		return e.Fn.Op == function.OpCase
	}
	return false
}

func wholeLiteral(t vector.Type, n int64) algebra.Expr {
	return &algebra.Literal{Value: vector.IntValue(t, n)}
}

// ungrouping takes away a grouping whose results are only aggregated again. Each row of
// a group then goes where the group went, with its own term in place of the group's result.
type ungrouping struct {
	plan algebra.Rel
	// term is what the summed column has become, in a union one that is no indicator if there is any,
	// and stale the columns that came from the grouping's calls.
	term  algebra.Expr
	stale algebra.ColSet
}

// ungrouped returns r without the grouping that computes a column, if nothing in r reads that grouping's results.
func ungrouped(r algebra.Rel, summed *algebra.Column, outer *function.Aggregate) (ungrouping, bool) {
	switch r := r.(type) {
	case *algebra.Aggregate:
		return withoutGroups(r, summed, outer)
	case *algebra.Project:
		source, _ := r.Definitions()(summed).(*algebra.Column)
		if source == nil {
			break
		}
		u, ok := ungrouped(r.Input, source, outer)
		for _, item := range r.Items {
			if item.Expr.Cols().Intersects(u.stale) {
				u.stale = u.stale.With(item.Col.ID)
			}
		}
		if ok {
			u.plan = algebra.WithInputs(r, u.plan)
		}
		return u, ok
	case *algebra.SetOp:
		if r.Kind == algebra.Union && r.All {
			return ungroupedBranches(r, summed, outer)
		}
	case *algebra.Filter, *algebra.Join:
		inputs := slices.Clone(r.Inputs())
		side := slices.IndexFunc(inputs, func(input algebra.Rel) bool { return input.Props().Cols.Has(summed.ID) })
		// A single join has one row for each left row only while its right side is grouped.
		if j, isJoin := r.(*algebra.Join); side < 0 || isJoin && j.Kind == algebra.SingleJoin && side == 1 {
			break
		}
		u, ok := ungrouped(inputs[side], summed, outer)
		if !ok || r.Props().Uses.Union(inputs[len(inputs)-1].Props().Outer).Intersects(u.stale) {
			break
		}
		inputs[side] = u.plan
		u.plan = algebra.WithInputs(r, inputs...)
		return u, true
	}
	return ungrouping{}, false
}

func ungroupedBranches(r *algebra.SetOp, summed *algebra.Column, outer *function.Aggregate) (all ungrouping, ok bool) {
	inputs := slices.Clone(r.Inputs())
	for i, branch := range r.Branches {
		source, _ := algebra.Replacing(r.Columns, branch.Columns).Of(summed).(*algebra.Column)
		u, ok := ungrouped(branch.Input, source, outer)
		if !ok {
			return all, false
		}
		inputs[i] = u.plan
		if i == 0 || !isIndicator(u.term) {
			all.term = u.term
		}
		for k, column := range branch.Columns {
			if u.stale.Has(column.ID) {
				all.stale = all.stale.With(r.Columns[k].ID)
			}
		}
	}
	all.plan = algebra.WithInputs(r, inputs...)
	return all, true
}

func withoutGroups(r *algebra.Aggregate, summed *algebra.Column, outer *function.Aggregate) (u ungrouping, ok bool) {
	if len(r.Keys) == 0 || slices.ContainsFunc(r.Keys, func(key *algebra.Column) bool { return !algebra.EqualMeansIdentical(key.Type()) }) {
		return u, false
	}
	items := algebra.Pass(r.Keys)
	for _, call := range r.Calls {
		var term algebra.Expr = algebra.Null(call.Col.Type())
		if call.Col.ID == summed.ID {
			term = termOf(call, outer)
			if term == nil {
				return u, false
			}
			u.term = term
		}
		items, u.stale = append(items, algebra.Item{Col: call.Col, Expr: term}), u.stale.With(call.Col.ID)
	}
	u.plan = algebra.NewProject(r.Input, items)
	return u, u.term != nil
}

// termOf returns what one row gives to an outer aggregate of a call's results: to a sum of exact sums
// or of counts, or to a maximum of maxima. For any other two it returns nil.
func termOf(call algebra.AggregateCall, outer *function.Aggregate) algebra.Expr {
	t, counted := call.Col.Type(), call.Where
	switch {
	case isExtreme(outer) && call.Fn.Kind == outer.Kind && len(counted) == 0:
		return call.Args[0]
	case outer.Kind != function.Sum || call.Distinct || !t.IsExact():
	case call.Fn.Kind == function.Sum && call.Args[0].Type().Alike(t) && len(counted) == 0:
		return call.Args[0]
	case call.Fn.Kind == function.Count:
		for _, arg := range call.Args {
			counted = counted.And(algebra.IsNotNull(arg))
		}
		return algebra.If(algebra.And(counted.And(algebra.True)...), wholeLiteral(t, 1), wholeLiteral(t, 0))
	}
	return nil
}
