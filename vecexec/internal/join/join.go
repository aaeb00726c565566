package join

import (
	"slices"

	"github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/internal/joinmethod"
	"github.com/rellab-db/rellab/vecexec/internal/pipeline"
	"github.com/rellab-db/rellab/vecexec/internal/spill"
)

// Executor runs the joins of one query.
type Executor struct {
	Runtime *pipeline.Runtime
	Spills  *spill.Manager
	Inputs  pipeline.Runner
	// LargestTable is the number of rows of the query's largest table. It bounds the size of dense indexes and runtime filters.
	LargestTable int
	// Profiled turns runtime filters off, so that each operator yields its true cardinality.
	Profiled bool

	// builds caches the build sides that stay the same while a plan is repeated. It is nil while none is.
	builds map[*algebra.Join]*buildSide
}

// hashJoin is a join as it runs. The build side is held in memory, and the probe side is pushed through it. A join
// with no equalities is the case in which all rows have the same key.
type hashJoin struct {
	runtime      *pipeline.Runtime
	largestTable int
	profiled     bool
	*algebra.Join
	*buildSide
	build, probe algebra.Side
	// matches has, for each worker, the build rows that it has found a match for.
	matches []*buildMatches
}

// buildSide is the rows in memory, with the indexes that find the matches of a probe row among them.
type buildSide struct {
	rows *pipeline.Relation
	// matchers has one matcher for the whole condition, or one for each term of an OR.
	matchers []*Matcher
	// unknown finds the pairs for which the test of a mark join is NULL.
	unknown []*Matcher
}

// Run pushes the rows of a join that is not dependent. d must have no predicate, and only runtime filters that may go below the join.
func (e *Executor) Run(r *algebra.Join, d pipeline.Demand, out pipeline.Output) error {
	j := e.newHashJoin(r, e.buildSideOf(r))
	input, cols := r.Input(j.build), d.Cols.Union(r.Props().Uses)
	below := pipeline.Demand{Cols: cols, Filters: j.filtersFor(j.probe, d.Filters)}
	j.buildSide = e.builds[r]
	if j.buildSide == nil {
		filters := j.filtersFor(j.build, d.Filters)
		buffer := e.Spills.NewBuffer("a join", cols.Pick(input.Props().Output), IndexBytesPerRow*max(1, len(alternativesOf(r))))
		defer buffer.Close()
		if r.Method == algebra.MergeJoin {
			buffer.ForbidSpilling() // Partitions would lose the order.
		}
		kept := e.builds != nil && isLoopInvariant(input)
		if kept {
			filters = nil
		}
		if err := buffer.Fill(e.Inputs, input, filters); err != nil {
			return e.buildError(r, j.build, err)
		}
		if buffer.Rows() == nil {
			return e.graceJoin(r, j.build, buffer, below, out)
		}
		if err := j.index(buffer.Rows()); err != nil {
			return err
		}
		if kept {
			e.builds[r] = j.buildSide
		}
	}
	return j.probeWith(cols, out, func(filters []pipeline.RuntimeFilter, out pipeline.Output) error {
		below.Filters = append(below.Filters, filters...)
		return e.Inputs.Run(r.Input(j.probe), below, out)
	})
}

// IndexBytesPerRow is about the most that a hash table takes.
const IndexBytesPerRow = 40

func (e *Executor) newHashJoin(r *algebra.Join, build algebra.Side) *hashJoin {
	return &hashJoin{runtime: e.Runtime, largestTable: e.LargestTable, profiled: e.Profiled,
		Join: r, build: build, probe: build.Other(), matches: make([]*buildMatches, e.Runtime.Team().Threads)}
}

// probeWith pushes the join's rows. produce must push the probe side to the output that it is given, and may apply the
// runtime filters.
func (j *hashJoin) probeWith(
	cols algebra.ColSet, out pipeline.Output, produce func([]pipeline.RuntimeFilter, pipeline.Output) error,
) error {
	var filters []pipeline.RuntimeFilter
	if !j.Kind.Preserves(j.probe) && !j.profiled {
		if j.rows.Len == 0 {
			return nil
		}
		if len(j.matchers) == 1 && j.runtime.Uses(pipeline.RuntimeFilters) {
			filters = j.matchers[0].runtimeFilters()
		}
	}
	if err := produce(filters, out.After(j.probeStage)); err != nil || !j.tracksBuildRows() {
		return err
	}
	return j.pushBuildRows(cols, out)
}

// buildSideOf returns the build side that the plan chose, with two exceptions. A merge join and a mark that may be
// NULL build on the right, and a repeated plan builds on the side that it can cache.
func (e *Executor) buildSideOf(j *algebra.Join) algebra.Side {
	switch {
	case joinmethod.MarkMayBeNull(j) || j.Method == algebra.MergeJoin:
		return algebra.Right
	case e.builds != nil && j.Kind == algebra.InnerJoin && !isLoopInvariant(j.Input(j.Build)) && isLoopInvariant(j.Input(j.Build.Other())):
		return j.Build.Other()
	}
	return j.Build
}

// filtersFor returns the runtime filters from above that hold for one side: those on its columns, and those on columns
// that the join makes equal to one of them.
func (j *hashJoin) filtersFor(side algebra.Side, filters []pipeline.RuntimeFilter) []pipeline.RuntimeFilter {
	own, other := j.Input(side).Props().Cols, j.Input(side.Other()).Props().Cols
	on, rest := pipeline.SplitFilters(filters, own)
	if j.Kind != algebra.InnerJoin && j.Kind != algebra.SemiJoin || len(rest) == 0 {
		return on
	}
	for _, conjunct := range j.On {
		if equality, ok := algebra.AsEquality(conjunct, own, other); ok {
			on = append(on, pipeline.MoveFilters(rest, func(c *algebra.Column) *algebra.Column {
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
func (j *hashJoin) index(rows *pipeline.Relation) error {
	j.buildSide = &buildSide{rows: rows}
	probeCols := j.Input(j.probe).Props().Cols
	whole := NewMatcher(j.runtime, j.largestTable, j.rows, probeCols, slices.Concat(j.On, j.Test))
	if j.Method == algebra.NestedLoop {
		whole = whole.withoutKeys()
	}
	j.matchers, whole.isMergeJoin = []*Matcher{whole}, j.Method == algebra.MergeJoin
	if joinmethod.MarkMayBeNull(j.Join) {
		for _, condition := range j.unknownConditions() {
			j.unknown = append(j.unknown, NewMatcher(j.runtime, j.largestTable, j.rows, probeCols, slices.Concat(j.On, condition)))
		}
	}
	if err := whole.prepare(j.runtime.Team()); err != nil {
		return err
	}
	return j.splitByTerms(whole)
}

// unknownConditions returns predicates of which at least one holds if the mark's test is NULL. A test that compares
// the two sides is NULL only if one of them is, so each side gets a predicate of its own, which few rows pass.
func (j *hashJoin) unknownConditions() []algebra.Conjuncts {
	unknown := algebra.IsNull(algebra.And(j.Test...))
	var left, right []algebra.Expr
	for _, conjunct := range j.Test {
		_, a, b := algebra.AsComparison(conjunct, j.Left.Props().Cols, j.Right.Props().Cols)
		if a == nil {
			return []algebra.Conjuncts{{unknown}}
		}
		left = append(left, algebra.IsNull(algebra.Try(a)))
		right = append(right, algebra.IsNull(algebra.Try(b)))
	}
	return []algebra.Conjuncts{{algebra.Or(right...), unknown}, {algebra.Or(left...), unknown}}
}

// tracksBuildRows reports whether the result depends on which build rows found a match.
func (j *hashJoin) tracksBuildRows() bool {
	return j.Kind.Preserves(j.build) || j.Kind == algebra.SemiJoin && j.build == algebra.Left
}
