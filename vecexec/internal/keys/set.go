package keys

import (
	"math"
	"slices"

	"github.com/rellab-db/rellab/internal/selection"
	"github.com/rellab-db/rellab/internal/slice"
	"github.com/rellab-db/rellab/vector"
)

// Set numbers distinct keys from 0, in the order in which they first appear. NULL equals NULL. It packs keys by the
// bounds that it has seen, and repacks them when a batch exceeds those.
type Set struct {
	columns         []setColumn
	count, expected int

	packing packing
	// direct, if it is not nil, has the number plus one for each value of the one word.
	direct, spare []int32
	table         table

	codes   []*vector.Vector
	words   [][]uint64
	hashes  []uint64
	numbers []int32
	fresh   []int32
	warmth  uint64

	takenCodes vector.Vector
}

type setColumn struct {
	coder  coder
	values *vector.Builder
	taken  vector.Vector
	// numbered keeps the codes of texts and nested values, which would be slow to find again.
	numbered *vector.Builder
	// seen is what the keys so far need, and packed what the packing allows for.
	seen, packed domain
	// grows is set once the bounds have changed, since they will then do so again.
	grows bool
}

// slotsPerKey is how sparse an array may be and still beat a hash table.
const slotsPerKey = 48

// NewSet returns an empty set of keys of these types. With none there is one key, which it has from the start.
func NewSet(types []vector.Type) *Set {
	s := &Set{columns: make([]setColumn, len(types)), codes: make([]*vector.Vector, len(types))}
	for i, t := range types {
		c := &s.columns[i]
		c.coder.book, c.values, c.taken.Type = newCodebook(t), vector.NewBuilder(t), t
		if !t.IsFloat() && t.Layout() != vector.Ints {
			c.numbered = vector.NewBuilder(vector.BigInt)
		}
	}
	if len(types) == 0 {
		s.count = 1
	}
	return s
}

// Len returns the number of keys.
func (s *Set) Len() int { return s.count }

// Bytes returns the memory that the set takes.
func (s *Set) Bytes() int {
	size := 4*len(s.direct) + 8*len(s.table.slots)
	for _, words := range s.table.words {
		size += 8 * cap(words)
	}
	for i := range s.columns {
		c := &s.columns[i]
		size += c.values.Bytes() + c.coder.book.texts.Bytes()
		if c.numbered != nil {
			size += c.numbered.Bytes()
		}
	}
	return size
}

// Reserve announces that there will be about so many keys.
func (s *Set) Reserve(keys int) {
	s.expected = keys
	for i := range s.columns {
		s.columns[i].values.Reserve(keys)
	}
}

// Recycle makes an empty set reuse the memory of another of the same types, to which nothing more may be added.
func (s *Set) Recycle(done *Set) {
	s.spare, s.table, s.words, s.hashes, s.numbers, s.fresh = done.direct, done.table, done.words, done.hashes, done.numbers, done.fresh
	for i := range s.columns {
		c, old := &s.columns[i], &done.columns[i]
		c.taken, c.coder.out, c.coder.translated = old.taken, old.coder.out, old.coder.translated
		c.coder.book.texts.Recycle(&old.coder.book.texts)
	}
	done.direct, done.table = nil, table{}
}

// IsDirect reports whether keys are found in an array, without hashing.
func (s *Set) IsDirect() bool {
	for i := range s.columns {
		if 2*s.columns[i].coder.book.texts.Len() > s.count {
			return false
		}
	}
	return s.direct != nil
}

// Keys returns the keys so far, by their numbers.
func (s *Set) Keys() []*vector.Vector {
	keys := make([]*vector.Vector, len(s.columns))
	for i := range s.columns {
		keys[i] = s.columns[i].values.Vector()
	}
	return keys
}

// Fresh returns the rows of the last Add whose keys were new.
func (s *Set) Fresh() []int32 { return s.fresh }

// Add returns the number of each of n rows' key. They are valid until the next call.
func (s *Set) Add(columns []*vector.Vector, n int) []int32 {
	s.numbers = slice.Sized(s.numbers, n)
	if len(columns) == 0 {
		return s.numbers
	}
	fits := s.encode(columns)
	if fits && s.direct == nil && s.count+n > s.table.capacity() {
		fits = newPacking(s.domains(2)).size > slotsPerKey*uint64(s.count+n)
		if fits {
			s.table.grow(max(s.count+n, min(4*s.count, 1<<19)))
		}
	}
	if !fits {
		codes := slices.Clone(s.codes)
		for i := 0; i < len(codes) && s.count > 0; i++ { // repacking will use their buffers
			codes[i] = codes[i].Take(selection.All(n))
		}
		s.repack(n)
		s.codes = codes
	}
	s.assign(n)
	for i := 0; i < len(columns) && len(s.fresh) > 0; i++ {
		c := &s.columns[i]
		c.values.Append(s.freshRows(&c.taken, columns[i]))
		if c.numbered != nil {
			c.numbered.Append(s.freshRows(&s.takenCodes, s.codes[i]))
		}
	}
	return s.numbers
}

func (s *Set) freshRows(scratch, v *vector.Vector) *vector.Vector {
	if len(s.fresh) == v.Len {
		return v
	}
	scratch.Gather(v, s.fresh)
	return scratch
}

// encode sets codes, and reports whether the packing allows for them.
func (s *Set) encode(columns []*vector.Vector) bool {
	fits := s.packing.words > 0
	for i, v := range columns {
		c := &s.columns[i]
		codes := c.coder.codes(v)
		bounds := codes.Bounds
		if !bounds.Known {
			bounds = codes.Measure()
		}
		switch {
		case !bounds.Known:
		case !c.seen.bounds.Known:
			c.seen.bounds = bounds
		case !c.seen.bounds.Covers(bounds):
			c.seen.bounds, c.grows = c.seen.bounds.Union(bounds), true
		}
		c.seen.nullable = c.seen.nullable || codes.Nulls != nil
		fits = fits && (!bounds.Known || c.packed.bounds.Covers(bounds)) && c.packed.nullable == c.seen.nullable
		s.codes[i] = codes
	}
	return fits
}

// domains returns the ranges seen so far. Those that have been growing are widened by the factor stretch.
func (s *Set) domains(stretch uint64) []domain {
	domains := make([]domain, len(s.columns))
	for i := range s.columns {
		c := &s.columns[i]
		d := c.seen
		if !d.bounds.Known {
			d.bounds = vector.Between(0, 0)
		} else if c.grows {
			margin := int64(min(d.bounds.Width(), math.MaxInt64/stretch-1)+1) * int64(stretch/2)
			if d.bounds.Min != 0 {
				d.bounds.Min = max(d.bounds.Min, math.MinInt64+margin) - margin
			}
			d.bounds.Max = min(d.bounds.Max, math.MaxInt64-margin) + margin
		}
		domains[i] = d
	}
	return domains
}

// repack chooses a packing for what has been seen, with room for n more keys, and enters the keys so far.
func (s *Set) repack(n int) {
	domains := s.domains(2)
	s.packing, s.direct = newPacking(domains), nil
	if s.packing.size <= slotsPerKey*uint64(max(s.count+n, s.expected)) {
		s.direct, s.spare, s.table = zeroed(s.spare, int(s.packing.size)), nil, table{}
	} else {
		if roomy := newPacking(s.domains(256)); roomy.words == s.packing.words {
			domains, s.packing = s.domains(256), roomy
		}
		s.table.reset(max(2*(s.count+n), s.expected+n))
		s.table.words = sizedWords(s.table.words, s.packing.words, s.table.capacity())
	}
	for i := range s.columns {
		s.columns[i].packed = domains[i]
	}
	count, keys := s.count, s.Keys()
	s.count = 0
	for from := 0; from < count; from += vector.BatchSize {
		to := min(count, from+vector.BatchSize)
		for i, key := range keys {
			if c := &s.columns[i]; c.numbered == nil {
				s.codes[i] = c.coder.codes(key.Slice(from, to))
			} else {
				s.codes[i] = c.numbered.Vector().Slice(from, to).Widened(&c.coder.wide)
			}
		}
		s.assign(to - from)
	}
}

// assign numbers the n rows of codes.
func (s *Set) assign(n int) {
	s.words = sizedWords(s.words, s.packing.words, n)
	s.packing.pack(s.words, s.codes)
	s.numbers, s.fresh = slice.Sized(s.numbers, n), slice.Sized(s.fresh, n)[:0]
	if s.direct != nil {
		s.assignDirectly()
		return
	}
	t := &s.table
	s.hashes = hashRows(s.hashes, s.words)
	s.warmth += t.warm(s.hashes)
	for w := range t.words {
		t.words[w] = slice.Grown(t.words[w], max(len(t.words[w]), s.count+n))
	}
	for row, hash := range s.hashes {
		slot := t.find(hash, s.words, row)
		if *slot == 0 {
			for w, word := range s.words {
				t.words[w][s.count] = word[row]
			}
			*slot = newSlot(hash, s.count)
			s.fresh, s.count = append(s.fresh, int32(row)), s.count+1
		}
		s.numbers[row] = numberIn(*slot)
	}
}

func (s *Set) assignDirectly() {
	direct, words := s.direct, s.words[0]
	numbers, missing := s.numbers[:len(words)], int32(0)
	for row, word := range words {
		number := direct[word] - 1
		numbers[row], missing = number, missing|number
	}
	if missing >= 0 {
		return
	}
	fresh, before, added := s.fresh[:len(words)], int32(s.count), int32(0)
	for row, word := range words {
		number := direct[word]
		isNew := int32(vector.Bit(number == 0))
		fresh[added] = int32(row)
		added += isNew
		number += -isNew & (before + added)
		direct[word], numbers[row] = number, number-1
	}
	s.fresh, s.count = fresh[:added], s.count+int(added)
}
