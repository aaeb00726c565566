package synopsis

import (
	"cmp"
	"runtime"
	"slices"
	"unsafe"

	"golang.org/x/sync/errgroup"

	"github.com/rellab-db/rellab/internal/slice"
	"github.com/rellab-db/rellab/stats/internal/sampling"
	"github.com/rellab-db/rellab/stats/internal/sketch"
	"github.com/rellab-db/rellab/vector"
)

const (
	minSampleRows = 1
	// maxEntries is the limit on the entries of one sketch.
	maxEntries        = 4096
	summaryEntryBytes = int(unsafe.Sizeof(Frequency{}))
)

// budget returns the memory that the synopsis of a table may take: 1% of the table, and at least 256 KiB.
func budget(tableBytes int) int { return max(256<<10, tableBytes/100) }

// An eighth of the budget is for the columns' summaries, a quarter for sketches, and most of the rest for the sample.
func sketchBytes(budget int) int { return budget / 4 }
func sampleBytes(budget int) int { return budget * 19 / 32 }

// bucketsFor returns the buckets of each histogram of a table. A column has half as many most common values.
func bucketsFor(rows, columns int) int {
	const most = 32
	return min(most, max(1, budget(rows*columns)/8/columns/summaryEntryBytes*2/3-1))
}

// build fills in a synopsis from all the rows of its table.
func (s *synopsis) build(all *vector.Chunk) {
	tableBytes, rowBytes := 0, sampling.ProbabilityBytes
	for _, column := range all.Columns {
		tableBytes, rowBytes = tableBytes+column.Bytes(), rowBytes+cellBytes(column)
	}
	counts := make([]*sketch.Frequencies, len(all.Columns))
	eachColumn(all, func(i int, column *vector.Vector) {
		c := &s.columns[i]
		c.bounds = boundsOf(column)
		counts[i] = sketch.Count(column, c.bounds)
		if counts[i] != nil {
			c.distinct = float64(counts[i].Distinct)
		} else {
			c.distinct = estimateDistinct(column)
		}
		if !column.Type.IsInteger() {
			counts[i] = nil
		}
	})

	room := budget(tableBytes)
	unique, keys := chooseKeys(all, counts, room)
	entries, spare := allot(keys, counts, sketchBytes(room)/sketch.EntryBytes)
	linkBytes := len(keys) * sketch.LinkBytes
	if unique >= 0 {
		linkBytes += sketch.LinkBytes + sketch.EntryBytes
	}
	s.sample(all, unique, sampleBytes(room)+spare*sketch.EntryBytes*9/10, rowBytes, linkBytes)
	eachColumn(all, func(i int, _ *vector.Vector) {
		c := &s.columns[i]
		if i == unique {
			c.sketch = sketch.OfUnique(c.sample, s.design, all.Len)
		} else if entries[i] > 0 {
			c.sketch = sketch.Of(counts[i], entries[i], c.sample, s.design)
		}
	})
}

// sample draws as many rows as fit in the given bytes. A row is expected to take rowBytes, and its links to sketches
// take linkBytes.
func (s *synopsis) sample(all *vector.Chunk, unique, bytes, rowBytes, linkBytes int) {
	for size := max(minSampleRows, bytes/(rowBytes+linkBytes)); ; size = max(minSampleRows, size*3/4) {
		var rows []int32
		rows, s.design = sampling.Draw(all, unique, size)
		eachColumn(all, func(i int, column *vector.Vector) { s.columns[i].sample = pick(column, rows) })
		taken := len(rows)*linkBytes + s.design.Bytes()
		for _, column := range s.columns {
			taken += column.sample.Bytes()
		}
		if taken <= bytes+bytes/25 || size == minSampleRows {
			return
		}
	}
}

// eachColumn visits the columns, on all cores if the table is large enough to gain by that.
func eachColumn(all *vector.Chunk, visit func(int, *vector.Vector)) {
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, column := range all.Columns {
		if all.Len < sampling.MaxUniformRows {
			visit(i, column)
			continue
		}
		group.Go(func() error {
			visit(i, column)
			return nil
		})
	}
	_ = group.Wait() // No visit fails.
}

// cellBytes returns what a row of a column takes in a sample, which shares no dictionary with the table.
func cellBytes(column *vector.Vector) int {
	const probes = 256
	if column.Dict == nil {
		return 1 + (column.Bytes()-1)/max(1, column.Len)
	}
	some := pick(column, sampling.Stratified(column.Len, probes))
	return 1 + some.Bytes()/max(1, some.Len)
}

// pick returns a copy of some rows, in the least memory.
func pick(column *vector.Vector, rows []int32) *vector.Vector {
	return vector.Pack(column.Type, []*vector.Vector{column.Take(rows).Plain(&vector.Vector{Type: column.Type})}).Vector()
}

func boundsOf(column *vector.Vector) vector.Bounds {
	if column.Dict == nil && column.Layout <= vector.Ints {
		return column.Limits()
	}
	return vector.Bounds{}
}

// chooseKeys picks the columns to sketch. unique is the first integer column without duplicates, or -1. keys are the
// other integer columns with the highest distinct counts, which are the likeliest join keys.
func chooseKeys(all *vector.Chunk, counts []*sketch.Frequencies, budget int) (unique int, keys []int) {
	const bytesForEachKey = 64 << 10
	unique = -1
	for i := range counts {
		switch {
		case counts[i] == nil || counts[i].Distinct < 2:
		case unique < 0 && counts[i].Distinct == all.Len:
			unique = i
		default:
			keys = append(keys, i)
		}
	}
	slice.Sort(keys, func(a, b int) int { return cmp.Compare(counts[b].Distinct, counts[a].Distinct) })
	return unique, keys[:min(len(keys), budget/bytesForEachKey)]
}

// allot divides the entries among the keys, and returns the number for each column. What a key with few distinct
// values does not need goes to the others.
func allot(keys []int, counts []*sketch.Frequencies, entries int) (allotted []int, spare int) {
	allotted = make([]int, len(counts))
	for left, key := range slices.Backward(keys) {
		allotted[key] = min(counts[key].Distinct, entries/(left+1), maxEntries)
		entries -= allotted[key]
	}
	return allotted, entries
}
