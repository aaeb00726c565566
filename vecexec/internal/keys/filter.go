package keys

import (
	"math/bits"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/rellab-db/rellab/internal/selection"
	"github.com/rellab-db/rellab/internal/simd"
	"github.com/rellab-db/rellab/internal/slice"
	"github.com/rellab-db/rellab/vecexec/internal/parallel"
	"github.com/rellab-db/rellab/vector"
)

// Filter is a runtime filter: it tells whether a value may be in one column of an index. It uses a bitmap if the codes
// are dense, and otherwise their bounds and a Bloom filter. NULL passes if it is a key.
type Filter struct {
	index    *Index
	column   *indexColumn
	team     parallel.Team
	searches int

	built sync.Once
	// bitmap has a bit for each code from the least on, and then one that is clear.
	bitmap []uint32
	// bloom sets three bits of one word for each code.
	bloom []uint64
	count int
}

// Filter returns the filter on a column of the key. It is built when first used.
func (x *Index) Filter(team parallel.Team, column, searches int) *Filter {
	return &Filter{index: x, team: team, column: &x.columns[column], searches: searches}
}

// Pays reports whether testing so many rows is worth building the filter.
func (f *Filter) Pays(rows int) bool {
	if f.isDense() {
		return f.column.codes.Len <= 2*rows
	}
	return f.column.codes.Len <= rows/2
}

func (f *Filter) isDense() bool {
	return f.column.domain.bounds.Width() < max(bitmapLimit(f.column.codes.Len, f.searches), 2*uint64(f.searches))
}

// Bounds returns the bounds of the values, if they are integers and NULL does not pass.
func (f *Filter) Bounds() vector.Bounds {
	if f.column.coded || f.column.domain.nullable {
		return vector.Bounds{}
	}
	return f.column.domain.bounds
}

func (f *Filter) build() {
	codes, bounds := f.column.codes, f.column.domain.bounds
	if f.isDense() {
		f.bitmap = make([]uint32, (bounds.Width()+1)/32+1)
	} else {
		f.bloom = make([]uint64, 1<<bits.Len(uint(codes.Len/4)))
	}
	if ranks := f.index.ranks; f.bitmap != nil && ranks != nil && len(f.index.columns) == 1 && !f.column.domain.nullable {
		for i := range f.bitmap {
			f.bitmap[i] = uint32(ranks[i])
		}
	} else if err := f.team.Ranges(codes.Len, taskRows, f.enter); err != nil {
		return // the query has been cancelled
	}
	for _, word := range f.bitmap {
		f.count += bits.OnesCount32(word)
	}
}

// enter adds some rows. It reads a word before it writes, which avoids contention with other threads.
func (f *Filter) enter(_, from, to int) error {
	codes := f.column.codes.Slice(from, to).Widened(new(vector.Vector))
	for i, code := range codes.Ints() {
		switch place := uint64(code - f.column.domain.bounds.Min); {
		case codes.IsNull(i):
		case f.bitmap == nil:
			word, pattern := f.bloomBits(code)
			atomic.OrUint64(word, pattern)
		case atomic.LoadUint32(&f.bitmap[place/32])>>(place%32)&1 == 0:
			atomic.OrUint32(&f.bitmap[place/32], 1<<(place%32))
		}
	}
	return nil
}

func (f *Filter) bloomBits(code int64) (word *uint64, pattern uint64) {
	hash := scramble(uint64(code))
	return &f.bloom[hash>>32&uint64(len(f.bloom)-1)], 1<<(hash>>14&63) | 1<<(hash>>20&63) | 1<<(hash>>26&63)
}

// Selectivity estimates the fraction of a column's values that pass. It is 1 only if all do.
func (f *Filter) Selectivity(column *vector.Vector) float64 {
	f.built.Do(f.build)
	own := f.Bounds()
	if !own.Known || !column.Bounds.Known || f.bitmap == nil {
		return 0.5
	}
	if f.IsRange() && own.Covers(column.Bounds) {
		return 1
	}
	return min(0.99, float64(f.count)/(float64(column.Bounds.Width())+1))
}

// IsRange reports whether all values within Bounds pass.
func (f *Filter) IsRange() bool {
	f.built.Do(f.build)
	return f.Bounds().Known && f.count > 0 && uint64(f.count-1) == f.Bounds().Width()
}

// Excludes reports whether no integer in a zone passes. Bounds must be known.
func (f *Filter) Excludes(zone vector.Bounds) bool {
	const mostWords = 64
	own := f.Bounds()
	if !zone.Known || zone.Max < own.Min || zone.Min > own.Max {
		return true
	}
	f.built.Do(f.build)
	first, last := uint64(max(zone.Min, own.Min)-own.Min)/32, uint64(min(zone.Max, own.Max)-own.Min)/32
	return f.bitmap != nil && last-first < mostWords &&
		!slices.ContainsFunc(f.bitmap[first:last+1], func(word uint32) bool { return word != 0 })
}

// Tester applies a Filter for one thread.
type Tester struct {
	*Filter
	coder coder
	taken vector.Vector
	kept  []int32
	mask  []uint64
}

// NewTester returns a tester.
func (f *Filter) NewTester() *Tester {
	f.built.Do(f.build)
	return &Tester{Filter: f, coder: coder{book: f.column.book, frozen: true}}
}

// Keep returns the rows of a selection vector whose values in v pass. It writes them to out, which may be the memory
// of rows.
func (t *Tester) Keep(out, rows []int32, v *vector.Vector) []int32 {
	if !t.column.coded {
		return t.keepCodes(out, rows, v)
	}
	t.taken.Type = v.Type
	t.taken.Gather(v, rows)
	t.kept = slice.Sized(t.kept, len(out))
	kept := t.keepCodes(t.kept, selection.All(len(rows)), t.coder.codes(&t.taken))
	for i, place := range kept {
		out[i] = rows[place]
	}
	return out[:len(kept)]
}

func (t *Tester) keepCodes(out, rows []int32, codes *vector.Vector) []int32 {
	if d := t.column.domain; len(rows) == codes.Len && t.bitmap != nil && !d.nullable {
		t.mask = simd.FillMask(t.mask, len(rows))
		switch codes.Layout {
		case vector.Int16s:
			simd.MaskMembers(t.mask, vector.Data[int16](codes), t.bitmap, d.bounds.Min, d.bounds.Width()+1)
			return simd.MaskRows(out, t.mask)
		case vector.Int32s:
			simd.MaskMembers(t.mask, vector.Data[int32](codes), t.bitmap, d.bounds.Min, d.bounds.Width()+1)
			return simd.MaskRows(out, t.mask)
		}
	}
	switch codes.Layout {
	case vector.Int8s:
		return keep(t.Filter, out, rows, vector.Data[int8](codes), codes.Nulls)
	case vector.Int16s:
		return keep(t.Filter, out, rows, vector.Data[int16](codes), codes.Nulls)
	case vector.Int32s:
		return keep(t.Filter, out, rows, vector.Data[int32](codes), codes.Nulls)
	}
	return keep(t.Filter, out, rows, codes.Ints(), codes.Nulls)
}

// keep tests a NULL by whatever code its slot holds, unless NULLs must pass. That is harmless, since the join drops
// them anyway.
func keep[T vector.Signed](f *Filter, out, rows []int32, codes []T, nulls []bool) []int32 {
	d := f.column.domain
	low, size, bitmap, n := d.bounds.Min, d.bounds.Width()+1, f.bitmap, 0
	if !d.nullable {
		nulls = nil
	}
	if bitmap != nil && nulls == nil {
		for _, row := range rows {
			place := min(uint64(int64(codes[row])-low), size)
			out[n] = row
			n += int(bitmap[place/32] >> (place % 32) & 1)
		}
		return out[:n]
	}
	for _, row := range rows {
		passes := vector.Bit(nulls != nil && nulls[row])
		if code := int64(codes[row]); bitmap != nil {
			place := min(uint64(code-low), size)
			passes |= int64(bitmap[place/32] >> (place % 32) & 1)
		} else {
			word, pattern := f.bloomBits(code)
			passes |= vector.Bit(*word&pattern == pattern)
		}
		out[n] = row
		n += int(passes)
	}
	return out[:n]
}
