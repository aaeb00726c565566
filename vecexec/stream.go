package vecexec

import (
	"errors"
	"math"
	"slices"
	"sync"

	"github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/internal/eval"
	"github.com/rellab-db/rellab/vector"
)

// stream passes copies of r's rows to emit, in order, one call at a time, as they are computed.
func (e *executor) stream(r algebra.Rel, columns []*algebra.Column, emit func(*vector.Chunk) error) error {
	s := &sequencer{emit: emit, failed: math.MaxInt, room: 64 * e.team.Threads, bytesPerPlace: e.budget.Spare / 8}
	s.moved.L = &s.mutex
	out := newOutput(func(w *worker, in *eval.Batch) push {
		readers := readersOf(in, columns)
		return func() error {
			rows := newRowBuilder(columns)
			if err := rows.append(readers, in.Len); err != nil {
				return err
			}
			return s.put(w.morsel, rows.chunk(), rows.bytes)
		}
	}, s.end)
	if long := slices.DeleteFunc(slices.Clone(columns), func(c *algebra.Column) bool { return !c.Type().IsBytes() && !c.Type().IsNested() }); len(long) > 0 {
		out = out.after(e.limitingBytes(long))
	}
	return e.run(r, demand{cols: algebra.SetOf(columns...)}, out)
}

// limitingBytes returns the stage that cuts a batch whose values in some columns are large, for the sake of whoever copies them.
func (e *executor) limitingBytes(columns []*algebra.Column) stage {
	return func(w *worker, in *eval.Batch, next consumer) push {
		readers := readersOf(in, columns)
		return inParts(w, in, next, func() int {
			bytes := 0
			for _, reader := range readers {
				bytes += rowBytes(reader.Stored())
			}
			return max(1, in.Len/(bytes/e.budget.Spare+1))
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
	// room is the places left for parked chunks. A large chunk takes several.
	room, bytesPerPlace int
}

type parkedMorsel struct {
	chunks []*vector.Chunk
	places int
	ended  bool
}

// errOvertaken ends a morsel after an earlier one has failed. That one's error is the one reported.
var errOvertaken = errors.New("an earlier morsel failed")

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
	for morsel != s.head && morsel < s.failed && s.room <= 0 {
		s.moved.Wait()
	}
	switch {
	case morsel >= s.failed:
		return errOvertaken
	case morsel == s.head:
		return s.emit(chunk)
	}
	parked, places := s.park(morsel), 1+bytes/s.bytesPerPlace
	parked.chunks, parked.places = append(parked.chunks, chunk), parked.places+places
	s.room -= places
	return nil
}

func (s *sequencer) end(w *worker, err error) error {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	defer s.moved.Broadcast()
	if err == nil && w.morsel != s.head {
		s.park(w.morsel).ended = true
		return nil
	}
	for ended := true; err == nil && ended; {
		s.head++
		next := s.parked[s.head]
		if next == nil {
			break
		}
		delete(s.parked, s.head)
		ended, s.room = next.ended, s.room+next.places
		for i := 0; i < len(next.chunks) && err == nil; i++ {
			err = s.emit(next.chunks[i])
		}
	}
	if err != nil {
		s.failed = min(s.failed, w.morsel)
	}
	return err
}
