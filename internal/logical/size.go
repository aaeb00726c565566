package logical

import "github.com/rellab-db/rellab/algebra"

// Size returns the number of operators in r, outside shared plans.
func Size(r algebra.Rel) int {
	size := 0
	algebra.Walk(r, func(algebra.Rel) { size++ })
	return size
}
