package stats

import (
	"cmp"
	"math"
	"slices"

	"github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/function"
	"github.com/rellab-db/rellab/internal/slice"
)

// JoinEstimator is an estimator that can answer for the many joins of some inputs
// that join ordering asks about, without a plan being built for each.
type JoinEstimator interface {
	Estimator
	// Joins returns the function that gives the rows of the inner join of some of inputs,
	// under all that where says of those. The answer does not depend on the order of joining.
	Joins(inputs []algebra.Rel, where algebra.Conjuncts) func(InputSet) float64
}

// Joins is the method of [JoinEstimator] for any estimator.
func Joins(e Estimator, inputs []algebra.Rel, where algebra.Conjuncts) func(InputSet) float64 {
	if e, ok := e.(JoinEstimator); ok {
		return e.Joins(inputs, where)
	}
	join := InnerJoin{inputs, where}.Parts()
	return func(set InputSet) float64 { return e.Rows(join(set)) }
}

// Parts returns the function that gives the join of some of the inputs, as a filtered product.
func (j InnerJoin) Parts() func(InputSet) algebra.Rel {
	classes, rest := j.Where.Classes(j.Cols())
	return func(set InputSet) (joined algebra.Rel) {
		for i := range set.All() {
			if joined == nil {
				joined = j.Inputs[i]
			} else {
				joined = algebra.Product(joined, j.Inputs[i])
			}
		}
		on, _ := rest.Partition(algebra.Within(joined.Props().Cols))
		return algebra.Where(joined, append(on, classes.Equalities(joined.Props().Cols)...))
	}
}

// commonDomain returns the number of values that two columns are both drawn from, so that
// one pair of rows in so many agrees. It counts the values in the range that either has
// left: a year of a calendar of two centuries meets five years of sales in one day of 1,826.
func commonDomain(a, b profile) float64 {
	if a.domain > b.domain {
		a, b = b, a
	}
	reach := a.kept
	if !reach.known {
		reach = a.span
	}
	reach = reach.hull(b.kept)
	return max(a.domain*a.span.shareIn(reach), b.domain*b.span.shareIn(reach), a.distinct, b.distinct)
}

// joinGraph has the factors of the size of a join, as logarithms so that none overflows.
type joinGraph struct {
	rows []float64
	// classes has the members of each class of equal columns, the smallest domain first.
	classes    [][]member
	predicates []factor
	// corrections are for pairs of inputs that join on several columns, the largest first.
	corrections []correction
	components  []int
	// skew is nil if all keys are spread evenly.
	skew  *skewedJoins
	heavy []heavyClass
	// trends is nil if no rows crowd into ranges of a key.
	trends *trends
}

type member struct {
	profile
	input int
	// matches[i] is for the pairs that agree with the class's member i, which comes earlier.
	matches []float64
	notNull float64
}

type factor struct {
	inputs InputSet
	value  float64
}

func logarithm(x float64) float64 { return math.Log(max(x, 1e-12)) }

// Joins implements JoinEstimator.
func (e *estimator) Joins(inputs []algebra.Rel, where algebra.Conjuncts) func(InputSet) float64 {
	e.start()
	g, s := new(joinGraph), e.scope(inputs...)
	var all algebra.ColSet
	for _, input := range inputs {
		g.rows, all = append(g.rows, logarithm(max(1, e.Rows(input)))), all.Union(input.Props().Cols)
	}
	where = slices.Clone(where)
	for i, conjunct := range where {
		if same := algebra.As(conjunct, function.OpSame); same != nil {
			where[i] = algebra.Compare(function.OpEq, same.Args[0], same.Args[1])
		}
	}
	classes, rest := where.Classes(all)
	for _, class := range classes {
		g.classes = append(g.classes, e.members(inputs, class))
	}
	for i, share := range s.shares(rest) {
		if _, ok := algebra.AsRestriction(rest[i]); ok {
			share = s.selectivity(rest[i : i+1])
		}
		g.predicates = append(g.predicates, factor{inputsRead(inputs, rest[i].Cols()), logarithm(share)})
	}
	g.predicates = append(g.predicates, e.narrowings(g.classes)...)
	g.corrections = e.corrections(inputs, g.classes)
	g.trends = e.trends(g, inputs)
	g.skew = e.skewedJoins(g, inputs)
	g.heavy = g.heavyClasses(inputs)
	return g.size
}

func (e *estimator) members(inputs []algebra.Rel, class []*algebra.Column) []member {
	members := make([]member, len(class))
	for i, c := range class {
		input := slices.IndexFunc(inputs, func(r algebra.Rel) bool { return r.Props().Cols.Has(c.ID) })
		members[i] = member{profile: e.profile(inputs[input], c), input: input}
	}
	slice.Sort(members, func(a, b member) int {
		return cmp.Or(cmp.Compare(a.domain, b.domain), cmp.Compare(a.distinct, b.distinct))
	})
	for i := range members {
		m := &members[i]
		m.notNull = logarithm(1 - m.nullShare)
		for _, earlier := range members[:i] {
			m.matches = append(m.matches, m.notNull-logarithm(commonDomain(earlier.profile, m.profile)))
		}
	}
	return members
}

// size counts each class once, however many equalities were written for it.
func (g *joinGraph) size(set InputSet) float64 {
	size := 0.0
	for input := range set.All() {
		size += g.rows[input]
	}
	for _, class := range g.classes {
		size += matching(class, &set)
	}
	if g.skew != nil {
		size += g.skew.correction(set)
	}
	if g.trends != nil {
		size += g.trends.correction(set)
	}
	for i := range g.heavy {
		size += g.heavy[i].correction(&set)
	}
	for i := range g.predicates {
		if g.predicates[i].inputs.SubsetOf(&set) {
			size += g.predicates[i].value
		}
	}
	return min(max(1, math.Exp(size+g.correct(&set))), mostRows)
}

// matching returns the logarithm of the share of rows on which the members of a class that are in a set agree.
func matching(class []member, set *InputSet) float64 {
	share, first, joined := 0.0, -1, false
	for i := range class {
		switch {
		case !set.Has(class[i].input):
		case first < 0:
			first = i
		default:
			share, joined = share+class[i].matches[first], true
		}
	}
	if joined {
		share += class[first].notNull
	}
	return share
}

func (e *estimator) joinRows(j *algebra.Join) float64 {
	left, right := e.Rows(j.Left), e.Rows(j.Right)
	if j.Kind == algebra.MarkJoin || j.Kind == algebra.SingleJoin {
		return left
	}
	pairs := 0.0
	if left > 0 && right > 0 {
		pairs = e.Joins(j.Inputs(), j.On)(InputSet{}.With(0).With(1))
	}
	switch j.Kind {
	case algebra.SemiJoin:
		return e.matched(j, algebra.Left, pairs)
	case algebra.AntiJoin:
		const fewest = 0.1 // Whoever asks for the rows without a match expects some.
		return max(left-e.matched(j, algebra.Left, pairs), fewest*left)
	}
	rows := pairs
	for _, side := range [...]algebra.Side{algebra.Left, algebra.Right} {
		if j.Kind.Preserves(side) {
			rows += e.Rows(j.Input(side)) - e.matched(j, side, pairs)
		}
	}
	return rows
}

// matched returns the rows of a side that have a match: those whose key is among the other side's.
func (e *estimator) matched(j *algebra.Join, side algebra.Side, pairs float64) float64 {
	own, other := j.Input(side), j.Input(side.Other())
	share := 1.0
	for _, conjunct := range j.On {
		if equality, ok := algebra.AsEquality(conjunct, own.Props().Cols, other.Props().Cols); ok {
			p, q := e.scope(own).profileOf(equality.Left), e.scope(other).profileOf(equality.Right)
			share = min(share, (1-p.nullShare)*q.distinct/commonDomain(p, q))
		}
	}
	return min(max(1, share*e.Rows(own)), e.Rows(own), pairs)
}
