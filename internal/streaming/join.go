package streaming

import (
	"errors"
	"fmt"
	"slices"

	"github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/function"
	"github.com/rellab-db/rellab/internal/logical"
)

// joinTiming finds the shortest interval that a join's condition sets between the times of two streams.
func joinTiming(j *algebra.Join, left, right Clocks) (algebra.Timing, error) {
	switch {
	case !j.Left.Props().Streams || !j.Right.Props().Streams:
		return algebra.Timing{}, errors.New("this join would have to wait for the end of a stream to yield the rows of a table; only the stream's side can be kept without a match")
	case j.IsDependent() || j.Kind == algebra.SingleJoin || len(j.Test) > 0:
		return algebra.Timing{}, errors.New("this subquery would have to wait for the end of a stream; write it as a join or with EXISTS, within an interval of time")
	}
	var best algebra.Timing
	limits := limitsOf(j.On, left, right)
	for _, low := range limits {
		for _, high := range limits {
			if !low.isLow || high.isLow || low.left.ID != high.left.ID || low.right.ID != high.right.ID {
				continue
			}
			if length, shortest := high.micros-low.micros, best.High-best.Low; best.By == nil || length < shortest ||
				length == shortest && left[low.left.ID].Span < left[best.By[0].ID].Span {
				best = algebra.Timing{By: []*algebra.Column{low.left, low.right}, Low: low.micros, High: high.micros}
			}
		}
	}
	if best.By == nil {
		return best, fmt.Errorf("a join of two streams would keep their rows for ever; bound a time of one side by one of the other, from below and above, "+
			"as in b.t BETWEEN a.t AND a.t + INTERVAL '1' HOUR, with columns that move forward (on the left: %s; on the right: %s)", left.names(j.Left), right.names(j.Right))
	}
	return best, nil
}

// limit says that right - left is at least micros, or at most.
type limit struct {
	left, right *algebra.Column
	micros      int64
	isLow       bool
}

func limitsOf(on algebra.Conjuncts, left, right Clocks) (limits []limit) {
	for _, e := range on {
		call, ok := e.(*algebra.Call)
		if !ok || !call.Fn.Op.IsComparison() || call.Fn.Op == function.OpNe {
			continue
		}
		// The conjunct is: plus - minus + micros, compared with 0.
		op, sum := call.Fn.Op, new(difference)
		if !sum.add(call.Args[0], 1) || !sum.add(call.Args[1], -1) || sum.plus == nil || sum.minus == nil {
			continue
		}
		found := limit{left: sum.minus, right: sum.plus, micros: -sum.micros}
		if right[sum.plus.ID] == nil {
			found, op = limit{left: sum.plus, right: sum.minus, micros: sum.micros}, op.Flipped()
		}
		if left[found.left.ID] == nil || right[found.right.ID] == nil {
			continue
		}
		if op != function.OpGt && op != function.OpGe {
			limits = append(limits, found)
		}
		found.isLow = true
		if op != function.OpLt && op != function.OpLe {
			limits = append(limits, found)
		}
	}
	return limits
}

// difference is plus - minus + micros.
type difference struct {
	plus, minus *algebra.Column
	micros      int64
}

// add adds sign × e, and reports whether the result is still of this form.
func (d *difference) add(e algebra.Expr, sign int64) bool {
	if value, isConstant := constant(e); isConstant {
		micros, ok := logical.Micros(value)
		d.micros += sign * micros
		return ok
	}
	switch e := e.(type) {
	case *algebra.Column:
		place := &d.plus
		if sign < 0 {
			place = &d.minus
		}
		free := *place == nil
		*place = e
		return free
	case *algebra.Call:
		if time, micros, ok := asShift(e); ok {
			d.micros += sign * micros
			return d.add(time, sign)
		}
		return e.Fn.Name == "-" && len(e.Args) == 2 && e.Args[1].Type().IsTimestamp() && d.add(e.Args[0], sign) && d.add(e.Args[1], -sign)
	}
	return false
}

// placeConditions gives the joins of streams the conditions that were written above them or in their
// subqueries. That is not left to the rules, since which rows are late must not depend on those.
func placeConditions(r algebra.Rel) algebra.Rel {
	if !r.Props().Streams {
		return r
	}
	switch r := algebra.MapInputs(r, placeConditions).(type) {
	case *algebra.Filter:
		return filtered(asExists(r.Input, r.Where), r.Where)
	case *algebra.Join:
		if r.IsDependent() && r.Right.Props().Streams {
			right, conditions := uncorrelated(r.Right)
			return algebra.NewJoin(r.WithOn(conditions.And(r.On...)), r.Left, right)
		}
		return r
	default:
		return r
	}
}

// asExists makes an EXISTS of each IN over a stream that is a whole condition of a filter right above.
// IN holds if some row is equal, and NOT IN if there is none that may be.
func asExists(r algebra.Rel, where algebra.Conjuncts) algebra.Rel {
	j, ok := r.(*algebra.Join)
	if !ok || j.Kind != algebra.MarkJoin {
		return r
	}
	unread := slices.DeleteFunc(slices.Clone(where), func(e algebra.Expr) bool {
		return e.Cols().Intersects(j.Props().Uses.Union(j.Right.Props().Outer))
	})
	spec := j.JoinSpec
	has := func(e algebra.Expr) bool {
		return slices.ContainsFunc(where, func(condition algebra.Expr) bool { return algebra.Equal(condition, e) })
	}
	switch {
	case len(j.Test) == 0 || !j.Right.Props().Streams:
	case has(j.Mark):
		spec.On, spec.Test = spec.On.And(j.Test...), nil
	case has(algebra.Not(j.Mark)):
		for _, test := range j.Test {
			spec.On = spec.On.And(algebra.Coalesce(test, algebra.True))
		}
		spec.Test = nil
	}
	return algebra.NewJoin(spec, asExists(j.Left, unread), j.Right)
}

// filtered puts conditions in the lowest of the inner joins of streams that has their columns.
func filtered(r algebra.Rel, where algebra.Conjuncts) algebra.Rel {
	j, ok := r.(*algebra.Join)
	if ok && j.Kind == algebra.LeftJoin && j.Right.Props().Streams && where.NullRejected().Intersects(j.Right.Props().Cols) {
		j = algebra.NewJoin(j.WithKind(algebra.InnerJoin), j.Left, j.Right)
	}
	if !ok || len(where) == 0 || j.Kind != algebra.InnerJoin || !j.Props().Streams || j.IsDependent() {
		return algebra.Where(r, where)
	}
	// A shifted time can overflow, but an interval must reach its join. It is tested there in any case.
	movable := func(side algebra.Rel) func(algebra.Expr) bool {
		return func(e algebra.Expr) bool {
			return e.Cols().SubsetOf(side.Props().Cols) && !e.Traits().Has(function.MayFail|function.Volatile) && algebra.Is[*algebra.Join](side)
		}
	}
	outer, where := where.Partition(func(e algebra.Expr) bool { return !e.Cols().SubsetOf(j.Props().Cols) })
	left, rest := where.Partition(movable(j.Left))
	right, rest := rest.Partition(movable(j.Right))
	return algebra.Where(algebra.NewJoin(j.WithOn(j.On.And(rest...)), filtered(j.Left, left), filtered(j.Right, right)), outer)
}

// uncorrelated takes the conditions that read outer columns off the top of a subquery.
func uncorrelated(r algebra.Rel) (algebra.Rel, algebra.Conjuncts) {
	switch r := r.(type) {
	case *algebra.Filter:
		input, below := uncorrelated(r.Input)
		own, outer := r.Where.Split(r.Input.Props().Cols)
		return algebra.Where(input, own), below.And(outer...)
	case *algebra.Project:
		input, conditions := uncorrelated(r.Input)
		read := conditions.Cols().Minus(r.Props().Cols).Pick(input.Props().Output)
		return algebra.NewProject(input, append(algebra.Pass(read), r.Items...)), conditions
	}
	return r, nil
}
