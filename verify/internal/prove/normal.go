package prove

import (
	"context"
	"slices"

	"github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/function"
	builtin "github.com/rellab-db/rellab/function/aggregate"
	"github.com/rellab-db/rellab/internal/slice"
	"github.com/rellab-db/rellab/vector"
)

// normal returns an output with the same rows, in terms that proofs know more of. Its plan
// is only for reasoning, and may not run.
func (o output) normal(ctx context.Context, splitsMeans bool) output {
	ids := algebra.IDsAfter(o.plan)
	o = o.withCountsOfRest(ids)
	plan := algebra.Transform(o.plan, withoutSingleJoin)
	if cut, ok := plan.(*algebra.Sort); ok {
		plan = leadingKeys(cut, o.exprs, ids)
	}
	visit := func(r algebra.Rel) algebra.Rel {
		changed := false
		if mapped := r.Map(algebra.Mapping{Expr: func(e algebra.Expr) algebra.Expr {
			simpler := normalExpr(ctx, e)
			changed = changed || simpler != e
			return simpler
		}}); changed {
			r = mapped
		}
		switch r := r.(type) {
		case *algebra.Aggregate:
			if r.Sets != nil && len(r.Sets) <= mostSets {
				return withoutSets(r, ids)
			} else if r.Sets == nil {
				return respelled(r, splitsMeans, ids)
			}
		case *algebra.Project:
			if cut, ok := r.Input.(*algebra.Sort); ok {
				read := slice.Map(r.Items, func(item algebra.Item) algebra.Expr { return item.Expr })
				return algebra.WithInputs(r, leadingKeys(cut, read, ids))
			}
		case *algebra.Sort:
			if !r.Cuts() {
				break
			} else if !r.Input.Props().HasKey(colsOf(r.Keys)) {
				return leadingKeys(r, algebra.Exprs(r.Props().Output), ids)
			}
			return ranked(r.Input, r, ids)
		case *algebra.Filter:
			return firstOfPartitions(r)
		case *algebra.Window:
			return numberedByRank(r)
		}
		return r
	}
	result := output{plan: algebra.Transform(plan, visit)}
	for _, e := range o.exprs {
		result.exprs = append(result.exprs, normalExpr(ctx, e))
	}
	return result
}

// mostSets is how many grouping sets are spelled out.
const mostSets = 8

// withoutSingleJoin makes a left join of one that cannot fail, while the plan still shows that.
func withoutSingleJoin(r algebra.Rel) algebra.Rel {
	j, ok := r.(*algebra.Join)
	if !ok || j.Kind != algebra.SingleJoin || !j.Right.Props().AtMostOneRow() || !algebra.Contains(j.Right, algebra.Is[*algebra.Sort]) {
		return r
	}
	return algebra.NewJoin(algebra.JoinSpec{Kind: algebra.LeftJoin, On: j.On}, j.Left, j.Right)
}

func hasSum(plan algebra.Rel) bool {
	return algebra.Contains(plan, func(r algebra.Rel) bool {
		a, ok := r.(*algebra.Aggregate)
		return ok && slices.ContainsFunc(a.Calls, func(call algebra.AggregateCall) bool { return call.Fn.Kind == function.Sum })
	})
}

func colsOf(keys []algebra.SortKey) (cols algebra.ColSet) {
	for _, key := range keys {
		cols = cols.With(key.Col.ID)
	}
	return cols
}

var rank = &function.Window{Signature: function.Signature{Name: "rank", Result: vector.BigInt}}

// ranked returns the rows of input whose ranks a sort keeps. No two of them tie.
func ranked(input algebra.Rel, cut *algebra.Sort, ids *algebra.IDs) algebra.Rel {
	place := ids.New("", "rank", vector.BigInt)
	call := algebra.WindowCall{AggregateCall: algebra.AggregateCall{Col: place}, Window: rank, Frame: algebra.DefaultFrame}
	is := func(op function.Op, n int64) algebra.Expr {
		return algebra.Compare(op, place, &algebra.Literal{Value: vector.IntValue(vector.BigInt, n)})
	}
	where := algebra.Conjuncts{is(function.OpGt, cut.Offset)}
	if end := cut.Offset + cut.Limit; cut.Limit != algebra.NoLimit && end >= 0 {
		where = append(where, is(function.OpLe, end))
	}
	return algebra.NewFilter(algebra.NewWindow(algebra.WindowSpec{Order: cut.Keys, Calls: []algebra.WindowCall{call}}, input), where)
}

// leadingKeys is for LIMIT 1 where only the sort's keys are read, so that it does not matter which of the rows that tie is taken.
func leadingKeys(cut *algebra.Sort, read algebra.Conjuncts, ids *algebra.IDs) algebra.Rel {
	keys := colsOf(cut.Keys)
	if cut.Offset != 0 || cut.Limit != 1 || keys.IsEmpty() || !read.Cols().SubsetOf(keys) || slices.ContainsFunc(read, tellsEqualsApart) {
		return cut
	}
	if key := cut.Keys[0]; len(cut.Keys) == 1 && cut.Input.Props().NotNull.Has(key.Col.ID) && !key.Col.Type().IsNested() && key.Col.Type() != vector.Boolean {
		extreme := builtin.Min
		if key.Descending {
			extreme = builtin.Max
		}
		best := algebra.AggregateCall{Col: ids.Like(key.Col), Fn: extreme(key.Col.Type()), Args: []algebra.Expr{key.Col}}
		found := algebra.NewFilter(algebra.NewAggregate(algebra.AggregateSpec{Calls: []algebra.AggregateCall{best}}, cut.Input), algebra.Conjuncts{algebra.IsNotNull(best.Col)})
		return algebra.NewProject(found, []algebra.Item{{Col: key.Col, Expr: best.Col}})
	}
	return ranked(algebra.NewAggregate(algebra.AggregateSpec{Keys: keys.Pick(cut.Input.Props().Output)}, cut.Input), cut, ids)
}

// firstOfPartitions is for row_number() = 1 where the rows that tie are equal, so that it does not matter which is taken.
func firstOfPartitions(f *algebra.Filter) algebra.Rel {
	w, ok := f.Input.(*algebra.Window)
	if !ok || len(w.Calls) != 1 || !numbersRows(w.Calls[0]) || !w.Input.Props().Cols.SubsetOf(colsOf(w.Order).Union(algebra.SetOf(w.Partition...))) {
		return f
	}
	if w.Input.Props().Cols.IsEmpty() {
		return f // A grouping by no columns has a row even if its input has none.
	}
	takesFirst := func(e algebra.Expr) bool {
		call, ok := e.(*algebra.Call)
		if !ok || call.Fn.Op != function.OpEq && call.Fn.Op != function.OpLe || call.Args[0] != w.Calls[0].Col {
			return false
		}
		one, ok := literalAt(call, 1)
		return ok && one.Int() == 1
	}
	if !slices.ContainsFunc(f.Where, takesFirst) {
		return f
	}
	return algebra.WithInputs(f, numberedByRank(algebra.NewWindow(w.WindowSpec, algebra.Distinct(w.Input))))
}

func numbersRows(call algebra.WindowCall) bool {
	return call.Window != nil && call.Window.Name == "row_number"
}

// tellsEqualsApart reports whether e may have results that differ for rows that are equal.
func tellsEqualsApart(e algebra.Expr) bool {
	_, isColumn := e.(*algebra.Column)
	return !isColumn && !algebra.RespectsEquality(e)
}

// numberedByRank puts rank for row_number where no rows tie.
func numberedByRank(w *algebra.Window) algebra.Rel {
	if !slices.ContainsFunc(w.Calls, numbersRows) || !w.Input.Props().HasKey(colsOf(w.Order).Union(algebra.SetOf(w.Partition...))) {
		return w
	}
	spec := w.WindowSpec
	spec.Calls = slices.Clone(spec.Calls)
	for i, call := range spec.Calls {
		if numbersRows(call) {
			spec.Calls[i].Window = rank
		}
	}
	return algebra.NewWindow(spec, w.Input)
}
