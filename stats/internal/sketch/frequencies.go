package sketch

import (
	"slices"

	"github.com/rellab-db/rellab/stats/internal/sampling"
	"github.com/rellab-db/rellab/vector"
)

// Frequencies has the number of rows with each value of an integer column. It is kept only while a synopsis is built.
type Frequencies struct {
	// counts[i] is the count of values[i], and the values are sorted. If values is nil, it is the count of least+i.
	counts []uint32
	values []int64
	least  int64
	// Distinct is the exact distinct count.
	Distinct int
}

// Count counts the values of a column that is stored as integers. It returns nil for another column, and for a long
// one that is sparse or decimal, where counting would cost too much.
func Count(column *vector.Vector, bounds vector.Bounds) *Frequencies {
	const sparsest, mostSorted = 4, 1 << 18
	f := &Frequencies{least: bounds.Min}
	switch {
	case !bounds.Known || column.Type.Kind == vector.KindDecimal && column.Len > mostSorted:
		return nil
	case bounds.Width() <= sparsest*uint64(column.Len):
		f.counts = make([]uint32, bounds.Width()+1)
		counts, least := f.counts, f.least
		sampling.EachInt(column, func(_ int, x int64) { counts[x-least]++ })
	case column.Type.IsInteger() && column.Len <= mostSorted:
		all := make([]int64, 0, column.Len)
		sampling.EachInt(column, func(_ int, x int64) { all = append(all, x) })
		slices.Sort(all)
		for i, x := range all {
			if i == 0 || x != all[i-1] {
				f.values = append(f.values, x)
				f.counts = append(f.counts, 0)
			}
			f.counts[len(f.counts)-1]++
		}
	default:
		return nil
	}
	for _, count := range f.counts {
		f.Distinct += int(min(count, 1))
	}
	return f
}

func (f *Frequencies) value(i int) int64 {
	if f.values == nil {
		return f.least + int64(i)
	}
	return f.values[i]
}

// of returns the count of a value that the column has.
func (f *Frequencies) of(x int64) uint32 {
	if f.values == nil {
		return f.counts[x-f.least]
	}
	i, _ := slices.BinarySearch(f.values, x)
	return f.counts[i]
}
