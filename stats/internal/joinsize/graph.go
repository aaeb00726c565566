package joinsize

import (
	"math"

	"github.com/rellab-db/rellab/stats/internal/estimate"
	"github.com/rellab-db/rellab/stats/internal/profile"
)

// Graph has the factors of the cardinality of an inner join. All are natural logarithms, so that no product overflows.
type Graph struct {
	// Rows has the cardinality of each input.
	Rows []float64
	// Classes has the equivalence classes of the columns that equalities join.
	Classes []Class
	// Predicates has the selectivities of the other predicates.
	Predicates []Factor
	// Corrections make up for data that is not uniform and independent.
	Corrections []Correction
}

// Class is the columns that equalities make equal, in rising order of their domains.
type Class []Member

// Member is one column of a class.
type Member struct {
	profile.Column
	// Input is the position of the input that has the column.
	Input int
	// Selectivities[i] is the selectivity of an equality with member i of the class, for each earlier member.
	Selectivities []float64
	// NotNull is the fraction of the rows in which the column is not NULL.
	NotNull float64
}

// Correction adjusts the estimate for the join of some inputs.
type Correction interface {
	// LogFactor returns the logarithm of the number by which to multiply the estimate.
	LogFactor(set estimate.InputSet) float64
}

// Factor applies to every join that has all of some inputs.
type Factor struct {
	Inputs estimate.InputSet
	Value  float64
}

// LogFactor implements [Correction].
func (f *Factor) LogFactor(set estimate.InputSet) float64 {
	if f.Inputs.SubsetOf(&set) {
		return f.Value
	}
	return 0
}

// Log returns the natural logarithm, or a very low finite number for 0.
func Log(x float64) float64 { return math.Log(max(x, 1e-12)) }

// Cardinality estimates the join of some inputs. It counts each class once, however many equalities were written for it.
func (g *Graph) Cardinality(set estimate.InputSet) float64 {
	sum := 0.0
	for input := range set.All() {
		sum += g.Rows[input]
	}
	for _, class := range g.Classes {
		sum += class.LogSelectivity(&set)
	}
	for i := range g.Predicates {
		if g.Predicates[i].Inputs.SubsetOf(&set) {
			sum += g.Predicates[i].Value
		}
	}
	for _, c := range g.Corrections {
		sum += c.LogFactor(set)
	}
	return min(max(1, math.Exp(sum)), estimate.MaxRows)
}

// LogSelectivity returns the logarithm of the selectivity of equating the members whose inputs are in a set.
func (c Class) LogSelectivity(set *estimate.InputSet) float64 {
	sum, first, joined := 0.0, -1, false
	for i := range c {
		switch {
		case !set.Has(c[i].Input):
		case first < 0:
			first = i
		default:
			sum += c[i].Selectivities[first]
			joined = true
		}
	}
	if joined {
		sum += c[first].NotNull
	}
	return sum
}
