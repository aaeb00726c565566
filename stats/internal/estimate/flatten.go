package estimate

import (
	"math"
	"slices"

	"github.com/rellab-db/rellab/algebra"
)

// InnerJoin is a tree of inner joins and filters as one n-ary join: its inputs and all its predicates.
type InnerJoin struct {
	Inputs []algebra.Rel
	Where  algebra.Conjuncts
}

// Flatten takes apart the inner joins at the root of r. If there are none, r is the one input.
func Flatten(r algebra.Rel) (j InnerJoin) {
	j.add(r, math.MaxInt)
	return j
}

// FlattenUpTo is like [Flatten], but gives up and reports false if there are more than maxInputs inputs.
func FlattenUpTo(r algebra.Rel, maxInputs int) (j InnerJoin, ok bool) {
	ok = j.add(r, maxInputs)
	return j, ok
}

// IsJoinTree reports whether r is an inner join, possibly under filters and under projections that compute nothing.
func IsJoinTree(r algebra.Rel) bool {
	switch r := r.(type) {
	case *algebra.Join:
		return r.Kind == algebra.InnerJoin && !r.IsDependent()
	case *algebra.Filter:
		return IsJoinTree(r.Input)
	case *algebra.Project:
		return OnlyPasses(r) && IsJoinTree(r.Input)
	}
	return false
}

// Cols returns the columns of all the inputs.
func (j InnerJoin) Cols() (cols algebra.ColSet) {
	for _, input := range j.Inputs {
		cols = cols.Union(input.Props().Cols)
	}
	return cols
}

// All returns the set of all the inputs, of which there are at most [MaxInputs].
func (j InnerJoin) All() (all InputSet) {
	for i := range j.Inputs {
		all = all.With(i)
	}
	return all
}

// add appends the inputs and predicates of r. It reports false once there are more than room inputs.
func (j *InnerJoin) add(r algebra.Rel, room int) bool {
	if !IsJoinTree(r) {
		j.Inputs = append(j.Inputs, r)
		return len(j.Inputs) <= room
	}
	switch r := r.(type) {
	case *algebra.Join:
		j.Where = append(j.Where, r.On...)
		return j.add(r.Left, room) && j.add(r.Right, room)
	case *algebra.Filter:
		j.Where = append(j.Where, r.Where...)
	}
	return j.add(r.Inputs()[0], room)
}

// OnlyPasses reports whether a projection only passes columns on, and computes none.
func OnlyPasses(p *algebra.Project) bool {
	return !slices.ContainsFunc(p.Items, func(item algebra.Item) bool { return !item.Passes() })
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
