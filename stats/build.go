package stats

import (
	"cmp"
	"runtime"
	"slices"
	"unsafe"

	"golang.org/x/sync/errgroup"

	"github.com/rellab-db/rellab/internal/slice"
	"github.com/rellab-db/rellab/vector"
)

// The sizes of a synopsis's parts.
const (
	leastSampleRows, mostUniformRows, mostSampleRows = 1, 4096, 8192
	mostEntries                                      = 4096

	entryBytes, slotBytes, chanceBytes = 8, 2, 4
	summaryEntryBytes                  = int(unsafe.Sizeof(Frequency{}))
)

// budget returns the bytes that the statistics of a table of some bytes may take.
func budget(tableBytes int) int { return max(256<<10, tableBytes/100) }

// An eighth of the budget is for the columns' summaries, a quarter for sketches, and most of the rest for the sample.
func sketchBytes(budget int) int { return budget / 4 }
func sampleBytes(budget int) int { return budget * 19 / 32 }

// bucketsFor returns the buckets of each histogram of a table. There are half as many frequent values.
func bucketsFor(rows, columns int) int {
	const most = 32
	return min(most, max(1, budget(rows*columns)/8/columns/summaryEntryBytes*2/3-1))
}

// build fills in a synopsis from all the rows of its table.
func (s *synopsis) build(all *vector.Chunk) {
	tableBytes, rowBytes := 0, chanceBytes
	for _, column := range all.Columns {
		tableBytes, rowBytes = tableBytes+column.Bytes(), rowBytes+cellBytes(column)
	}
	counts := make([]*frequencies, len(all.Columns))
	eachColumn(all, func(i int, column *vector.Vector) {
		c := &s.columns[i]
		c.bounds = boundsOf(column)
		if counts[i] = countValues(column, c.bounds); counts[i] != nil {
			c.distinct = float64(counts[i].distinct)
		} else {
			c.distinct = estimateDistinct(column)
		}
		if !column.Type.IsInteger() {
			counts[i] = nil
		}
	})

	room := budget(tableBytes)
	unique, keys := chooseKeys(all, counts, room)
	entries, spare := allot(keys, counts, sketchBytes(room)/entryBytes)
	linkBytes := len(keys) * slotBytes
	if unique >= 0 {
		linkBytes += slotBytes + entryBytes
	}
	s.sample(all, unique, sampleBytes(room)+spare*entryBytes*9/10, rowBytes, linkBytes)
	eachColumn(all, func(i int, _ *vector.Vector) {
		c := &s.columns[i]
		if i == unique {
			c.sketch = sketchUnique(c.sample, s.design, all.Len)
		} else if entries[i] > 0 {
			c.sketch = sketchKey(counts[i], entries[i], c.sample, s.design)
		}
	})
}

// sample draws as many rows as fit in some bytes. A row is expected to take rowBytes, and its links to sketches take linkBytes.
func (s *synopsis) sample(all *vector.Chunk, unique, bytes, rowBytes, linkBytes int) {
	for size := max(leastSampleRows, bytes/(rowBytes+linkBytes)); ; size = max(leastSampleRows, size*3/4) {
		var rows []int32
		rows, s.design = drawSample(all, unique, size)
		eachColumn(all, func(i int, column *vector.Vector) { s.columns[i].sample = pick(column, rows) })
		taken := len(rows)*linkBytes + len(s.design.chances)*chanceBytes
		for _, column := range s.columns {
			taken += column.sample.Bytes()
		}
		if taken <= bytes+bytes/25 || size == leastSampleRows {
			return
		}
	}
}

// eachColumn visits the columns, on all cores if the table is large enough to gain by that.
func eachColumn(all *vector.Chunk, visit func(int, *vector.Vector)) {
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, column := range all.Columns {
		if all.Len < mostUniformRows {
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
	some := pick(column, stratified(column.Len, probes))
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

// chooseKeys returns the first integer column that has another value in each row, or -1, and
// the other integer columns that are likeliest to be join keys: those with the most values.
func chooseKeys(all *vector.Chunk, counts []*frequencies, budget int) (unique int, keys []int) {
	const bytesForEachKey = 64 << 10
	unique = -1
	for i := range counts {
		switch {
		case counts[i] == nil || counts[i].distinct < 2:
		case unique < 0 && counts[i].distinct == all.Len:
			unique = i
		default:
			keys = append(keys, i)
		}
	}
	slice.Sort(keys, func(a, b int) int { return cmp.Compare(counts[b].distinct, counts[a].distinct) })
	return unique, keys[:min(len(keys), budget/bytesForEachKey)]
}

// allot shares entries among keys, by the columns' positions. What a key with few values leaves goes to the others.
func allot(keys []int, counts []*frequencies, entries int) (allotted []int, spare int) {
	allotted = make([]int, len(counts))
	for left, key := range slices.Backward(keys) {
		allotted[key] = min(counts[key].distinct, entries/(left+1), mostEntries)
		entries -= allotted[key]
	}
	return allotted, entries
}
