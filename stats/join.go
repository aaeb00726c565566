package stats

import (
	"github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/stats/internal/estimate"
)

// JoinEstimator is an estimator with a fast path for join ordering, which asks about many subsets of the same inputs.
// An estimator need not implement it.
type JoinEstimator interface {
	Estimator
	// Joins returns the function that estimates the inner join of a subset of the inputs, under the predicates that where
	// states or implies for that subset. The answer does not depend on the order of the joins.
	Joins(inputs []algebra.Rel, where algebra.Conjuncts) func(InputSet) float64
}

// Joins is the method of [JoinEstimator] for any estimator. If e lacks it, each join is built and passed to e.Rows.
func Joins(e Estimator, inputs []algebra.Rel, where algebra.Conjuncts) func(InputSet) float64 {
	return estimate.Joins(e, inputs, where)
}

// InputSet is a set of the inputs of a join, by their positions. It is a comparable value, and the zero value is empty.
// Has, Len, First and All read a set. With, Union, Intersect and Minus return a new one. Intersects and SubsetOf compare two.
type InputSet = estimate.InputSet

// MaxInputs is the number of inputs that an [InputSet] can hold.
const MaxInputs = estimate.MaxInputs

// SetOfInputs returns the set of the inputs at some positions.
func SetOfInputs(positions ...int) InputSet { return estimate.SetOfInputs(positions...) }

// InnerJoin is a tree of inner joins and filters as one n-ary join. Its field Inputs has the relations that are joined,
// and Where has all the predicates.
type InnerJoin = estimate.InnerJoin

// Flatten takes apart the inner joins at the root of r. If there are none, r is the one input.
func Flatten(r algebra.Rel) InnerJoin { return estimate.Flatten(r) }
