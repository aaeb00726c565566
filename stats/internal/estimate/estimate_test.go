package estimate_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/function"
	"github.com/rellab-db/rellab/internal/testing/inttable"
	"github.com/rellab-db/rellab/stats/internal/estimate"
)

func TestInputSetsSpanAllTheirWords(t *testing.T) {
	a, b := estimate.SetOfInputs(0, 64, 255), estimate.SetOfInputs(64, 130)
	for want, set := range map[string]estimate.InputSet{"[0 64 130 255]": a.Union(b), "[64]": a.Intersect(b), "[0 255]": a.Minus(b)} {
		if got := fmt.Sprint(slices.Collect(set.All())); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
	if a.Len() != 3 || b.First() != 64 || !a.Intersects(&b) || b.SubsetOf(&a) || a.Has(128) {
		t.Errorf("the sets %v and %v are misread", a, b)
	}
}

func TestFlattenStopsAtAnOuterJoin(t *testing.T) {
	table, ids := inttable.New(t, 0, inttable.Serial), new(algebra.IDs)
	join := func(kind algebra.JoinKind, left algebra.Rel) algebra.Rel {
		right := algebra.NewScan(table, "t", ids)
		on := algebra.Compare(function.OpEq, left.Props().Output[0], right.Columns[0])
		return algebra.NewJoin(algebra.JoinSpec{Kind: kind, On: algebra.Conjuncts{on}}, left, right)
	}
	outer := join(algebra.LeftJoin, algebra.NewScan(table, "t", ids))
	tree := join(algebra.InnerJoin, join(algebra.InnerJoin, outer))
	if j := estimate.Flatten(tree); len(j.Inputs) != 3 || j.Inputs[0] != outer || len(j.Where) != 2 {
		t.Errorf("got %d inputs and the predicates %v", len(j.Inputs), j.Where)
	}
	if _, ok := estimate.FlattenUpTo(tree, 2); ok {
		t.Error("three inputs fit in a limit of two")
	}
}
