package keys

import (
	"github.com/rellab-db/rellab/internal/selection"
	"github.com/rellab-db/rellab/internal/slice"
	"github.com/rellab-db/rellab/vector"
)

// Finder searches an Index for one thread.
type Finder struct {
	index         *Index
	coders        []coder
	codes         []*vector.Vector
	words         [][]uint64
	hashes        []uint64
	rows, numbers []int32
	warmth        uint64
}

// NewFinder returns a finder.
func (x *Index) NewFinder() *Finder {
	f := &Finder{index: x, coders: make([]coder, len(x.columns)), codes: make([]*vector.Vector, len(x.columns))}
	for i, c := range x.columns {
		f.coders[i].book, f.coders[i].frozen = c.book, true
	}
	return f
}

// Find returns those of n rows whose keys are in the index, and the keys' numbers.
// The caller may change both, until the next call.
func (f *Finder) Find(columns []*vector.Vector, n int) (rows, numbers []int32) {
	x := f.index
	f.rows, f.numbers = slice.Sized(f.rows, n), slice.Sized(f.numbers, n)
	if x.sorted != nil {
		return f.merge(columns, n)
	}
	for i, v := range columns {
		f.codes[i] = f.coders[i].codes(v)
	}
	if x.ranks != nil && len(columns) == 1 && !x.columns[0].domain.nullable {
		return f.findRanks(f.codes[0])
	}
	rows = f.withinDomains(n)
	f.words = sizedWords(f.words, x.packing.words, n)
	x.packing.pack(f.words, f.codes)
	found := 0
	if x.ranks != nil {
		for _, row := range rows {
			word := f.words[0][row]
			entry := x.ranks[word/32]
			f.rows[found], f.numbers[found] = row, rankOf(entry, word)
			found += int(entry >> (word % 32) & 1)
		}
		return f.rows[:found], f.numbers[:found]
	}
	f.hashes = hashRows(f.hashes, f.words)
	f.warmth += x.table.warm(f.hashes)
	for _, row := range rows {
		number := numberIn(*x.table.find(f.hashes[row], f.words, int(row)))
		f.rows[found], f.numbers[found] = row, number
		found += int(vector.Bit(number >= 0))
	}
	return f.rows[:found], f.numbers[:found]
}

// findRanks is Find for the usual case: one column, whose code differs from its packed word only by an offset.
func (f *Finder) findRanks(codes *vector.Vector) (rows, numbers []int32) {
	x := f.index
	bounds, values := x.columns[0].domain.bounds, codes.Ints()
	rows, numbers = f.rows[:len(values)], f.numbers[:len(values)]
	low, size, ranks := bounds.Min, x.packing.size, x.ranks
	if uint64(x.Count) == size && bounds.Covers(codes.Bounds) && codes.Nulls == nil {
		copy(rows, selection.All(len(rows)))
		for i, value := range values {
			numbers[i] = int32(value - low)
		}
		return rows, numbers
	}
	found, nulls := 0, codes.Nulls
	for i, value := range values {
		word := min(uint64(value-low), size) // the bit after the last is never set
		if nulls != nil && nulls[i] {
			word = size
		}
		entry := ranks[word/32]
		rows[found], numbers[found] = int32(i), rankOf(entry, word)
		found += int(entry >> (word % 32) & 1)
	}
	return rows[:found], numbers[:found]
}

// withinDomains returns the rows whose codes the packing allows for.
func (f *Finder) withinDomains(n int) []int32 {
	rows := selection.All(n)
	for i, codes := range f.codes {
		d := f.index.columns[i].domain
		if d.bounds.Covers(codes.Bounds) && (codes.Nulls == nil || d.nullable) {
			continue
		}
		kept, values, width := 0, codes.Ints(), d.bounds.Width()
		for _, row := range rows {
			within := uint64(values[row]-d.bounds.Min) <= width
			if codes.IsNull(int(row)) {
				within = d.nullable
			}
			f.rows[kept] = row
			kept += int(vector.Bit(within))
		}
		rows = f.rows[:kept]
	}
	return rows
}
