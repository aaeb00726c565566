package prove

import (
	"slices"

	"github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/function"
	builtin "github.com/rellab-db/rellab/function/aggregate"
	"github.com/rellab-db/rellab/internal/logical"
	"github.com/rellab-db/rellab/vector"
)

// These spell an aggregation in terms of simpler ones.

// respelled computes bool_or and bool_and from a maximum and a minimum, sums from simpler
// ones, and if asked, avg of exact numbers from a sum and a count.
func respelled(r *algebra.Aggregate, splitsMeans bool, ids *algebra.IDs) algebra.Rel {
	spec := algebra.AggregateSpec{Keys: withIdentifyingKeys(r)}
	var computed []algebra.Item
	for _, call := range r.Calls {
		part := func(fn *function.Aggregate, args []algebra.Expr, where algebra.Conjuncts) *algebra.Column {
			own := algebra.AggregateCall{Col: ids.New("", fn.Name, fn.Result), Fn: fn, Args: args, Distinct: call.Distinct, Where: where}
			spec.Calls = append(spec.Calls, own)
			return own.Col
		}
		switch extreme, isLogical := extremesOfTruth[call.Fn.Name]; {
		case isLogical && len(call.Args) == 1 && call.Args[0].Type() == vector.Boolean:
			bit := algebra.If(call.Args[0], wholeLiteral(vector.BigInt, 1), wholeLiteral(vector.BigInt, 0))
			best := part(extreme(vector.BigInt), []algebra.Expr{bit}, call.Where.And(algebra.IsNotNull(call.Args[0])))
			computed = append(computed, algebra.Item{Col: call.Col, Expr: algebra.Compare(function.OpEq, best, wholeLiteral(vector.BigInt, 1))})
		case splitsMeans && call.Fn.Kind == function.Average && call.Args[0].Type().IsExact() && logical.SplitsMean(call.Args[0].Type()):
			sum := part(builtin.Sum(call.Args[0].Type()), call.Args, call.Where)
			count := part(countOfRows, call.Args, call.Where.And(algebra.IsNotNull(call.Args[0])))
			computed = append(computed, algebra.Item{Col: call.Col, Expr: logical.Mean(sum, count)})
		default:
			if sum := simplerSum(call, len(r.Keys) > 0, part); sum != nil {
				computed = append(computed, algebra.Item{Col: call.Col, Expr: sum})
			} else {
				spec.Calls = append(spec.Calls, call)
			}
		}
	}
	if computed == nil && len(spec.Keys) == len(r.Keys) {
		return r
	}
	return algebra.Keep(algebra.Extend(algebra.NewAggregate(spec, r.Input), computed...), r.Props().Output)
}

// simplerSum spells sum(c * x) as c * sum(x), and for a group that has rows, sum(coalesce(x, 0)) as coalesce(sum(x), 0).
// It returns nil for any other call. part adds a call to the aggregation.
func simplerSum(call algebra.AggregateCall, hasRows bool, part func(*function.Aggregate, []algebra.Expr, algebra.Conjuncts) *algebra.Column) algebra.Expr {
	if call.Fn.Kind != function.Sum || call.Distinct || !call.Col.Type().IsExact() {
		return nil
	}
	term, ok := call.Args[0].(*algebra.Call)
	for side := 0; ok && len(term.Args) == 2 && side < 2; side++ {
		x, sum := term.Args[1-side], algebra.Expr(nil)
		constant, isConstant := literalAt(term, side)
		switch {
		case !isConstant || !x.Type().IsExact() || !constant.Type.IsExact():
			continue
		case term.Fn.Op == function.OpMultiply:
			summed := builtin.Sum(x.Type())
			times, err := function.Arithmetic(function.OpMultiply, summed.Result, constant.Type)
			if err != nil {
				return nil
			}
			sum = algebra.NewCall(times, part(summed, []algebra.Expr{x}, call.Where), term.Args[side])
		case term.Fn.Op == function.OpCoalesce && side == 1 && constant.Wide() == vector.Wide(0) && hasRows && len(call.Where) == 0:
			sum = algebra.Coalesce(part(call.Fn, []algebra.Expr{x}, nil), wholeLiteral(call.Col.Type(), 0))
		default:
			continue
		}
		if sortOf(sum.Type()) == sortOf(call.Col.Type()) {
			return sum
		}
	}
	return nil
}

var extremesOfTruth = map[string]func(vector.Type) *function.Aggregate{"bool_or": builtin.Max, "bool_and": builtin.Min, "every": builtin.Min}

// withIdentifyingKeys returns keys for the same groups. Where r groups by one key of a table, they have the one that its rows are known by too.
func withIdentifyingKeys(r *algebra.Aggregate) []*algebra.Column {
	keys := slices.Clone(r.Keys)
	var visit func(algebra.Rel)
	visit = func(below algebra.Rel) {
		switch below := below.(type) {
		case *algebra.Filter, *algebra.Project, *algebra.Join:
			for _, input := range below.Inputs() {
				visit(input)
			}
		case *algebra.Scan:
			if !below.Props().HasKey(algebra.SetOf(r.Keys...).Intersect(below.Props().NotNull)) {
				return
			}
			for i, column := range below.Columns {
				if slices.Contains(keyOf(below.Table), below.Positions[i]) && r.Input.Props().Cols.Has(column.ID) && !slices.Contains(keys, column) {
					keys = append(keys, column)
				}
			}
		}
	}
	if len(r.Calls) > 0 && len(r.Keys) > 0 {
		visit(r.Input)
	}
	return keys
}

// withoutSets spells grouping sets as a union of one aggregation for each.
func withoutSets(r *algebra.Aggregate, ids *algebra.IDs) algebra.Rel {
	var branches []algebra.Branch
	for position, set := range r.Sets {
		own := algebra.NewAggregate(algebra.AggregateSpec{Keys: set.Pick(r.Keys), Calls: r.Calls}, r.Input)
		var items []algebra.Item
		for _, column := range r.Props().Output {
			item := algebra.Item{Col: ids.Like(column), Expr: column}
			if column == r.SetIndex {
				item.Expr = wholeLiteral(column.Type(), int64(position))
			} else if !own.Props().Cols.Has(column.ID) {
				item.Expr = algebra.Null(column.Type())
			}
			items = append(items, item)
		}
		padded := algebra.NewProject(own, items)
		branches = append(branches, algebra.Branch{Input: padded, Columns: padded.Props().Output})
	}
	return algebra.NewSetOp(algebra.Union, true, r.Props().Output, branches...)
}

// countOfRest returns count(*) − count(x) as a call that counts the rows where x is NULL, and so for a FILTER.
func countOfRest(r *algebra.Aggregate, e algebra.Expr, ids *algebra.IDs) (rest algebra.AggregateCall, ok bool) {
	difference := algebra.As(e, function.OpSubtract)
	if difference == nil || difference.Type() != vector.BigInt {
		return rest, false
	}
	var counted [2]algebra.Conjuncts
	for side, operand := range difference.Args {
		i := slices.IndexFunc(r.Calls, func(call algebra.AggregateCall) bool { return call.Col == operand })
		if i < 0 || r.Calls[i].Fn.Kind != function.Count || r.Calls[i].Distinct {
			return rest, false
		}
		counted[side] = r.Calls[i].Where
		for _, arg := range r.Calls[i].Args {
			counted[side] = counted[side].And(algebra.IsNotNull(arg))
		}
	}
	isLeftOut := algebra.If(algebra.And(counted[1].And(algebra.True)...), algebra.False, algebra.True)
	return algebra.AggregateCall{Col: ids.New("", "count", vector.BigInt), Fn: countOfRows, Where: algebra.Conjuncts{isLeftOut}}, len(counted[0]) == 0
}

// withCountsOfRest applies countOfRest to each of an output's expressions, if its plan ends in an aggregation.
func (o output) withCountsOfRest(ids *algebra.IDs) output {
	o.exprs = slices.Clone(o.exprs)
	for i, e := range o.exprs {
		if r, isAggregate := o.plan.(*algebra.Aggregate); isAggregate {
			if rest, ok := countOfRest(r, e, ids); ok {
				spec := r.AggregateSpec
				spec.Calls = append(slices.Clip(spec.Calls), rest)
				o.plan, o.exprs[i] = algebra.NewAggregate(spec, r.Input), rest.Col
			}
		}
	}
	return o
}
