package estimate

import (
	"github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/vector"
)

// Estimator has the method of stats.Estimator.
type Estimator interface {
	Rows(r algebra.Rel) float64
}

// joinEstimator has the further method of stats.JoinEstimator.
type joinEstimator interface {
	Joins(inputs []algebra.Rel, where algebra.Conjuncts) func(InputSet) float64
}

// Joins returns the function that estimates the inner join of any subset of the inputs. If e has no method for
// that, the function builds each join and asks e about it.
func Joins(e Estimator, inputs []algebra.Rel, where algebra.Conjuncts) func(InputSet) float64 {
	if e, ok := e.(joinEstimator); ok {
		return e.Joins(inputs, where)
	}
	join := InnerJoin{inputs, where}.Parts()
	return func(set InputSet) float64 { return e.Rows(join(set)) }
}

// MaxRows caps every estimate, which keeps products of estimates finite.
const MaxRows = 1e100

// The guesses for what no statistic covers.
const (
	// InequalitySelectivity is System R's guess for a predicate such as a < b.
	InequalitySelectivity = 1.0 / 3
	// DefaultSelectivity is for any other predicate.
	DefaultSelectivity = 0.25
	// MinUnmatched is the lowest fraction of rows that are assumed to have no match in an outer join or an anti join.
	// A query would not use such a join unless some rows had none.
	MinUnmatched = 0.1
)

// DistinctValues returns how many different values of an IN list can match a row.
func DistinctValues(list []vector.Value) float64 {
	hashes := make(map[uint64]bool, len(list))
	for _, value := range list {
		if !value.IsNull() {
			hashes[value.Hash()] = true
		}
	}
	return float64(len(hashes))
}

// SideOf returns the input of a join that has a column.
func SideOf(j *algebra.Join, c *algebra.Column) algebra.Side {
	if j.Left.Props().Cols.Has(c.ID) {
		return algebra.Left
	}
	return algebra.Right
}
