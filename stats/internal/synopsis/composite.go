package synopsis

import (
	"fmt"
	"math"
	"slices"
	"weak"

	"github.com/rellab-db/rellab/vector"
)

// JoinSelectivity returns the selectivity of an equi-join of two tables on a composite key, from their samples.
func JoinSelectivity(large, small Table, largeKey, smallKey []int) float64 {
	const maxCached = 32
	s := large.synopsis
	key := compositeKey{weak.Make(small.synopsis), fmt.Sprint(largeKey, smallKey)}
	s.mutex.Lock()
	selectivity, ok := s.joinSelectivities[key]
	s.mutex.Unlock()
	if ok {
		return selectivity
	}
	a, b := large.Sample(largeKey), small.Sample(smallKey)
	if a == nil || b == nil || a.Len == 0 || b.Len == 0 {
		return 1 / max(1, large.Rows) // A key has no more values than the larger table has rows.
	}
	// If one table's keys are contained in the other's, the join is as selective as the self-join of the table with more
	// keys.
	selectivity = min(selfJoinSelectivity(a, large.Rows), selfJoinSelectivity(b, small.Rows))
	if s != small.synopsis || !slices.Equal(largeKey, smallKey) {
		// Keep that assumption unless the join of the samples differs from it by more than chance can explain.
		const deviations = 3
		pairs, matching := float64(a.Len)*float64(b.Len), matchingPairs(a, b)
		if expected := selectivity * pairs; math.Abs(matching-expected) > deviations*math.Sqrt(max(1, expected)) || pairs >= large.Rows*small.Rows {
			selectivity = matching / pairs
		}
	}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if len(s.joinSelectivities) == 0 || len(s.joinSelectivities) == maxCached {
		s.joinSelectivities = make(map[compositeKey]float64)
	}
	s.joinSelectivities[key] = selectivity
	return selectivity
}

// compositeKey names the join of some columns of a table with some of another.
type compositeKey struct {
	other     weak.Pointer[synopsis]
	positions string
}

// selfJoinSelectivity estimates from a sample the selectivity of joining a table of so many rows with itself.
func selfJoinSelectivity(sample *vector.Chunk, rows float64) float64 {
	n := float64(sample.Len)
	return 1/rows + max(0, matchingPairs(sample, sample)-n)/(n*n)
}

func matchingPairs(a, b *vector.Chunk) (pairs float64) {
	counts := make(map[uint64]float64, a.Len)
	hashRows(a.Columns, func(_ int, hash uint64) { counts[hash]++ })
	hashRows(b.Columns, func(_ int, hash uint64) { pairs += counts[hash] })
	return pairs
}
