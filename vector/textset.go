package vector

import (
	"slices"

	"github.com/rellab-db/rellab/internal/hashing"
	"github.com/rellab-db/rellab/internal/slice"
)

// TextSet numbers distinct texts from 0, in the order that it meets them. The
// zero TextSet is empty.
type TextSet struct {
	// Borrows lets AddAll point into a stable heap, for as long as all texts come from that one.
	Borrows bool

	// A slot has the high half of a text's hash, then its number plus one.
	slots    []uint64
	spans    []Span
	heap     []byte
	borrowed bool
	likely   Vector
}

// Len returns the number of texts.
func (s *TextSet) Len() int { return len(s.spans) }

// Bytes returns the memory that the set takes.
func (s *TextSet) Bytes() int {
	return 8*(len(s.slots)+cap(s.spans)) + cap(s.heap)*int(Bit(!s.borrowed))
}

// Text returns the text with a number.
func (s *TextSet) Text(number int) string { return s.spans[number].In(s.heap) }

// Find returns the number of text, or -1.
func (s *TextSet) Find(text string) int {
	if len(s.slots) == 0 {
		return -1
	}
	return int(uint32(*s.slot(text, hashing.Text(text)>>32))) - 1
}

// Add returns the number of text, adding a copy of it if it is new.
func (s *TextSet) Add(text string) int {
	s.makeRoom(1)
	s.ownHeap()
	tag := hashing.Text(text) >> 32
	slot := s.slot(text, tag)
	if *slot == 0 {
		s.fill(slot, tag, s.store(text))
	}
	return int(uint32(*slot)) - 1
}

// AddAll is Add for each row of a plain vector that is not NULL. It puts their numbers in numbers.
func (s *TextSet) AddAll(numbers []int64, v *Vector) {
	s.makeRoom(v.Len)
	if s.Borrows && v.Stable && len(s.spans) == 0 {
		s.heap, s.borrowed = v.Heap, true
	} else if !v.Stable || !sameHeap(s.heap, v.Heap) {
		s.ownHeap()
	}
	spans := v.Spans()
	v.Warm()
	for i, span := range spans {
		if i > 0 && span == spans[i-1] {
			numbers[i] = numbers[i-1]
		} else {
			numbers[i] = int64(hashing.Text(span.In(v.Heap)) >> 32)
		}
	}
	s.warm(numbers[:len(spans)])
	for i, span := range spans {
		if v.IsNull(i) {
			continue
		}
		if i > 0 && span == spans[i-1] && !v.IsNull(i-1) {
			numbers[i] = numbers[i-1]
			continue
		}
		text, tag := span.In(v.Heap), uint64(numbers[i])
		slot := s.slot(text, tag)
		if *slot == 0 {
			if !s.borrowed {
				span = s.store(text)
			}
			s.fill(slot, tag, span)
		}
		numbers[i] = int64(uint32(*slot)) - 1
	}
}

// warm reads the first slot for each tag, and then the text that is likely there, as [Vector.Warm] does.
func (s *TextSet) warm(tags []int64) {
	const cachedTexts = 1 << 13
	if len(s.spans) < cachedTexts {
		return
	}
	s.likely.reuse(Spans, len(tags))
	s.likely.Heap = s.heap
	likely, mask := s.likely.Spans(), int64(len(s.slots)-1)
	for i, tag := range tags {
		likely[i] = Span(s.slots[tag&mask])
	}
	for i, slot := range likely {
		likely[i] = s.spans[(uint32(slot)-1)&-uint32(Bit(slot != 0 && int64(slot>>32) == tags[i]))]
	}
	s.likely.Warm()
}

// slot returns the slot that has text, or the empty one where it belongs.
func (s *TextSet) slot(text string, tag uint64) *uint64 {
	mask := uint64(len(s.slots) - 1)
	for at := tag; ; at++ {
		slot := &s.slots[at&mask]
		if *slot == 0 || *slot>>32 == tag && s.Text(int(uint32(*slot))-1) == text {
			return slot
		}
	}
}

func (s *TextSet) store(text string) Span {
	used := len(s.heap)
	s.heap = slice.Grown(s.heap, used+len(text))
	copy(s.heap[used:], text)
	return NewSpan(used, len(text))
}

func (s *TextSet) fill(slot *uint64, tag uint64, span Span) {
	s.spans = slice.Grown(s.spans, len(s.spans)+1)
	s.spans[len(s.spans)-1], *slot = span, tag<<32|uint64(len(s.spans))
}

func (s *TextSet) ownHeap() {
	if s.borrowed {
		lent := s.heap
		s.heap, s.borrowed, s.spans = nil, false, slices.Clone(s.spans)
		for i, span := range s.spans {
			s.spans[i] = s.store(span.In(lent))
		}
	}
}

// makeRoom makes sure that the slots are at most half full with n more texts.
func (s *TextSet) makeRoom(n int) {
	size := max(len(s.slots), 16)
	for size < 2*(len(s.spans)+n) {
		size *= 2
	}
	if size == len(s.slots) {
		return
	}
	old, mask := s.slots, uint64(size-1)
	for number := 0; s.slots == nil && number < len(s.spans); number++ { // they were shed
		old = append(old, hashing.Text(s.Text(number))>>32<<32|uint64(number+1))
	}
	s.slots = make([]uint64, size)
	clear(s.slots) // A new page that is read before it is written takes two faults.
	for _, slot := range old {
		if slot == 0 {
			continue
		}
		at := slot >> 32
		for s.slots[at&mask] != 0 {
			at++
		}
		s.slots[at&mask] = slot
	}
}

// Recycle makes an empty set work in the memory of another, which is not used again.
func (s *TextSet) Recycle(done *TextSet) {
	clear(done.slots)
	clear(done.spans)
	s.slots, s.spans, *done = done.slots, done.spans[:0], TextSet{}
}

// shed frees all but the texts. The next Add makes the slots again.
func (s *TextSet) shed() {
	s.slots, s.likely = nil, Vector{}
	s.spans, s.heap = slices.Clone(s.spans), slices.Clone(s.heap)
}

// Vector returns the texts so far, as a vector of type t that never changes.
func (s *TextSet) Vector(t Type) *Vector {
	v := Wrap(t, Spans, s.spans)
	v.Heap, v.Stable = s.heap, true
	return v
}
