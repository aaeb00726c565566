package standard

import (
	"math"
	"slices"

	"github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/function"
	"github.com/rellab-db/rellab/internal/slice"
	"github.com/rellab-db/rellab/stats/internal/estimate"
	"github.com/rellab-db/rellab/stats/internal/joinsize"
)

// Joins returns the function that estimates the inner join of any subset of the inputs.
func (e *Estimator) Joins(inputs []algebra.Rel, where algebra.Conjuncts) func(estimate.InputSet) float64 {
	where = slices.Clone(where)
	for i, conjunct := range where {
		if same := algebra.As(conjunct, function.OpSame); same != nil {
			where[i] = algebra.Compare(function.OpEq, same.Args[0], same.Args[1])
		}
	}
	equated, rest := where.Classes(estimate.InnerJoin{Inputs: inputs}.Cols())
	classes := slice.Map(equated, func(class []*algebra.Column) (members joinsize.Class) {
		// A class has one member for each input. That another of its columns equals that one is a filter.
		first := make([]*algebra.Column, len(inputs))
		for _, c := range class {
			input := slices.IndexFunc(inputs, func(r algebra.Rel) bool { return r.Props().Cols.Has(c.ID) })
			if first[input] != nil {
				rest = append(slices.Clip(rest), algebra.Compare(function.OpEq, first[input], c))
			} else {
				first[input], members = c, append(members, joinsize.Member{Key: e.key(inputs[input], c), Input: input})
			}
		}
		return members
	})
	classes = slices.DeleteFunc(classes, func(members joinsize.Class) bool { return len(members) < 2 })
	_, rest = rest.Partition(func(conjunct algebra.Expr) bool {
		class := e.computedClass(inputs, conjunct)
		if class != nil {
			classes = append(classes, class)
		}
		return class != nil
	})
	var predicates []estimate.Factor
	for len(rest) > 0 {
		var own algebra.Conjuncts
		read := estimate.InputsRead(inputs, rest[0].Cols())
		own, rest = rest.Partition(func(conjunct algebra.Expr) bool { return estimate.InputsRead(inputs, conjunct.Cols()) == read })
		predicates = append(predicates, estimate.Factor{Inputs: read, Value: estimate.Log(e.scope(inputs...).selectivity(own))})
	}
	rows := slice.Map(inputs, func(input algebra.Rel) float64 { return max(1, e.Rows(input)) })
	return e.joins.Graph(rows, classes, predicates).Cardinality
}

// computedClass returns the keys of an equality between expressions of two inputs, or nil if a conjunct is none.
func (e *Estimator) computedClass(inputs []algebra.Rel, conjunct algebra.Expr) joinsize.Class {
	equality := algebra.As(conjunct, function.OpEq)
	if equality == nil {
		return nil
	}
	a, b := estimate.InputsRead(inputs, equality.Args[0].Cols()), estimate.InputsRead(inputs, equality.Args[1].Cols())
	if a.Len() != 1 || b.Len() != 1 || a == b {
		return nil
	}
	member := func(input int, expr algebra.Expr) joinsize.Member {
		return joinsize.Member{Key: e.scope(inputs[input]).keyOf(expr), Input: input}
	}
	return joinsize.Class{member(a.First(), equality.Args[0]), member(b.First(), equality.Args[1])}
}

// pairs returns the cardinality of the inner join of two relations.
func (e *Estimator) pairs(a, b algebra.Rel, on algebra.Conjuncts) float64 {
	if e.Rows(a) == 0 || e.Rows(b) == 0 {
		return 0
	}
	return e.Joins([]algebra.Rel{a, b}, on)(estimate.SetOfInputs(0, 1))
}

func (e *Estimator) joinRows(j *algebra.Join) float64 {
	left := e.Rows(j.Left)
	switch j.Kind {
	case algebra.MarkJoin, algebra.SingleJoin:
		return left
	case algebra.SemiJoin:
		return e.matched(j, algebra.Left)
	case algebra.AntiJoin:
		return max(left-e.matched(j, algebra.Left), estimate.MinUnmatched*left)
	}
	rows := e.pairs(j.Left, j.Right, j.On)
	for _, side := range [...]algebra.Side{algebra.Left, algebra.Right} {
		if j.Kind.Preserves(side) {
			rows += e.Rows(j.Input(side)) - e.matched(j, side)
		}
	}
	return rows
}

// joinSide is one input of a join.
type joinSide struct {
	join *algebra.Join
	side algebra.Side
}

// matched returns the number of rows on one side of a join that have a match. Those that have one on the equalities are
// the join with the distinct keys of the other side. Each of their matches then passes the other conjuncts by chance.
func (e *Estimator) matched(j *algebra.Join, side algebra.Side) float64 {
	return e.matches.of(joinSide{j, side}, func() float64 {
		own, other, on := j.Input(side), j.Input(side.Other()), j.On.And(j.Test...)
		equalities, rest := on.Partition(func(conjunct algebra.Expr) bool {
			_, ok := algebra.AsEquality(conjunct, own.Props().Cols, other.Props().Cols)
			return ok
		})
		rows, distinct := e.Rows(own), other
		if keys := equalities.Cols().Pick(other.Props().Output); e.Groups(other, keys) < e.Rows(other) {
			distinct = algebra.NewAggregate(algebra.AggregateSpec{Keys: keys}, other)
		}
		found := min(rows, e.pairs(own, distinct, equalities))
		if len(rest) > 0 && found > 0 {
			each := e.Rows(other) / e.Rows(distinct)
			found *= -math.Expm1(each * math.Log1p(-min(e.scope(own, other).selectivity(rest), 1)))
		}
		return max(found, min(rows, e.Rows(other), 1))
	})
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
