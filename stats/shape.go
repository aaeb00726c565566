package stats

import (
	"cmp"
	"slices"

	"github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/function"
	"github.com/rellab-db/rellab/internal/eval"
	"github.com/rellab-db/rellab/vector"
)

// grouper is an estimator that can count the distinct rows that a relation has in some columns.
type grouper interface {
	Estimator
	groups(r algebra.Rel, keys []*algebra.Column) float64
}

// rowsByShape returns the rows of an operator that is no scan, filter or join. They follow
// from the rows and groups of its inputs, in the same way for every estimator.
func rowsByShape(e grouper, r algebra.Rel) float64 {
	// Guesses, for the rows of a recursion for each of its seed's, and of one round.
	const rounds, workRows = 10, 100
	switch r := r.(type) {
	case *algebra.Values:
		return float64(len(r.Rows))
	case *algebra.SharedScan:
		return e.Rows(r.Shared.Plan)
	case *algebra.WorkScan:
		return workRows
	case *algebra.Aggregate:
		return aggregateRows(e, r)
	case *algebra.Sort:
		// The input may well have more rows than its estimate, so an offset leaves at least one.
		rows := max(min(1, e.Rows(r.Input)), e.Rows(r.Input)-float64(r.Offset))
		if r.Limit != algebra.NoLimit {
			return min(rows, float64(r.Limit))
		}
		return rows
	case *algebra.SetOp:
		return setRows(e, r)
	case *algebra.Timed:
		return e.Rows(r.Op)
	case *algebra.TimeWindow:
		return e.Rows(r.Input) * float64(r.MostPerRow())
	case *algebra.Sample:
		return e.Rows(r.Input) * r.Share
	case *algebra.Expand:
		return e.Rows(r.Input) * expansionOf(r)
	case *algebra.Recursive:
		return e.Rows(r.Seed.Input) * rounds
	}
	return e.Rows(r.Inputs()[0])
}

// expansionOf returns the rows that one call of a table function yields. It is a guess, but for a series or a list that is constant.
func expansionOf(x *algebra.Expand) float64 {
	const guess = 10
	var args []vector.Value
	for _, arg := range x.Args {
		if !arg.Cols().IsEmpty() || algebra.IsVolatile(arg) {
			return guess
		}
		value, err := eval.Constant(arg)
		if err != nil || value.IsNull() {
			return guess
		}
		args = append(args, value)
	}
	switch isSeries := x.Fn.Name == "generate_series" || x.Fn.Name == "range"; {
	case !x.Fn.Traits.Has(function.Standard) || !isSeries && x.Fn.Name != "unnest":
		return guess
	case !isSeries:
		return float64(len(args[0].Items()))
	case len(args) == 1:
		return max(1, pointAt(args[0]).low)
	}
	step := 1.0
	if len(args) == 3 {
		step = stepOf(args[2])
	}
	return max(1, (pointAt(args[1]).low-pointAt(args[0]).low)/cmp.Or(step, 1)+1)
}

func aggregateRows(e grouper, a *algebra.Aggregate) float64 {
	if a.Sets == nil {
		return e.groups(a.Input, a.Keys)
	}
	rows := 0.0
	for _, set := range a.Sets {
		rows += e.groups(a.Input, set.Pick(a.Keys))
	}
	return rows
}

func setRows(e grouper, s *algebra.SetOp) float64 {
	branches := make([]float64, len(s.Branches))
	total := 0.0
	for i, branch := range s.Branches {
		if branches[i] = e.Rows(branch.Input); !s.All {
			branches[i] = e.groups(branch.Input, branch.Columns)
		}
		total += branches[i]
	}
	switch s.Kind {
	case algebra.Intersect:
		return slices.Min(branches) / 2
	case algebra.Except:
		return branches[0] - slices.Min(branches)/2
	}
	return total
}
