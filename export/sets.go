package export

import (
	"slices"
	"strings"

	"github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/rafront"
)

// writeOnSetsIfSame writes a plan for sets, as a course does, if it then has the same rows, and otherwise for bags.
//
// A text on sets drops duplicates from its result, and from the input of γ and τ. So it means the same as the
// plan if there are none in those places, and it needs no δ there.
func writeOnSetsIfSame(n notation, plan algebra.Rel, view View) (*walker, string) {
	if isSameOnSets(plan) {
		w := newWalker(n, plan, view)
		w.onSets = true
		// Duplicates would be dropped after a projection of sorted rows, and the order would be lost.
		if query := w.query(plan); !w.projectsResult || !isSorted(plan) {
			return w, query
		}
	}
	w := newWalker(n, plan, view)
	return w, w.query(plan)
}

func isSameOnSets(plan algebra.Rel) bool {
	isSame := isSet(plan)
	algebra.WalkAll(plan, func(r algebra.Rel) {
		isSame = isSame && len(r.Props().Output) > 0 && operatesOnSets(r)
		algebra.VisitExprs(r, func(e algebra.Expr) { isSame = isSame && hasSameValue(e) })
	})
	return isSame
}

func isSet(r algebra.Rel) bool { return r.Props().HasKey(r.Props().Cols) }

func operatesOnSets(r algebra.Rel) bool {
	switch r := r.(type) {
	case *algebra.Scan, *algebra.Filter, *algebra.Project, *algebra.Join:
		return true
	case *algebra.SharedScan:
		return !r.Shared.Plan.Props().Streams
	case *algebra.Aggregate:
		return r.IsDistinct() || isSet(r.Input)
	case *algebra.Sort:
		return isSet(r.Input)
	case *algebra.SetOp:
		return !r.All
	}
	return false
}

// hasSameValue reports whether an expression means in RelaX's notation what it does in SQL.
func hasSameValue(e algebra.Expr) bool {
	switch e := e.(type) {
	case *algebra.Literal:
		return !strings.Contains(e.Value.String(), `\`) // It could be a pattern.
	case *algebra.Call:
		return !rafront.DiffersFromSQL(e.Fn.Name) && !slices.ContainsFunc(e.Args, func(arg algebra.Expr) bool { return !hasSameValue(arg) })
	}
	return true
}

// isSorted reports whether the order of a plan's rows comes from a sort.
func isSorted(r algebra.Rel) bool {
	for algebra.Is[*algebra.Project](r) || algebra.Is[*algebra.Filter](r) {
		r = r.Inputs()[0]
	}
	return algebra.Is[*algebra.Sort](r)
}

// withoutImpliedDistinct is for an operator in a place where a text on sets drops duplicates. It passes over a δ there.
func (w *walker) withoutImpliedDistinct(r algebra.Rel) algebra.Rel {
	if a, ok := r.(*algebra.Aggregate); ok && w.onSets && a.IsDistinct() && !w.view.Marked[r] && slices.Equal(a.Keys, a.Input.Props().Output) {
		return a.Input
	}
	return r
}
