package order

import (
	"math/bits"
	"slices"
	"sync/atomic"

	"github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/internal/selection"
	"github.com/rellab-db/rellab/vecexec/internal/parallel"
	"github.com/rellab-db/rellab/vector"
)

// Key is a column to sort by, in any layout.
type Key struct {
	Values                 *vector.Vector
	Descending, NullsFirst bool
}

// Keys pairs sort keys with their columns' values.
func Keys(keys []algebra.SortKey, values []*vector.Vector) []Key {
	paired := make([]Key, len(keys))
	for i, key := range keys {
		paired[i] = Key{values[i], key.Descending, key.NullsFirst}
	}
	return paired
}

// Sort returns the rows 0..n in sorted order. The sort is stable.
func Sort(team parallel.Team, keys []Key, n int) ([]int32, error) {
	if n < 2 || len(keys) == 0 {
		return selection.AppendRange(nil, 0, n), nil
	}
	digits, err := digitsOf(team, keys)
	if err != nil {
		return nil, err
	}
	all, entries, rows := run{team: team, digits: digits}, make([]entry, n), make([]int32, n)
	err = all.pieces(n, func(_, from, to int) {
		for i := from; i < to; i++ {
			entries[i].row = int32(i)
		}
	})
	if err == nil {
		err = all.refill(entries, make([]entry, n))
	}
	if err != nil {
		return nil, err
	}
	return rows, all.pieces(n, func(_, from, to int) {
		for i := from; i < to; i++ {
			rows[i] = entries[i].row
		}
	})
}

type entry struct {
	word uint64
	row  int32
}

// run sorts entries that are equal on everything before the byte at offset of digits[0].
type run struct {
	team   parallel.Team
	digits []digit
	offset int
}

const (
	fewEntries    = 40
	cachedEntries = 1 << 10
	manyEntries   = 1 << 15
	radixBits     = 8
)

// pieces runs a step on the pieces of some entries: in parallel if they are many.
func (r run) pieces(n int, step func(piece, from, to int)) error {
	if n <= manyEntries {
		step(0, 0, n)
		return nil
	}
	return r.team.Ranges(n, manyEntries, func(_, from, to int) error {
		step(from/manyEntries, from, to)
		return nil
	})
}

// refill computes the next word of each entry, and sorts by it. spare is scratch space of the same length.
func (r run) refill(entries, spare []entry) error {
	for len(r.digits) > 0 {
		if err := r.pieces(len(entries), func(_, from, to int) { r.digits[0].fill(entries[from:to], r.offset) }); err != nil {
			return err
		}
		if slices.ContainsFunc(entries, func(e entry) bool { return e.word != entries[0].word }) {
			return r.sort(entries, spare)
		}
		r = r.after(entries[0].word)
	}
	return nil
}

// after returns the run for entries that tie on a word.
func (r run) after(word uint64) run {
	if r.digits[0].continues(word) {
		r.offset += bytesPerWord
	} else {
		r.digits, r.offset = r.digits[1:], 0
	}
	return r
}

// differing returns the bits in which some words differ, and whether the words are in order.
func (r run) differing(entries []entry) (bits uint64, inOrder bool, err error) {
	var all, falls atomic.Uint64
	err = r.pieces(len(entries), func(_, from, to int) {
		bits, fall, before := uint64(0), int64(0), entries[max(from-1, 0)].word
		for _, e := range entries[from:to] {
			bits, fall, before = bits|(e.word^before), fall|vector.Bit(e.word < before), e.word
		}
		all.Or(bits)
		falls.Or(uint64(fall))
	})
	return all.Load(), falls.Load() == 0, err
}

// sort splits entries by the highest bits in which their words differ, and sorts each bucket.
func (r run) sort(entries, spare []entry) error {
	if len(entries) <= fewEntries {
		return r.sortFew(entries, spare)
	}
	if len(entries) <= cachedEntries && len(r.digits) > 1 && r.digits[0].text == nil {
		return r.sortCached(entries, spare)
	}
	different, inOrder, err := r.differing(entries)
	if err != nil {
		return err
	}
	if inOrder && (different == 0 || len(r.digits) == 1 && r.digits[0].text == nil || len(entries) <= manyEntries) {
		return r.sortTies(entries, spare)
	}
	ends, err := r.split(entries, spare, max(bits.Len64(different)-radixBits, 0))
	if err != nil {
		return err
	}
	sortBucket := func(bucket int, team parallel.Team) error {
		from, to := ends[bucket], ends[bucket+1]
		if to-from < 2 {
			return nil
		}
		return run{team, r.digits, r.offset}.sort(entries[from:to], spare[from:to])
	}
	// A bucket with more rows than one thread should have is sorted by all threads. The others get one thread each.
	isLarge := func(bucket int) bool { return int(ends[bucket+1]-ends[bucket])*r.team.Threads > len(entries) }
	for bucket := range 1 << radixBits {
		if len(entries) <= manyEntries || isLarge(bucket) {
			if err := sortBucket(bucket, r.team); err != nil {
				return err
			}
		}
	}
	if len(entries) <= manyEntries {
		return nil
	}
	return r.team.For(1<<radixBits, func(_, bucket int) error {
		if isLarge(bucket) {
			return nil
		}
		return sortBucket(bucket, r.team.Alone())
	})
}

type histogram [1<<radixBits + 1]int32

// split is one pass of a counting sort, by the byte at shift. It returns where each bucket starts.
func (r run) split(entries, spare []entry, shift int) (*histogram, error) {
	places := make([]histogram, (len(entries)+manyEntries-1)/manyEntries+1)
	starts := &places[len(places)-1]
	err := r.pieces(len(entries), func(piece, from, to int) {
		counts := &places[piece]
		for _, e := range entries[from:to] {
			counts[byte(e.word>>(shift&63))]++
		}
		copy(spare[from:to], entries[from:to])
	})
	if err != nil {
		return nil, err
	}
	total := int32(0)
	for bucket := range starts {
		starts[bucket] = total
		for piece := range len(places) - 1 {
			places[piece][bucket], total = total, total+places[piece][bucket]
		}
	}
	return starts, r.pieces(len(entries), func(piece, from, to int) {
		next := &places[piece]
		for _, e := range spare[from:to] {
			bucket := byte(e.word >> (shift & 63))
			entries[next[bucket]] = e
			next[bucket]++
		}
	})
}

func (r run) sortFew(entries, spare []entry) error {
	for i, e := range entries {
		for ; i > 0 && entries[i-1].word > e.word; i-- {
			entries[i] = entries[i-1]
		}
		entries[i] = e
	}
	return r.sortTies(entries, spare)
}

// sortCached sorts by the words alone, and then the ties. If those are many, it first reads all
// their next words in one loop, where the cache misses overlap.
func (r run) sortCached(entries, spare []entry) error {
	if err := (run{team: r.team, digits: r.digits[:1]}).sort(entries, spare); err != nil {
		return err
	}
	ties := int64(0)
	for i, e := range entries[1:] {
		ties += vector.Bit(e.word == entries[i].word)
	}
	if int(ties) > len(entries)/8 {
		r.digits[1].fill(spare[:copy(spare, entries)], 0)
	}
	return r.sortTies(entries, spare)
}

// sortTies finishes entries whose words are in order.
func (r run) sortTies(entries, spare []entry) error {
	if len(r.digits) == 1 && r.digits[0].text == nil {
		return nil
	}
	for from, to := 0, 1; from < len(entries); from, to = to, to+1 {
		for to < len(entries) && entries[to].word == entries[from].word {
			to++
		}
		if to-from > 1 {
			if err := r.after(entries[from].word).refill(entries[from:to], spare[from:to]); err != nil {
				return err
			}
		}
	}
	return nil
}
