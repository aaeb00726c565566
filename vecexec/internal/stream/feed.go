package stream

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/catalog"
	"github.com/rellab-db/rellab/internal/eval"
	"github.com/rellab-db/rellab/internal/slice"
	"github.com/rellab-db/rellab/internal/streaming"
	"github.com/rellab-db/rellab/vecexec/internal/parallel"
	"github.com/rellab-db/rellab/vecexec/internal/pipeline"
	"github.com/rellab-db/rellab/vector"
)

// feed is one stream. It is read once, with all its columns, however many scans the plan has of it.
type feed struct {
	table    *catalog.Table
	live     bool
	arrivals chan arrival
	routes   []*route
	// marks computes the watermark's expression on batch, whose sources are the columns at positions.
	batch     *eval.Batch
	marks     *eval.List
	sources   []*eval.Column
	positions []int

	rows      int64
	watermark int64
	// submillisecond is set once a time has had a fraction of a millisecond.
	submillisecond, ended bool
	// watermarks has the watermark just before each row of the current chunk, and late marks its late rows.
	watermarks []int64
	late       []bool
}

// arrival is some rows of a stream. If chunk is nil the stream has ended, with err if it failed.
type arrival struct {
	chunk *vector.Chunk
	err   error
}

// feedFor returns the feed of a watermark's table.
func (f *dataflow) feedFor(w *algebra.Watermark) *feed {
	scan := w.Input.(*algebra.Scan)
	if i := slices.IndexFunc(f.feeds, func(source *feed) bool { return source.table == scan.Table }); i >= 0 {
		return f.feeds[i]
	}
	source := &feed{
		table: scan.Table, live: catalog.IsLive(scan.Table.Source), arrivals: make(chan arrival, 2),
		batch: eval.NewBatch(nil), positions: scan.Positions, watermark: streaming.Never,
	}
	for _, c := range scan.Columns {
		source.sources = append(source.sources, source.batch.Add(c, nil))
	}
	source.marks = source.batch.CompileList([]algebra.Expr{w.Time, w.Mark})
	f.feeds = append(f.feeds, source)
	return source
}

// isDone reports whether the stream has ended, or only leads to limits that have all their rows.
func (s *feed) isDone() bool {
	if !s.ended && !slices.ContainsFunc(s.routes, (*route).isWanted) {
		s.ended, s.watermark = true, streaming.Forever
	}
	return s.ended
}

// read sends the rows of the table, which are snapshot if that is set. It goes only as fast as they are taken.
func (s *feed) read(ctx context.Context, snapshot *vector.Chunk, ready chan<- struct{}) {
	send := func(a arrival) error {
		select {
		case s.arrivals <- a:
		case <-ctx.Done():
			return ctx.Err()
		}
		select {
		case ready <- struct{}{}:
		default:
		}
		return nil
	}
	emit := func(chunk *vector.Chunk) (err error) {
		const mostRows = 4 * vector.BatchSize
		for from := 0; from < chunk.Len && err == nil; from += mostRows {
			err = send(arrival{chunk: pipeline.Slice(chunk, from, min(chunk.Len, from+mostRows))})
		}
		return err
	}
	_ = send(arrival{err: parallel.Guard(func() error { // If this fails, the query has ended.
		if snapshot != nil {
			return emit(snapshot)
		}
		return readInOrder(ctx, s.table, emit)
	})})
}

// readInOrder passes all columns of a table to emit, part after part.
func readInOrder(ctx context.Context, table *catalog.Table, emit func(*vector.Chunk) error) error {
	positions := table.Positions()
	reader, err := table.Source.Open(ctx, catalog.Request{Columns: positions, Streaming: true})
	if err != nil {
		return err
	}
	for part := 0; part < reader.Parts() && err == nil; part++ {
		err = reader.Read(ctx, part, func(chunk *vector.Chunk) error {
			if err := pipeline.CheckSource(table, positions, chunk); err != nil {
				return err
			}
			return emit(chunk)
		})
	}
	return errors.Join(err, reader.Close())
}

// receive takes the rows of an arrival through the plan, and reports those that were late.
func (f *dataflow) receive(s *feed, a arrival) error {
	if a.chunk == nil {
		s.ended = true
		if a.err == nil {
			s.watermark = streaming.Forever
		}
		f.rescanned = 0
		return nil
	}
	chunk, fault := s.assignWatermarks(a.chunk)
	s.late, f.arrived = nil, f.arrived+chunk.Len
	for _, r := range s.routes {
		if err := r.pushFrom(s, chunk); err != nil {
			return err
		}
	}
	var late []int32
	for row, isLate := range s.late {
		if isLate {
			late = append(late, int32(row))
		}
	}
	if late != nil && f.config.Late != nil {
		if err := f.config.Late(s.table, pipeline.Take(chunk, late)); err != nil {
			return err
		}
	}
	if fault != nil {
		return errors.Join(fault, f.advance())
	}
	return nil
}

// assignWatermarks advances the watermark row by row. If a row has no event time, it returns the rows before that one,
// and an error.
func (s *feed) assignWatermarks(chunk *vector.Chunk) (*vector.Chunk, error) {
	for i, source := range s.sources {
		source.Source = chunk.Columns[s.positions[i]]
	}
	s.watermarks = slice.Sized(s.watermarks, chunk.Len)
	for from := 0; from < chunk.Len; from += vector.BatchSize {
		s.batch.Range(from, min(chunk.Len, from+vector.BatchSize))
		values, err := s.marks.Plain()
		if err != nil {
			return pipeline.Slice(chunk, 0, from), fmt.Errorf("the watermark of %s: %w", s.table.Name, err)
		}
		times, marks, watermarks := inMicros(values[0]), inMicros(values[1]).Ints(), s.watermarks[from:]
		for row, time := range times.Ints() {
			if times.IsNull(row) {
				name := s.table.Columns[s.table.Watermark.Column].Name
				fault := fmt.Errorf("row %d of the stream %s has no time: %s is NULL", s.rows+int64(from+row)+1, s.table.Name, name)
				return pipeline.Slice(chunk, 0, from+row), fault
			}
			watermarks[row] = s.watermark
			s.submillisecond = s.submillisecond || time%algebra.Millisecond != 0 ||
				values[0] != times && timedRowAt(values[0], row, 0).nanos != 0
			if mark := marks[row]; mark > s.watermark && !values[1].IsNull(row) {
				s.raise(mark)
			}
		}
	}
	s.rows += int64(chunk.Len)
	return chunk, nil
}

// raise advances the watermark to a mark. As in Flink, a watermark on a whole millisecond covers all of that
// millisecond. So once times have fractions it stays just below whole milliseconds, and it never moves back by that
// rule.
func (s *feed) raise(mark int64) {
	if s.submillisecond && mark%algebra.Millisecond == 0 {
		mark--
	}
	if streaming.After(mark) >= streaming.After(s.watermark) {
		s.watermark = mark
	}
}

// markLate notes that a row of the current chunk is late.
func (s *feed) markLate(row int32) {
	if s.late == nil {
		s.late = make([]bool, len(s.watermarks))
	}
	s.late[row] = true
}

// watermarkOf returns the current watermark of a stream.
func (f *dataflow) watermarkOf(w *algebra.Watermark) int64 { return f.feedFor(w).watermark }
