package synopsis

import (
	"maps"
	"math"

	"github.com/rellab-db/rellab/internal/hashing"
	"github.com/rellab-db/rellab/vector"
)

// estimateDistinct returns the distinct count of a column. It reads all of an integer column, which may be a join key,
// and extrapolates from the first rows of any other.
func estimateDistinct(column *vector.Vector) float64 {
	const maxRead = 1 << 16
	if column.Dict == nil && !column.Type.IsInteger() && column.Len > maxRead {
		return extrapolateDistinct(column.Slice(0, maxRead), column.Len)
	}
	// The count is accurate to a few percent, so a column whose count is that close to its rows is probably unique.
	distinct := CountDistinct(column)
	if column.Len > distinctSampleSize && distinct > 0.95*float64(column.Len) {
		return float64(column.Len)
	}
	return max(1, distinct)
}

// distinctSampleSize is the highest distinct count that is exact.
const distinctSampleSize = 4096

// CountDistinct estimates the distinct count of a column from the density of its lowest hashes. See Beyer and others,
// "On Synopses for Distinct-Value Estimation Under Multiset Operations".
func CountDistinct(column *vector.Vector) float64 {
	if column.Dict != nil && column.Len > distinctSampleSize {
		return float64(min(column.Dict.Len, column.Len))
	}
	least, limit := make(map[uint64]struct{}), uint64(math.MaxUint64)
	hashRows([]*vector.Vector{column}, func(_ int, hash uint64) {
		if hash > limit {
			return
		}
		least[hash] = struct{}{}
		if len(least) > distinctSampleSize {
			limit /= 2
			maps.DeleteFunc(least, func(hash uint64, _ struct{}) bool { return hash > limit })
		}
	})
	return float64(len(least)) * (math.MaxUint64 / float64(limit))
}

// hashRows visits the rows that have no NULL in some columns, with the hash of their values.
func hashRows(columns []*vector.Vector, visit func(row int, hash uint64)) {
	rows := columns[0].Len
	hashes := make([]uint64, min(rows, vector.BatchSize))
	nulls := make([]bool, min(rows, vector.BatchSize))
	for from := 0; from < rows; from += vector.BatchSize {
		n := min(vector.BatchSize, rows-from)
		clear(hashes)
		clear(nulls)
		for _, column := range columns {
			mixColumn(hashes[:n], nulls, column.Slice(from, from+n))
		}
		for i, hash := range hashes[:n] {
			if !nulls[i] {
				visit(from+i, hash)
			}
		}
	}
}

// mixColumn adds a column to the hashes of its rows, and marks those where it is NULL.
func mixColumn(hashes []uint64, nulls []bool, column *vector.Vector) {
	column = column.Plain(&vector.Vector{Type: column.Type})
	for i, null := range column.Nulls {
		nulls[i] = nulls[i] || null
	}
	var key []byte
	for i, hash := range hashes {
		var word uint64
		switch {
		case column.Layout == vector.Ints:
			word = uint64(column.Ints()[i])
		case column.Layout == vector.Wides:
			word = column.Wide(i).Lo
		case column.Layout == vector.Floats:
			word = uint64(vector.FloatKey(column.Floats()[i]))
		case column.Type.IsBytes():
			word = hashing.Text(column.Text(i))
		default:
			key = column.AppendKey(key[:0], i)
			word = hashing.Text(string(key))
		}
		// One round leaves the hashes of consecutive keys in a regular pattern, which the second breaks up.
		hashes[i] = hashing.Mix(hashing.Mix(hash, word), 1)
	}
}

// extrapolateDistinct estimates the distinct count of a column with so many rows from some of them. It assumes that
// each doubling of the rows multiplies the count by the same factor as the last one did.
func extrapolateDistinct(some *vector.Vector, rows int) float64 {
	distinct := max(1, CountDistinct(some))
	if some.Len >= rows || some.Len < 2 {
		return distinct
	}
	growth := min(2, max(1, distinct/max(1, CountDistinct(some.Slice(0, some.Len/2)))))
	estimate := distinct * math.Pow(growth, math.Log2(float64(rows)/float64(some.Len)))
	if some.Dict == nil && some.Layout <= vector.Ints {
		if width := float64(some.Limits().Width()) + 1; width > 2*distinct || growth < 1.9 {
			estimate = min(estimate, max(width, distinct))
		}
	}
	return min(estimate, float64(rows))
}
