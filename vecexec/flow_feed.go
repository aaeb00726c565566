package vecexec

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/catalog"
	"github.com/rellab-db/rellab/internal/eval"
	"github.com/rellab-db/rellab/internal/streaming"
	"github.com/rellab-db/rellab/vecexec/internal/parallel"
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
	// fine is set once a time has had a part of a millisecond.
	fine, ended bool
	// stamps has the watermark just before each row of the chunk at hand, and late marks its late rows.
	stamps []int64
	late   []bool
}

// arrival is some rows, or with none the end of the stream.
type arrival struct {
	chunk *vector.Chunk
	err   error
}

// feedFor returns the feed of a watermark's table.
func (f *flow) feedFor(w *algebra.Watermark) *feed {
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
			err = send(arrival{chunk: slice(chunk, from, min(chunk.Len, from+mostRows))})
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
	reader, err := table.Source.Open(ctx, catalog.Request{Columns: table.Positions(), Streaming: true})
	if err != nil {
		return err
	}
	for part := 0; part < reader.Parts() && err == nil; part++ {
		err = reader.Read(ctx, part, func(chunk *vector.Chunk) error {
			suits := func(v *vector.Vector, c catalog.Column) bool { return v.Type == c.Type && v.Len == chunk.Len }
			if !slices.EqualFunc(chunk.Columns, table.Columns, suits) {
				return fmt.Errorf("the source of table %s gave other columns than it was asked for", table.Name)
			}
			return emit(chunk)
		})
	}
	return errors.Join(err, reader.Close())
}

// keepLiveTables reads into memory the sources that can be read only once, if a plan over tables may scan them again.
func (e *executor) keepLiveTables(plan algebra.Rel) error {
	if !e.readsLive {
		return nil
	}
	scans, repeats := make(map[*catalog.Table][]*algebra.Scan), false
	algebra.WalkAll(plan, func(r algebra.Rel) {
		if scan, ok := r.(*algebra.Scan); ok && catalog.IsLive(scan.Table.Source) {
			scans[scan.Table] = append(scans[scan.Table], scan)
		}
		repeats = repeats || !r.Props().IsClosed()
	})
	for table, all := range scans {
		if len(all) == 1 && !repeats {
			continue
		}
		whole := algebra.NewScan(table, table.Name, new(algebra.IDs))
		held := e.newHoard("the rows of "+table.Name+", which are read twice,", whole.Columns, 0)
		held.mustFit, e.shared[new(algebra.Shared)] = true, held
		if err := e.fill(held, whole, nil); err != nil {
			return err
		}
		e.snapshots[table] = held.rows.Chunk
	}
	return nil
}

// receive takes the rows of an arrival through the plan, and reports those that were late.
func (f *flow) receive(s *feed, a arrival) error {
	if a.chunk == nil {
		if s.ended = true; a.err == nil {
			s.watermark = streaming.Forever
		}
		f.burden = 0
		return nil
	}
	chunk, fault := s.stamp(a.chunk)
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
	if late != nil && f.late != nil {
		if err := f.late(s.table, take(chunk, late)); err != nil {
			return err
		}
	}
	if fault != nil {
		return errors.Join(fault, f.advance())
	}
	return nil
}

// stamp moves the watermark row by row. It returns the rows up to the first that has no time.
func (s *feed) stamp(chunk *vector.Chunk) (*vector.Chunk, error) {
	for i, source := range s.sources {
		source.Source = chunk.Columns[s.positions[i]]
	}
	s.stamps = vector.Sized(s.stamps, chunk.Len)
	for from := 0; from < chunk.Len; from += vector.BatchSize {
		s.batch.Range(from, min(chunk.Len, from+vector.BatchSize))
		values, err := s.marks.Plain()
		if err != nil {
			return slice(chunk, 0, from), fmt.Errorf("the watermark of %s: %w", s.table.Name, err)
		}
		times, marks, stamps := inMicros(values[0]), inMicros(values[1]).Ints(), s.stamps[from:]
		for row, time := range times.Ints() {
			if times.IsNull(row) {
				name := s.table.Columns[s.table.Watermark.Column].Name
				return slice(chunk, 0, from+row), fmt.Errorf("row %d of the stream %s has no time: %s is NULL", s.rows+int64(from+row)+1, s.table.Name, name)
			}
			stamps[row], s.fine = s.watermark, s.fine || time%algebra.Millisecond != 0 || values[0] != times && timedRowAt(values[0], row, 0).nanos != 0
			if mark := marks[row]; mark > s.watermark && !values[1].IsNull(row) {
				s.raise(mark)
			}
		}
	}
	s.rows += int64(chunk.Len)
	return chunk, nil
}

// raise moves the watermark up to a mark. A watermark on a whole millisecond stands for all of that,
// as in Flink. So once times are finer it stays just short of those, and within one it does not move.
func (s *feed) raise(mark int64) {
	if s.fine && mark%algebra.Millisecond == 0 {
		mark--
	}
	if streaming.After(mark) >= streaming.After(s.watermark) {
		s.watermark = mark
	}
}

// markLate notes that a row of the chunk at hand is late.
func (s *feed) markLate(row int32) {
	if s.late == nil {
		s.late = make([]bool, len(s.stamps))
	}
	s.late[row] = true
}
