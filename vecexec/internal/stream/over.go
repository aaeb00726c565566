package stream

import (
	"slices"

	"github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/internal/eval"
	"github.com/rellab-db/rellab/internal/slice"
	"github.com/rellab-db/rellab/internal/streaming"
	"github.com/rellab-db/rellab/vecexec/internal/frame"
	"github.com/rellab-db/rellab/vecexec/internal/order"
	"github.com/rellab-db/rellab/vecexec/internal/pipeline"
	"github.com/rellab-db/rellab/vector"
)

// overState is the state of window functions in the order of time. It computes them as for a table,
// over the rows that the clock has released and those earlier ones of their partitions that a frame
// can reach. A call that reaches back to the start has a running total instead.
type overState struct {
	*operator
	timeBuffer
	window *algebra.Window
	// framed is the calls that read earlier rows, and reach the furthest that one does.
	framed  algebra.WindowSpec
	reach   streaming.Reach
	running []*runningCall

	partitions map[string]*overPartition
	encoder    keyEncoder
}

type overPartition struct {
	// number is its group in the running totals.
	number int32
	// rows are the earlier ones in order, and then the fresh ones that are being computed.
	rows  []int32
	fresh []int32
	// count and peers count its rows so far, and their groups of peers.
	count, peers int64
}

func newOverState(o *operator, w *algebra.Window) state {
	if pipeline.IndexOf(w.Partition, o.By[0]) >= 0 {
		// With the time first, the order of the rows does not depend on which are released together.
		spec := w.WindowSpec
		spec.Partition = append([]*algebra.Column{o.By[0]}, algebra.SetOf(w.Partition...).Minus(o.By[0].Cols()).Pick(w.Partition)...)
		return newReleaser(o, algebra.NewWindow(spec, w.Input))
	}
	s := &overState{operator: o, window: w, framed: algebra.WindowSpec{Order: w.Order}, partitions: make(map[string]*overPartition)}
	s.backlog = newBacklog(o.inlets[0].columns)
	for _, call := range w.Calls {
		reach, _ := streaming.ReachOf(call) // The plan has no call without one.
		if reach.Running {
			s.running = append(s.running, newRunningCall(call))
			continue
		}
		s.framed.Calls = append(s.framed.Calls, call)
		s.reach.First, s.reach.Last = max(s.reach.First, reach.First), max(s.reach.Last, reach.Last)
		s.reach.Micros = max(s.reach.Micros, reach.Micros)
	}
	return s
}

func (s *overState) advance(bounds []int64) error {
	if released := s.queue.popBefore(bounds[0]); len(released) > 0 {
		rows, err := s.compute(released, bounds[0])
		if err == nil {
			err = s.emit(rows)
		}
		if err != nil {
			return err
		}
	}
	if s.needsCompaction() {
		s.compactPartitions(bounds[0])
	}
	const bytesPerPartition = 160
	return s.setStateSize(s.bytes(waitingBytesPerRow) + len(s.partitions)*(bytesPerPartition+32*len(s.running)))
}

// compute returns some rows, which are in order of time, with the results of the calls.
func (s *overState) compute(released []int32, bound int64) (*pipeline.Relation, error) {
	fresh := s.take(released)
	if len(s.window.Order) > 1 {
		sorted, err := order.Sort(s.config.Runtime.Team(), fresh.SortKeys(s.window.Order), fresh.Len)
		if err != nil {
			return nil, err
		}
		pipeline.Remap(sorted, released)
		released, fresh = sorted, s.take(sorted)
	}
	touched := s.partition(fresh)
	result := &pipeline.Relation{Chunk: &vector.Chunk{Len: fresh.Len, Columns: slices.Clone(fresh.Columns)}, Schema: slices.Clone(fresh.Schema)}
	err := s.addRunning(result, touched)
	if err == nil && len(s.framed.Calls) > 0 {
		err = s.addFramed(result, released, touched)
	}
	times := s.all().Column(s.By[0])
	for _, p := range touched {
		p.fresh = nil
		s.trim(p, times, bound)
	}
	return result, err
}

// partition gives each partition the places of its rows among fresh, and returns those that have any.
func (s *overState) partition(fresh *pipeline.Relation) (touched []*overPartition) {
	key := fresh.PlainColumns(s.window.Partition)
	for row := range fresh.Len {
		text := s.encoder.encode(key, row)
		p := s.partitions[string(text)]
		if p == nil {
			p = &overPartition{number: int32(len(s.partitions))}
			s.partitions[string(text)] = p
		}
		if p.fresh == nil {
			touched = append(touched, p)
		}
		p.fresh = append(p.fresh, int32(row))
	}
	return touched
}

func (s *overState) addFramed(result *pipeline.Relation, released []int32, touched []*overPartition) error {
	var sorted []int32
	var starts []bool
	places := make([]int32, len(released))
	for _, p := range touched {
		s.rescanned += len(p.rows)
		for _, row := range p.fresh {
			places[row], p.rows = int32(len(sorted)+len(p.rows)), append(p.rows, released[row])
		}
		starts = slice.Grown(starts, len(sorted)+len(p.rows))
		starts[len(sorted)], sorted = true, append(sorted, p.rows...)
	}
	computed := s.config.Runtime.NewAccount("a window")
	defer computed.Release()
	values, err := frame.Compute(s.config.Runtime.Team(), s.framed, func() *eval.Batch {
		batch := eval.NewBatch(nil)
		s.all().AddTo(batch)
		batch.Pair(nil, sorted)
		return batch
	}, starts, computed.Require)
	for i := 0; i < len(values) && err == nil; i++ {
		result.AddColumn(s.framed.Calls[i].Col, values[i].Take(places))
	}
	return err
}

// trim drops the rows of a partition that no frame can reach any more, once all future rows have times from bound on.
func (s *overState) trim(p *overPartition, times *vector.Vector, bound int64) {
	first, oldest := int(min(s.reach.First, int64(len(p.rows)))), streaming.Shifted(bound, -s.reach.Micros)
	to := first
	for int64(len(p.rows)-to) > s.reach.Last && timedRowAt(times, int(p.rows[to]), 0).time < oldest {
		to++
	}
	p.rows = slices.Delete(p.rows, first, to)
}

func (s *overState) compactPartitions(bound int64) {
	times := s.all().Column(s.By[0])
	for key, p := range s.partitions {
		s.trim(p, times, bound)
		if len(p.rows) == 0 && len(s.running) == 0 {
			delete(s.partitions, key)
		}
	}
	s.compact(func(visit func(*int32)) {
		s.queue.each(visit)
		for _, p := range s.partitions {
			for i := range p.rows {
				visit(&p.rows[i])
			}
		}
	})
	s.survivors += len(s.partitions) // Those had to be visited too.
}
