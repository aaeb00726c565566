// Package selection works with selection vectors: lists of the positions of some rows in a batch or a column.
package selection

import (
	"slices"

	"github.com/rellab-db/rellab/internal/slice"
)

var identity = func() []int32 {
	const usualRows = 2048 // those of a batch
	rows := make([]int32, usualRows)
	for i := range rows {
		rows[i] = int32(i)
	}
	return rows
}()

// All returns the rows 0, 1, … n-1. The caller must not change them.
func All(n int) []int32 {
	if n <= len(identity) {
		return identity[:n:n]
	}
	return AppendRange(make([]int32, 0, n), 0, n)
}

// AppendRange appends the rows from..to.
func AppendRange(rows []int32, from, to int) []int32 {
	rows = slices.Grow(rows, to-from)
	for row := from; row < to; row++ {
		rows = append(rows, int32(row))
	}
	return rows
}

// SortByCounting returns the positions of items, sorted by their values, which are less than
// limit, and where those with each value start. It uses the memory of starts and positions, which may be nil.
func SortByCounting(starts, positions, items []int32, limit int) (_, _ []int32) {
	starts, positions = slice.Sized(starts, limit+2), slice.Sized(positions, len(items))
	clear(starts)
	counts, next := starts[2:], starts[1:]
	for _, item := range items {
		counts[item]++
	}
	for i := 1; i < len(starts); i++ {
		starts[i] += starts[i-1]
	}
	for position, item := range items {
		positions[next[item]] = int32(position)
		next[item]++
	}
	return starts, positions
}
