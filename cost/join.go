package cost

import (
	"cmp"
	"math"
	"slices"

	"github.com/rellab-db/rellab/algebra"
)

// Join is what the cost of a join depends on. Join ordering fills one in without building a plan.
type Join struct {
	Build, Probe Cost
	// BuildWidth is the number of columns of the build side.
	BuildWidth float64
	// Pairs is the number of matches, and Rows that of the result.
	Pairs, Rows float64
	// Hashed is set if the condition has an equality. Merged is set too if the inputs are merged in its order.
	Hashed, Merged bool
	// Ranged is set if it has an inequality to search by, or an OR of equalities. With neither, every pair is compared.
	Ranged bool
	// Filtered is set if the probe rows without a match are dropped at the scans.
	Filtered bool
	// MarksBuild is set for a semi, anti or mark join that builds on its left. It
	// must visit every match, where one that builds on its right stops at the first.
	MarksBuild bool
}

// Join returns the cost of a join.
func (m *Model) Join(j *Join) Cost {
	c := m.Weights.Join(j)
	if m.Own == nil {
		return c
	}
	copied := *j // so that j can stay on the stack
	return m.overridden(Operator{Join: &copied}, c, j.Build.Total()+j.Probe.Total())
}

// Join returns the cost of a join by the weights.
func (w *Weights) Join(j *Join) Cost {
	probed, passing := j.Probe.Rows, 1.0
	fixed := j.Build.CPU + j.Probe.CPU - j.Probe.Avoidable + j.Build.Rows*w.Cell*j.BuildWidth
	if j.Hashed && j.Filtered && !j.Merged {
		fixed += probed * w.RuntimeFilter
		if j.Pairs < probed {
			probed, passing = j.Pairs, j.Pairs/probed
		}
	}
	perHeld, perRow := w.Build, j.Build.Rows*w.Pair
	switch {
	case j.Merged:
		perHeld, perRow = w.Merge, w.Merge
	case j.Hashed:
		perRow = bySize(j.Build.Rows, w.Probe, w.ProbeLarge)
	case j.Ranged:
		// Each row that the search leaves is still compared.
		perHeld, perRow = w.Sort, w.Search*math.Log2(2+j.Build.Rows)+w.Pair*j.Pairs/max(1, probed)
	}
	fixed += j.Build.Rows * perHeld
	avoidable := j.Probe.Avoidable*passing + probed*perRow + j.Rows*w.Pair
	if j.MarksBuild {
		avoidable += j.Pairs * w.Pair
	}
	return Cost{Rows: j.Rows, CPU: fixed + avoidable, IO: j.Build.IO + j.Probe.IO, Avoidable: avoidable}
}

// OfJoin returns the cost that a join has if it builds on a side.
func (m *Model) OfJoin(j *algebra.Join, build algebra.Side) Cost {
	if j.Method == algebra.MergeJoin {
		build = algebra.Right
	}
	held, probe := j.Input(build), j.Input(build.Other())
	join := Join{Build: m.Of(held), Probe: m.Of(probe), BuildWidth: width(held), Rows: m.Rows(j)}
	if j.IsDependent() {
		left, right := m.Of(j.Left), m.Of(j.Right)
		return Cost{Rows: join.Rows, CPU: left.CPU + left.Rows*right.CPU, IO: left.IO + left.Rows*right.IO}
	}
	join.Pairs = m.Pairs(j)
	for _, conjunct := range j.On.And(j.Test...) {
		if equality, ok := algebra.AsEquality(conjunct, probe.Props().Cols, held.Props().Cols); ok && j.Method != algebra.NestedLoop {
			key, isColumn := equality.Left.(*algebra.Column)
			join.Hashed = true
			join.Filtered = join.Filtered || isColumn && !j.Kind.Preserves(build.Other()) && ReachesScan(probe, key)
		}
	}
	join.Merged, join.Ranged = j.Method == algebra.MergeJoin, IsRanged(j)
	join.MarksBuild = !j.Kind.OutputsRight() && build == algebra.Left
	return m.Join(&join)
}

// IsRanged reports whether a join's condition has an inequality between its sides, or an OR of equalities, that the executor can search by.
func IsRanged(j *algebra.Join) bool {
	left, right := j.Left.Props().Cols, j.Right.Props().Cols
	return slices.ContainsFunc(j.On, func(conjunct algebra.Expr) bool {
		if _, ok := algebra.AsAlternatives(conjunct, left, right); ok {
			return true
		}
		a, b, ok := Inequality(conjunct)
		return ok && (a.SubsetOf(left) && b.SubsetOf(right) || a.SubsetOf(right) && b.SubsetOf(left))
	})
}

// Inequality returns the columns on each side of a conjunct, if it orders two numbers, times or texts that depend on columns.
func Inequality(conjunct algebra.Expr) (a, b algebra.ColSet, ok bool) {
	call, isCall := cmp.Or(algebra.Screened(conjunct), conjunct).(*algebra.Call)
	if !isCall || !call.Fn.Op.IsInequality() {
		return a, b, false
	}
	t := call.Args[0].Type()
	a, b = call.Args[0].Cols(), call.Args[1].Cols()
	return a, b, algebra.IsRangeSearchable(t) && !a.IsEmpty() && !b.IsEmpty()
}

// CanBuildLeft reports whether the executor can hold a join's left input. It finds a
// mark that may be NULL only by probing, and runs a dependent join row by row.
func CanBuildLeft(j *algebra.Join) bool {
	return !j.IsDependent() && (j.Mark == nil || j.Props().NotNull.Has(j.Mark.ID))
}

// Pairs returns the number of matches in a join of any kind.
func (m *Model) Pairs(j *algebra.Join) float64 {
	if j.Kind == algebra.InnerJoin {
		return m.Rows(j)
	}
	return m.Rows(algebra.NewJoin(algebra.JoinSpec{On: j.On.And(j.Test...)}, j.Left, j.Right))
}

// ReachesScan reports whether a runtime filter on a column of r can pass down to a scan.
func ReachesScan(r algebra.Rel, c *algebra.Column) bool {
	switch r := r.(type) {
	case *algebra.Scan, *algebra.SharedScan:
		return true
	case *algebra.Project:
		source, ok := c, true
		if i := slices.IndexFunc(r.Items, func(item algebra.Item) bool { return item.Col.ID == c.ID }); i >= 0 {
			source, ok = r.Items[i].Expr.(*algebra.Column)
		}
		return ok && r.Input.Props().Cols.Has(source.ID) && ReachesScan(r.Input, source)
	case *algebra.SetOp:
		i := slices.Index(r.Columns, c)
		return slices.ContainsFunc(r.Branches, func(b algebra.Branch) bool { return ReachesScan(b.Input, b.Columns[i]) })
	case *algebra.Window:
		return slices.Contains(r.Partition, c) && ReachesScan(r.Input, c)
	case *algebra.Filter, *algebra.Join, *algebra.Aggregate:
		return slices.ContainsFunc(r.Inputs(), func(input algebra.Rel) bool {
			return input.Props().Cols.Has(c.ID) && ReachesScan(input, c)
		})
	}
	return false
}
