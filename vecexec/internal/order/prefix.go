package order

import (
	"math"
	"slices"

	"github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/internal/slice"
	"github.com/rellab-db/rellab/vector"
)

// HasExactPrefix reports whether values of a type are numbers or times, which [PrefixAt] can turn into integers.
func HasExactPrefix(t vector.Type) bool { return t.IsFloat() || t.Layout() == vector.Ints }

// PrefixAt returns a normalized key prefix: an integer that never decreases as the value increases. For NULL it
// returns unknown.
func PrefixAt(v *vector.Vector, row int32, unknown int64) int64 {
	switch {
	case v.IsNull(int(row)):
		return unknown
	case v.Layout == vector.Floats:
		return vector.FloatKey(v.Floats()[row])
	case v.Layout == vector.Wides:
		if x, fits := v.Wides()[row].Int64(); fits {
			return x
		}
		return math.MaxInt64 ^ v.Wides()[row].Hi>>63
	}
	return v.Int(int(row))
}

// Prefixes returns an integer for each value, which never decreases along the order of the sort key. It reuses the
// memory of words.
func Prefixes(words []int64, v *vector.Vector, key algebra.SortKey) []int64 {
	flip, forNull := -vector.Bit(key.Descending), int64(math.MaxInt64)^-vector.Bit(key.NullsFirst)
	words = slice.Sized(words, v.Len)
	if v.Layout == vector.Ints && v.Nulls == nil {
		for row, value := range v.Ints() {
			words[row] = value ^ flip
		}
		return words
	}
	for row := range words {
		words[row] = PrefixAt(v, int32(row), forNull^flip) ^ flip
	}
	return words
}

// KeepSmallest inserts a word into the sorted list of the smallest so far, if it belongs there, and drops the
// greatest.
func KeepSmallest(least []int64, word int64) {
	if word < least[len(least)-1] {
		at, _ := slices.BinarySearch(least, word)
		copy(least[at+1:], least[at:])
		least[at] = word
	}
}
