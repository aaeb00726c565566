package vecexec

import (
	"slices"

	"github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/function"
)

// hashJoin is a join as it runs. One side is held in memory, and the other probes it.
// A join with no equalities is the case where all rows have the same key.
type hashJoin struct {
	*executor
	*algebra.Join
	*buildSide
	build, probe algebra.Side
	// hits has, for each worker, the build rows that it has found a match for.
	hits []*hits
}

// buildSide is the rows in memory, and the ways to find the matches of a probe row among them.
type buildSide struct {
	rows *relation
	// matchers has one, or one for each term of an OR.
	matchers []*matcher
	// unknown find the matches that make a mark NULL.
	unknown []*matcher
}

func (e *executor) join(r *algebra.Join, d demand, out output) error {
	var passable algebra.ColSet
	for _, side := range [...]algebra.Side{algebra.Left, algebra.Right} {
		if !r.Kind.Pads(side) && (side == algebra.Left || !r.IsDependent()) {
			passable = passable.Union(r.Input(side).Props().Cols)
		}
	}
	d, out = e.applyHere(d, passable, out)
	if r.IsDependent() {
		return e.dependentJoin(r, d, out)
	}
	j := e.newHashJoin(r, e.buildSideOf(r))
	input, cols := r.Input(j.build), d.cols.Union(r.Props().Uses)
	below := demand{cols: cols, filters: j.filtersFor(j.probe, d.filters)}
	if j.buildSide = e.builds[r]; j.buildSide == nil {
		held, filters := e.newHoard("a join", cols.Pick(input.Props().Output), indexBytesPerRow*max(1, len(alternativesOf(r)))), j.filtersFor(j.build, d.filters)
		defer held.close()
		held.mustFit = r.Method == algebra.MergeJoin // partitions would lose the order
		kept := e.builds != nil && isRepeatable(input)
		if kept {
			filters = nil
		}
		if err := e.fill(held, input, filters); err != nil {
			return e.unlessUnasked(r, j.build, err)
		} else if held.rows == nil {
			return e.spilledJoin(r, j.build, held, below, out)
		}
		if err := j.index(held.rows); err != nil {
			return err
		} else if kept {
			e.builds[r] = j.buildSide
		}
	}
	return j.probeWith(cols, out, func(filters []runtimeFilter, out output) error {
		below.filters = append(below.filters, filters...)
		return e.run(r.Input(j.probe), below, out)
	})
}

// indexBytesPerRow is about the most that a hash table takes.
const indexBytesPerRow = 40

func (e *executor) newHashJoin(r *algebra.Join, build algebra.Side) *hashJoin {
	return &hashJoin{executor: e, Join: r, build: build, probe: build.Other(), hits: make([]*hits, e.team.Threads)}
}

// probeWith pushes the join's rows, given what pushes those of the probe side.
func (j *hashJoin) probeWith(cols algebra.ColSet, out output, produce func([]runtimeFilter, output) error) error {
	var filters []runtimeFilter
	if !j.Kind.Preserves(j.probe) && j.profile == nil {
		if j.rows.Len == 0 {
			return nil
		}
		if len(j.matchers) == 1 {
			filters = j.matchers[0].runtimeFilters()
		}
	}
	if err := produce(filters, out.after(j.probing)); err != nil || !j.tracksBuildRows() {
		return err
	}
	return j.pushBuildRows(cols, out)
}

// markMayBeNull reports whether a join has a mark with three values.
func markMayBeNull(j *algebra.Join) bool { return j.Mark != nil && !j.Props().NotNull.Has(j.Mark.ID) }

// isRepeatable reports whether a plan has the same rows in every round of a recursion.
func isRepeatable(r algebra.Rel) bool {
	return r.Props().IsClosed() && !r.Props().Traits.Has(function.Volatile)
}

// buildSideOf follows the plan, except that a mark with three values is found by
// probing, and that a recursion builds on the side that it can keep.
func (e *executor) buildSideOf(j *algebra.Join) algebra.Side {
	switch {
	case markMayBeNull(j) || j.Method == algebra.MergeJoin:
		return algebra.Right
	case e.builds != nil && j.Kind == algebra.InnerJoin && !isRepeatable(j.Input(j.Build)) && isRepeatable(j.Input(j.Build.Other())):
		return j.Build.Other()
	}
	return j.Build
}

// filtersFor returns the filters from above that hold for one side: those on its
// columns, and those on columns that the join makes equal to one of them.
func (j *hashJoin) filtersFor(side algebra.Side, filters []runtimeFilter) []runtimeFilter {
	own, other := j.Input(side).Props().Cols, j.Input(side.Other()).Props().Cols
	on, rest := splitFilters(filters, own)
	if j.Kind != algebra.InnerJoin && j.Kind != algebra.SemiJoin || len(rest) == 0 {
		return on
	}
	for _, conjunct := range j.On {
		if equality, ok := algebra.AsEquality(conjunct, own, other); ok {
			on = append(on, moveFilters(rest, func(c *algebra.Column) *algebra.Column {
				if twin, ok := equality.Left.(*algebra.Column); ok && algebra.Equal(c, equality.Right) && !twin.Type().MayBeWide() {
					return twin
				}
				return nil
			})...)
		}
	}
	return on
}

// index makes rows the build side.
func (j *hashJoin) index(rows *relation) error {
	j.buildSide = &buildSide{rows: rows}
	probeCols := j.Input(j.probe).Props().Cols
	whole := j.newMatcher(j.rows, probeCols, slices.Concat(j.On, j.Test))
	if j.Method == algebra.NestedLoop {
		whole = whole.withoutKeys()
	}
	j.matchers, whole.merges = []*matcher{whole}, j.Method == algebra.MergeJoin
	if markMayBeNull(j.Join) {
		for _, condition := range j.unknownConditions() {
			j.unknown = append(j.unknown, j.newMatcher(j.rows, probeCols, slices.Concat(j.On, condition)))
		}
	}
	if err := whole.prepare(j.team); err != nil {
		return err
	}
	return j.splitByTerms(whole)
}

// unknownConditions returns predicates of which one holds if the mark's test is NULL. Where
// that takes a NULL on one side or the other, each side gets its own, which few rows pass.
func (j *hashJoin) unknownConditions() []algebra.Conjuncts {
	unknown := algebra.IsNull(algebra.And(j.Test...))
	var left, right []algebra.Expr
	for _, conjunct := range j.Test {
		_, a, b := algebra.AsComparison(conjunct, j.Left.Props().Cols, j.Right.Props().Cols)
		if a == nil {
			return []algebra.Conjuncts{{unknown}}
		}
		left, right = append(left, algebra.IsNull(algebra.Try(a))), append(right, algebra.IsNull(algebra.Try(b)))
	}
	return []algebra.Conjuncts{{algebra.Or(right...), unknown}, {algebra.Or(left...), unknown}}
}

// tracksBuildRows reports whether the result depends on which build rows found a match.
func (j *hashJoin) tracksBuildRows() bool {
	return j.Kind.Preserves(j.build) || j.Kind == algebra.SemiJoin && j.build == algebra.Left
}
