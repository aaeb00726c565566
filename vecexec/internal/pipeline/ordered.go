package pipeline

import (
	"errors"
	"math"
	"slices"
	"sync"

	"github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/internal/eval"
	"github.com/rellab-db/rellab/vector"
)

// RunInOrder runs r, and passes copies of its rows to emit as they are computed: in the order of their morsels, and
// one call at a time.
func (rt *Runtime) RunInOrder(inputs Runner, r algebra.Rel, columns []*algebra.Column, emit func(*vector.Chunk) error) error {
	s := &sequencer{emit: emit, failed: math.MaxInt, freeSlots: 64 * rt.team.Threads, bytesPerSlot: rt.budget.Scratch / 8}
	s.moved.L = &s.mutex
	out := NewOutput(func(w *Worker, in *eval.Batch) Push {
		readers := Readers(in, columns)
		return func() error {
			chunk, bytes, err := copyRows(columns, readers, in.Len)
			if err != nil {
				return err
			}
			return s.put(w.Morsel, chunk, bytes)
		}
	}, s.end)
	hasFixedWidth := func(c *algebra.Column) bool { return !c.Type().IsBytes() && !c.Type().IsNested() }
	if long := slices.DeleteFunc(slices.Clone(columns), hasFixedWidth); len(long) > 0 {
		out = out.After(rt.splitLargeValues(long))
	}
	return inputs.Run(r, Demand{Cols: algebra.SetOf(columns...)}, out)
}

// splitLargeValues returns a stage that splits a batch whose values in some columns are large, so that each part is
// cheap to copy.
func (rt *Runtime) splitLargeValues(columns []*algebra.Column) Stage {
	return func(w *Worker, in *eval.Batch, next Consumer) Push {
		readers := Readers(in, columns)
		return inParts(w, in, next, func() int {
			bytes := 0
			for _, reader := range readers {
				bytes += rowBytes(reader.Stored())
			}
			return max(1, in.Len/(bytes/rt.budget.Scratch+1))
		})
	}
}

// sequencer puts chunks back in the order of their morsels. Workers that are ahead
// park their chunks, and wait once there are too many.
type sequencer struct {
	emit  func(*vector.Chunk) error
	mutex sync.Mutex
	moved sync.Cond
	// head is the morsel whose chunks go out now, and failed the first that will never be complete.
	head, failed int
	parked       map[int]*parkedMorsel
	// freeSlots is the capacity that is left for parked chunks. A large chunk takes several slots.
	freeSlots, bytesPerSlot int
}

type parkedMorsel struct {
	chunks []*vector.Chunk
	slots  int
	ended  bool
}

// errEarlierMorselFailed ends a morsel after an earlier one has failed. That one's error is the one reported.
var errEarlierMorselFailed = errors.New("an earlier morsel failed")

func (s *sequencer) park(morsel int) *parkedMorsel {
	if s.parked == nil {
		s.parked = make(map[int]*parkedMorsel)
	}
	if s.parked[morsel] == nil {
		s.parked[morsel] = new(parkedMorsel)
	}
	return s.parked[morsel]
}

func (s *sequencer) put(morsel int, chunk *vector.Chunk, bytes int) error {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	for morsel != s.head && morsel < s.failed && s.freeSlots <= 0 {
		s.moved.Wait()
	}
	switch {
	case morsel >= s.failed:
		return errEarlierMorselFailed
	case morsel == s.head:
		return s.emit(chunk)
	}
	parked, places := s.park(morsel), 1+bytes/s.bytesPerSlot
	parked.chunks, parked.slots = append(parked.chunks, chunk), parked.slots+places
	s.freeSlots -= places
	return nil
}

func (s *sequencer) end(w *Worker, err error) error {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	defer s.moved.Broadcast()
	if err == nil && w.Morsel != s.head {
		s.park(w.Morsel).ended = true
		return nil
	}
	for ended := true; err == nil && ended; {
		s.head++
		next := s.parked[s.head]
		if next == nil {
			break
		}
		delete(s.parked, s.head)
		ended, s.freeSlots = next.ended, s.freeSlots+next.slots
		for i := 0; i < len(next.chunks) && err == nil; i++ {
			err = s.emit(next.chunks[i])
		}
	}
	if err != nil {
		s.failed = min(s.failed, w.Morsel)
	}
	return err
}
