package stream

import (
	"slices"

	"github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/internal/eval"
	"github.com/rellab-db/rellab/internal/streaming"
	"github.com/rellab-db/rellab/vecexec/internal/join"
	"github.com/rellab-db/rellab/vecexec/internal/pipeline"
	"github.com/rellab-db/rellab/vector"
)

// intervalJoin is the state of a join of two streams, a symmetric hash join. Each batch probes the rows that the other
// side has kept. It is then kept itself, until the other side's clock has passed all the times that it could match.
type intervalJoin struct {
	*operator
	join  *algebra.Join
	sides [2]*joinSide
}

// joinSide keeps rows in runs, each with the index of an ordinary join. A run is merged with the
// later ones once those are much longer, so there are few, and each row is indexed a few times.
type joinSide struct {
	*inlet
	side algebra.Side
	// A row matches those of the other side whose times are from near to far after its own.
	near, far int64
	runs      []*joinRun
	// preserved is set if the result includes rows of this side that have no match.
	preserved bool
}

type joinRun struct {
	*pipeline.Relation
	times []int64
	span  vector.Bounds
	// floors is nil, or has for each row what [inlet.floors] had.
	floors  []int64
	matched []bool
	matcher *join.Matcher
	// pending has the rows that may yet be emitted for their lack of a match.
	pending timeQueue
}

func newIntervalJoin(o *operator, j *algebra.Join) *intervalJoin {
	s := &intervalJoin{operator: o, join: j}
	s.sides[0] = &joinSide{inlet: o.inlets[0], side: algebra.Left, near: o.Low, far: o.High}
	s.sides[1] = &joinSide{inlet: o.inlets[1], side: algebra.Right, near: -o.High, far: -o.Low}
	for _, side := range s.sides {
		side.allowedLateness, side.preserved = streaming.Grace(o.Timed, side.clock), j.Kind.Preserves(side.side)
	}
	return s
}

func (s *intervalJoin) accept(input *inlet, in *eval.Batch) pipeline.Push {
	own, other := s.sides[input.index], s.sides[1-input.index]
	return pipeline.CopyBatches(in, input.columns, func(chunk *vector.Chunk) error {
		run := own.newRun(chunk, slices.Clone(input.floors), make([]bool, in.Len))
		for _, kept := range other.runs {
			if kept.span.Min <= run.span.Max+own.far && kept.span.Max >= run.span.Min+own.near {
				if err := s.match(own, other, run, kept); err != nil {
					return err
				}
			}
		}
		own.runs = append(own.runs, run.queuePending(own))
		return nil
	})
}

func (s *joinSide) newRun(chunk *vector.Chunk, floors []int64, matched []bool) *joinRun {
	run := &joinRun{Relation: &pipeline.Relation{Chunk: chunk, Schema: s.columns}, floors: floors, matched: matched}
	times := inMicros(run.PlainColumns([]*algebra.Column{s.by})[0])
	run.times, run.span = times.Ints(), times.Measure()
	return run
}

// queuePending queues the rows of a preserved side, to be emitted if they expire without a match.
func (r *joinRun) queuePending(side *joinSide) *joinRun {
	for row := 0; side.preserved && row < r.Len; row++ {
		r.pending.push(timedRow{time: r.times[row], row: int32(row)})
	}
	return r
}

// sees reports whether a row arrived in time to match one of the other side, which is kept until some time.
func (r *joinRun) sees(row int32, keptUntil int64) bool {
	return len(r.floors) == 0 || r.floors[row] <= keptUntil
}

// match emits the matches between a new run of one side and a kept one of the other.
func (s *intervalJoin) match(own, other *joinSide, run, kept *joinRun) error {
	if kept.matcher == nil {
		kept.matcher = join.NewMatcher(s.config.Runtime, s.config.LargestTable, kept.Relation, algebra.SetOf(own.columns...), s.join.On)
	}
	batch := eval.NewBatch(nil)
	run.AddTo(batch)
	batch.Range(0, run.Len)
	return kept.matcher.EachMatch(batch, func(newRows, keptRows []int32) error {
		n := 0
		for i, row := range newRows {
			keptRow := keptRows[i]
			if !run.sees(row, kept.times[keptRow]+other.far) || !kept.sees(keptRow, run.times[row]+own.far) {
				continue
			}
			leftWasMatched := own.side == algebra.Left && run.matched[row] || other.side == algebra.Left && kept.matched[keptRow]
			run.matched[row], kept.matched[keptRow] = true, true
			if s.join.Kind.OutputsRight() || s.join.Kind == algebra.SemiJoin && !leftWasMatched {
				newRows[n], keptRows[n] = row, keptRow
				n++
			}
		}
		if n == 0 {
			return nil
		}
		columns := slices.Concat(pipeline.Take(run.Chunk, newRows[:n]).Columns, pipeline.Take(kept.Chunk, keptRows[:n]).Columns)
		return s.emit(&pipeline.Relation{Chunk: &vector.Chunk{Len: n, Columns: columns}, Schema: slices.Concat(own.columns, other.columns)})
	})
}

func (s *intervalJoin) advance(bounds []int64) error {
	bytes := 0
	for i, side := range s.sides {
		// The rows before this time can match no row to come.
		expired := streaming.Shifted(bounds[1-i], -side.far)
		for _, run := range side.runs {
			if err := s.emitUnmatched(side, run, run.pending.popBefore(expired)); err != nil {
				return err
			}
		}
		side.compact(expired)
		for _, run := range side.runs {
			bytes += pipeline.Footprint(run.Chunk) + run.Len*(join.IndexBytesPerRow+waitingBytesPerRow)
		}
	}
	return s.setStateSize(bytes)
}

// emitUnmatched is given rows that can find no more matches. It emits those that found none, or for a mark join all,
// with their marks.
func (s *intervalJoin) emitUnmatched(side *joinSide, run *joinRun, rows []int32) error {
	if s.join.Mark == nil {
		rows = slices.DeleteFunc(rows, func(row int32) bool { return run.matched[row] })
	}
	if len(rows) == 0 {
		return nil
	}
	result := &pipeline.Relation{Chunk: pipeline.Take(run.Chunk, rows), Schema: slices.Clip(side.columns)}
	for _, c := range s.join.Props().Cols.Minus(algebra.SetOf(side.columns...)).Pick(s.out.columns) {
		v := vector.Repeat(vector.NullOf(c.Type()), len(rows))
		if s.join.Mark != nil {
			v = vector.New(vector.Boolean, len(rows))
			for i, row := range rows {
				v.Ints()[i] = vector.Bit(run.matched[row])
			}
		}
		result.Columns = append(result.Columns, v)
		result.Schema = append(result.Schema, c)
	}
	return s.emit(result)
}

// compact drops the runs that have expired, and merges one with the later ones if those have outgrown it.
func (s *joinSide) compact(expired int64) {
	s.runs = slices.DeleteFunc(s.runs, func(run *joinRun) bool { return run.span.Max < expired })
	const ratio = 3
	first, after := len(s.runs), 0
	for i, run := range slices.Backward(s.runs) {
		if after >= ratio*run.Len {
			first = i
		}
		after += run.Len
	}
	if first == len(s.runs) {
		return
	}
	rows := pipeline.NewRowBuilder(s.columns)
	var floors []int64
	var matched []bool
	for _, run := range s.runs[first:] {
		var live []int32
		for row, time := range run.times {
			if time < expired {
				continue
			}
			if len(run.floors) > 0 && run.floors[row] != streaming.Never {
				floors = append(padded(floors, len(matched)), run.floors[row])
			}
			live = append(live, int32(row))
			matched = append(matched, run.matched[row])
		}
		rows.AppendChunk(pipeline.Take(run.Chunk, live))
	}
	if floors != nil {
		floors = padded(floors, rows.Len())
	}
	s.runs = slices.Replace(s.runs, first, len(s.runs), s.newRun(rows.Chunk(), floors, matched).queuePending(s))
}

// padded extends floors to n rows. The added rows are not behind.
func padded(floors []int64, n int) []int64 {
	for len(floors) < n {
		floors = append(floors, streaming.Never)
	}
	return floors
}
