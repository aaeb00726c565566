package cost

import (
	"math"

	"github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/internal/joinmethod"
)

// Join is what the cost of a join depends on. Join ordering fills one in without building a plan.
type Join struct {
	Build, Probe Cost
	// BuildWidth is the number of columns of the build side.
	BuildWidth float64
	// Pairs is the number of matches, and Rows is the cardinality of the result.
	Pairs, Rows float64
	// Hashed is set if the predicate has an equality between the sides. Merged is set too for a merge join on it.
	Hashed, Merged bool
	// Ranged is set if the predicate has an inequality to search by, or an OR of equalities. A join that is neither Hashed
	// nor Ranged is a nested loop.
	Ranged bool
	// Filtered is set if a runtime filter drops the probe rows without a match at the scans.
	Filtered bool
	// passing, if it is more than Pairs, is the number of probe rows that the runtime filters leave.
	passing float64
	// MarksBuild is set for a semi, anti or mark join that builds on its left. It
	// must visit every match, where one that builds on its right stops at the first.
	MarksBuild bool
	// Operands is for the model that counts pages. Without it, that model assumes a nested loop.
	Operands *Operands
}

// Join returns the cost of a join.
func (m *Model) Join(j *Join) Cost {
	if m.PageIO != nil {
		return m.joinInPages(j)
	}
	j.Filtered = j.Filtered && !m.WithoutRuntimeFilters
	c := m.Weights.join(j)
	if m.Own == nil {
		return c
	}
	copied := *j // so that j can stay on the stack
	return m.overridden(Operator{Join: &copied}, c, j.Build.Total()+j.Probe.Total())
}

// join returns the cost of a join by the weights.
func (w *Weights) join(j *Join) Cost {
	probed, selectivity := j.Probe.Rows, 1.0
	fixed := w.Start + j.Build.CPU + j.Probe.CPU - j.Probe.Avoidable + j.Build.Rows*w.Cell*j.BuildWidth
	if j.Hashed && j.Filtered && !j.Merged {
		fixed += (probed + j.Probe.merged) * w.RuntimeFilter
		if passing := max(j.Pairs, j.passing); passing < probed {
			probed, selectivity = passing, passing/probed
		}
	}
	perBuildRow, perProbeRow := w.Build, max(1, j.Build.Rows)*w.Pair
	switch {
	case j.Merged:
		perBuildRow, perProbeRow = w.Merge, w.Merge
	case j.Hashed:
		perProbeRow = bySize(j.Build.Rows, w.Probe, w.ProbeLarge)
	case j.Ranged:
		// Each row that the search leaves is still compared.
		perBuildRow = w.Sort
		perProbeRow = w.Search*math.Log2(2+j.Build.Rows) + w.Pair*j.Pairs/max(1, probed)
	}
	fixed += j.Build.Rows * perBuildRow
	avoidable := j.Probe.Avoidable*selectivity + probed*perProbeRow + j.Rows*w.Pair + w.premiumOfJoin(j)
	if j.MarksBuild {
		avoidable += j.Pairs * w.Pair
	}
	return Cost{Rows: j.Rows, CPU: fixed + avoidable, IO: j.Build.IO + j.Probe.IO, Avoidable: avoidable, merged: j.Probe.merged * selectivity}
}

// OfJoin returns the cost of a join with a given build side.
func (m *Model) OfJoin(j *algebra.Join, build algebra.Side) Cost {
	if m.PageIO != nil {
		return costOfPages(m.Rows(j), cheapest(m.waysOfJoin(j, build)).pages.value)
	}
	if j.IsDependent() {
		return m.ofDependentJoin(j)
	}
	if multiway := joinmethod.MultiwayOf(j); multiway != nil && m.Own == nil {
		return m.ofMultiway(j, multiway)
	} else if j.Method == algebra.WithinMultiway && m.Own == nil {
		return m.ofInputs(j)
	}
	if j.Method == algebra.MergeJoin {
		build = algebra.Right
	}
	buildSide, probe := j.Input(build), j.Input(build.Other())
	join := Join{Build: m.Of(buildSide), Probe: m.Of(probe), BuildWidth: width(buildSide), Rows: m.Rows(j)}
	join.Pairs = m.Pairs(j)
	for _, conjunct := range j.On.And(j.Test...) {
		if equality, ok := algebra.AsEquality(conjunct, probe.Props().Cols, buildSide.Props().Cols); ok && j.Method != algebra.NestedLoop {
			key, isColumn := equality.Left.(*algebra.Column)
			join.Hashed = true
			join.Filtered = join.Filtered || isColumn && !j.Kind.Preserves(build.Other()) && joinmethod.ReachesScan(probe, key)
		}
	}
	if below, ok := probe.(*algebra.Join); ok && len(j.On) > 1 && join.Filtered && m.Rows(below) > m.Rows(below.Left)+m.Rows(below.Right) {
		join.passing = m.passingEachKey(j, probe)
	}
	join.Merged, join.Ranged = j.Method == algebra.MergeJoin, joinmethod.IsRanged(j)
	join.MarksBuild = !j.Kind.OutputsRight() && build == algebra.Left
	return m.Join(&join)
}

// passingEachKey returns the number of probe rows that pass a runtime filter on each of a join's keys alone. Where the join
// closes a cycle, those are far more than match on all keys together.
func (m *Model) passingEachKey(j *algebra.Join, probe algebra.Rel) float64 {
	passing := m.Rows(probe)
	for _, conjunct := range j.On {
		passing *= min(1, m.Estimator.Rows(algebra.NewJoin(algebra.JoinSpec{On: algebra.Conjuncts{conjunct}}, m.standIn(j.Left), m.standIn(j.Right)))/m.Rows(probe))
	}
	return passing
}

// ofDependentJoin returns the cost of a join that starts and runs its right input anew for each left row.
func (m *Model) ofDependentJoin(j *algebra.Join) Cost {
	left, right := m.Of(j.Left), m.Of(j.Right)
	start, runs := 0.0, left.Rows
	if m.Own == nil {
		start, runs = m.Weights.Start, m.runs(j.Left)
	}
	return Cost{Rows: m.Rows(j), CPU: start + left.CPU + runs*right.CPU, IO: left.IO + runs*right.IO}
}

// Pairs returns the number of matches in a join of any kind.
func (m *Model) Pairs(j *algebra.Join) float64 {
	if j.Kind == algebra.InnerJoin {
		return m.Rows(j)
	}
	// The ways to run one join all have the same matches.
	key := [...]algebra.Rel{m.standIn(j), m.standIn(j.Left), m.standIn(j.Right)}
	pairs, known := m.pairs[key]
	if !known {
		pairs = m.Estimator.Rows(algebra.NewJoin(algebra.JoinSpec{On: j.On.And(j.Test...)}, key[1], key[2]))
		put(&m.pairs, key, pairs)
	}
	return pairs
}
