package standard

import (
	"cmp"
	"slices"

	"github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/function"
	"github.com/rellab-db/rellab/internal/slice"
	"github.com/rellab-db/rellab/stats/internal/estimate"
	"github.com/rellab-db/rellab/stats/internal/joinsize"
	"github.com/rellab-db/rellab/stats/internal/profile"
)

// Joins returns the function that estimates the inner join of any subset of the inputs.
func (e *Estimator) Joins(inputs []algebra.Rel, where algebra.Conjuncts) func(estimate.InputSet) float64 {
	e.start()
	g, s := new(joinsize.Graph), e.scope(inputs...)
	var all algebra.ColSet
	for _, input := range inputs {
		g.Rows = append(g.Rows, joinsize.Log(max(1, e.Rows(input))))
		all = all.Union(input.Props().Cols)
	}
	where = slices.Clone(where)
	for i, conjunct := range where {
		if same := algebra.As(conjunct, function.OpSame); same != nil {
			where[i] = algebra.Compare(function.OpEq, same.Args[0], same.Args[1])
		}
	}
	classes, rest := where.Classes(all)
	for _, class := range classes {
		g.Classes = append(g.Classes, e.members(inputs, class))
	}
	for i, selectivity := range s.selectivities(rest) {
		if _, ok := algebra.AsRestriction(rest[i]); ok {
			selectivity = s.selectivity(rest[i : i+1])
		}
		g.Predicates = append(g.Predicates, joinsize.Factor{Inputs: estimate.InputsRead(inputs, rest[i].Cols()), Value: joinsize.Log(selectivity)})
	}
	g.Corrections = e.corrections.For(g, inputs)
	return g.Cardinality
}

// members returns the profiles of a class of equal columns, with the selectivity of equating each pair.
func (e *Estimator) members(inputs []algebra.Rel, class []*algebra.Column) joinsize.Class {
	members := make(joinsize.Class, len(class))
	for i, c := range class {
		input := slices.IndexFunc(inputs, func(r algebra.Rel) bool { return r.Props().Cols.Has(c.ID) })
		members[i] = joinsize.Member{Column: e.profile(inputs[input], c), Input: input}
	}
	slice.Sort(members, func(a, b joinsize.Member) int {
		return cmp.Or(cmp.Compare(a.Domain, b.Domain), cmp.Compare(a.Distinct, b.Distinct))
	})
	for i := range members {
		m := &members[i]
		m.NotNull = joinsize.Log(1 - m.NullFraction)
		for _, earlier := range members[:i] {
			m.Selectivities = append(m.Selectivities, m.NotNull-joinsize.Log(profile.CommonDomain(earlier.Column, m.Column)))
		}
	}
	return members
}

func (e *Estimator) joinRows(j *algebra.Join) float64 {
	left, right := e.Rows(j.Left), e.Rows(j.Right)
	if j.Kind == algebra.MarkJoin || j.Kind == algebra.SingleJoin {
		return left
	}
	pairs := 0.0
	if left > 0 && right > 0 {
		pairs = e.Joins(j.Inputs(), j.On)(estimate.InputSet{}.With(0).With(1))
	}
	switch j.Kind {
	case algebra.SemiJoin:
		return e.matched(j, algebra.Left, pairs)
	case algebra.AntiJoin:
		return max(left-e.matched(j, algebra.Left, pairs), estimate.MinUnmatched*left)
	}
	rows := pairs
	for _, side := range [...]algebra.Side{algebra.Left, algebra.Right} {
		if j.Kind.Preserves(side) {
			rows += e.Rows(j.Input(side)) - e.matched(j, side, pairs)
		}
	}
	return rows
}

// matched returns the number of rows on one side of a join that have a match. It is at most the number of matching
// pairs.
func (e *Estimator) matched(j *algebra.Join, side algebra.Side, pairs float64) float64 {
	own, other := j.Input(side), j.Input(side.Other())
	selectivity := 1.0
	for _, conjunct := range j.On {
		if equality, ok := algebra.AsEquality(conjunct, own.Props().Cols, other.Props().Cols); ok {
			p := e.scope(own).profileOf(equality.Left)
			q := e.scope(other).profileOf(equality.Right)
			selectivity = min(selectivity, (1-p.NullFraction)*q.Distinct/profile.CommonDomain(p, q))
		}
	}
	return min(max(1, selectivity*e.Rows(own)), e.Rows(own), pairs)
}

// joinTreeRows returns the cardinality of a tree of inner joins, which is the same for any order of its inputs.
func (e *Estimator) joinTreeRows(r algebra.Rel) (rows float64, ok bool) {
	// Each join of a tree flattens all that is below it, so without a limit the work would be quadratic.
	const maxFlattened = 12
	if algebra.Is[*algebra.Project](r) || !estimate.IsJoinTree(r) {
		return 0, false
	}
	j, ok := estimate.FlattenUpTo(r, maxFlattened)
	if !ok {
		return 0, false
	}
	for i, input := range j.Inputs {
		var own algebra.Conjuncts
		own, j.Where = j.Where.Partition(algebra.Within(input.Props().Cols))
		j.Inputs[i] = filterTable(input, own)
		if e.Rows(j.Inputs[i]) == 0 {
			return 0, true
		}
	}
	return e.Joins(j.Inputs, j.Where)(j.All()), true
}

// filterTable filters r. It puts the filter below projections that compute nothing, where it can run on a sample.
func filterTable(r algebra.Rel, where algebra.Conjuncts) algebra.Rel {
	if p, ok := r.(*algebra.Project); ok && len(where) > 0 && estimate.OnlyPasses(p) {
		return filterTable(p.Input, where)
	}
	return algebra.Where(r, where)
}
