package stream

import (
	"cmp"
	"container/heap"
	"slices"

	"github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/internal/eval"
	"github.com/rellab-db/rellab/internal/streaming"
	"github.com/rellab-db/rellab/vecexec/internal/pipeline"
	"github.com/rellab-db/rellab/vecexec/internal/window"
)

// sessionState has the rows of the sessions that are open. A row at the very end of a session
// still extends it, so a session is emitted once the clock is past its end.
type sessionState struct {
	*operator
	window *algebra.TimeWindow
	rows   backlog
	// open has the sessions of each key, in order of their ends.
	open    map[string][]*session
	byEnd   sessionHeap
	encoder keyEncoder
	// made counts the sessions so far.
	made int64
	// gap ends a session. Like the sessions' starts and ends, it is in the unit of the rows' times.
	gap int64
}

type session struct {
	key        string
	start, end int64
	rows       []int32
	// queued is the end that the session had when it was last put in byEnd, and number breaks ties there.
	queued, number int64
}

func newSessionState(o *operator, w *algebra.TimeWindow) *sessionState {
	// A row that is behind is late only if it reaches no open session. With several streams
	// that would depend on how far the others have been read, so there it is late in any case.
	if in := o.inlets[0]; in.clock.Sources() == 1 {
		in.allowedLateness = streaming.Forever
	}
	return &sessionState{operator: o, window: w, rows: newBacklog(o.inlets[0].columns), open: make(map[string][]*session)}
}

func (s *sessionState) accept(input *inlet, in *eval.Batch) pipeline.Push {
	add, times, keys := s.rows.adding(in), in.Column(input.by), in.CompileList(algebra.Exprs(s.window.Partition))
	return func() error {
		key, err := keys.Plain()
		if err != nil {
			return err
		}
		if s.gap, err = window.SessionGap(s.window, times.Get()); err != nil {
			return err
		}
		first, err := add()
		for row, time := range times.Get().Ints() {
			// closed is the last end that the row cannot reach.
			closed := time - 1
			if len(input.floors) > 0 && input.floors[row] != streaming.Never {
				closed = s.inTicks(streaming.After(input.floors[row]))
			}
			if !s.assign(s.encoder.encode(key, row), first+int32(row), time, closed) {
				input.reject(row)
			}
		}
		return err
	}
}

// inTicks converts a time of the clock to the unit of the rows' times, or to the nearest end of time.
func (s *sessionState) inTicks(micros int64) int64 {
	ticks := window.TicksPerMicro(s.window.Time)
	return min(max(micros, streaming.Never/ticks), streaming.Forever/ticks) * ticks
}

// assign puts a row in a session, and merges all sessions that it connects. It reports false if the row's session
// would be closed already.
func (s *sessionState) assign(key []byte, row int32, time, closed int64) bool {
	sessions, end := s.open[string(key)], time+s.gap
	from, _ := slices.BinarySearchFunc(sessions, closed+1, func(a *session, least int64) int { return cmp.Compare(a.end, least) })
	to := from
	for to < len(sessions) && sessions[to].start <= end {
		to++
	}
	if from == to {
		if end <= closed {
			return false
		}
		s.made++
		added := &session{key: string(key), start: time, end: end, rows: []int32{row}, queued: end, number: s.made}
		s.open[added.key] = slices.Insert(sessions, from, added)
		heap.Push(&s.byEnd, added)
		return true
	}
	merged := sessions[from]
	for _, other := range sessions[from+1 : to] {
		merged.start, merged.end = min(merged.start, other.start), other.end
		merged.rows, other.rows = append(merged.rows, other.rows...), nil
	}
	merged.start, merged.end, merged.rows = min(merged.start, time), max(merged.end, end), append(merged.rows, row)
	if to > from+1 {
		s.open[merged.key] = slices.Delete(sessions, from+1, to)
	}
	return true
}

func (s *sessionState) advance(bounds []int64) error {
	complete := window.NewAssigner(s.window, eval.NewBatch(nil))
	for len(s.byEnd) > 0 && s.byEnd[0].queued < s.inTicks(bounds[0]) {
		first := s.byEnd[0]
		if first.rows != nil && first.queued < first.end {
			first.queued = first.end
			heap.Fix(&s.byEnd, 0)
			continue
		}
		heap.Pop(&s.byEnd)
		if first.rows == nil { // It was merged into another.
			continue
		}
		slices.Sort(first.rows)
		for _, row := range first.rows {
			complete.Add(row, first.start, first.end)
		}
		if sessions := s.open[first.key]; len(sessions) == 1 {
			delete(s.open, first.key)
		} else if at := slices.Index(sessions, first); at == 0 {
			s.open[first.key] = sessions[1:]
		} else {
			s.open[first.key] = slices.Delete(sessions, at, at+1)
		}
	}
	if complete.Len() > 0 {
		rows, err := complete.Result(s.rows.all())
		if err == nil {
			err = s.emit(rows)
		}
		if err != nil {
			return err
		}
	}
	if s.rows.needsCompaction() {
		s.rows.compact(func(visit func(*int32)) {
			for _, open := range s.byEnd {
				for i := range open.rows {
					visit(&open.rows[i])
				}
			}
		})
	}
	const bytesPerRow, bytesPerSession = 8, 160
	return s.setStateSize(s.rows.bytes(bytesPerRow) + len(s.byEnd)*bytesPerSession)
}

// sessionHeap implements [heap.Interface].
type sessionHeap []*session

func (h sessionHeap) Len() int      { return len(h) }
func (h sessionHeap) Swap(i, j int) { h[i], h[j] = h[j], h[i] }
func (h *sessionHeap) Push(x any)   { *h = append(*h, x.(*session)) }

func (h sessionHeap) Less(i, j int) bool {
	return h[i].queued < h[j].queued || h[i].queued == h[j].queued && h[i].number < h[j].number
}

func (h *sessionHeap) Pop() any {
	last := (*h)[len(*h)-1]
	*h = slices.Delete(*h, len(*h)-1, len(*h))
	return last
}
