package stream

import (
	"cmp"
	"slices"

	"github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/vecexec/internal/grouping"
	"github.com/rellab-db/rellab/vecexec/internal/pipeline"
	"github.com/rellab-db/rellab/vecexec/internal/window"
	"github.com/rellab-db/rellab/vector"
)

// sliceState aggregates by windows that overlap. Time is cut into slices, so that each window consists of whole
// slices. A row is added only to its slice, and a window merges its slices when it closes. See Li and others, "No
// Pane, No Gain". A row that is too late for some of its windows gets a separate slice, which is due later.
type sliceState struct{ *paneState }

// overlappingWindow returns the windows that an aggregation groups by, if slicing them is worthwhile, and otherwise
// nil.
func (f *dataflow) overlappingWindow(t *algebra.Timed) *algebra.TimeWindow {
	const fewestPerRow = 3
	a, isAggregate := t.Op.(*algebra.Aggregate)
	w, isWindow := t.Inputs()[0].(*algebra.TimeWindow)
	if !isAggregate || !isWindow || w.MostPerRow() < fewestPerRow || a.Sets != nil || a.SeesOrder() || f.config.Profiled {
		return nil
	}
	added, by := algebra.SetOf(w.Added()...), t.By[0].ID
	read := algebra.NewAggregate(algebra.AggregateSpec{Calls: a.Calls}, w).Props().Uses
	if !added.Has(by) || w.Kind == algebra.Cumulate && by == w.Start.ID || read.Intersects(added) {
		return nil
	}
	return w
}

// bySlices returns an aggregation over the slices of its windows. It has the same columns.
func bySlices(t *algebra.Timed, w *algebra.TimeWindow) *algebra.Timed {
	spec := w.TimeWindowSpec
	for spec.Step != 0 {
		spec.Size, spec.Step = spec.Step, spec.Size%spec.Step
	}
	spec.Kind, spec.Step = algebra.Tumble, spec.Size
	return algebra.NewTimed(algebra.WithInputs(t.Op, algebra.NewTimeWindow(spec, w.Input)), algebra.Timing{By: []*algebra.Column{w.End}})
}

func (s *sliceState) advance(bounds []int64) error {
	err, rows := s.setStateSize(s.bytes), pipeline.NewRowBuilder(s.out.columns)
	for err == nil && len(s.panes) > 0 {
		end := slices.MinFunc(s.panes, func(a, b *pane) int { return cmp.Compare(a.due, b.due) }).due
		if end >= bounds[0] {
			break
		}
		err = s.merge(end, &rows)
		if err == nil && rows.Len() >= vector.BatchSize {
			err, rows = s.emit(&pipeline.Relation{Chunk: rows.Chunk(), Schema: s.out.columns}), pipeline.NewRowBuilder(s.out.columns)
		}
	}
	return cmp.Or(s.emit(&pipeline.Relation{Chunk: rows.Chunk(), Schema: s.out.columns}), err)
}

// merge adds the rows of the window with an end, and drops the slices that no later one has.
func (s *sliceState) merge(end int64, rows *pipeline.RowBuilder) error {
	w := s.overlapping
	var parts []*grouping.Groups
	s.panes = slices.DeleteFunc(s.panes, func(p *pane) bool {
		if p.due != end {
			return false
		}
		if s.filling[p.paneKey] == p {
			delete(s.filling, p.paneKey)
		}
		parts, p.due = append(parts, p.Groups), end+w.Step
		if w.StartOf(p.due) < p.time {
			return false
		}
		s.bytes -= p.bytes
		return true
	})
	times := []int64{w.StartOf(end), end, end - algebra.Millisecond}
	if !w.End.Type().Range().Covers(vector.Between(times[0], end)) {
		return window.ErrTimeRange
	}
	collect := func(chunks []*vector.Chunk) error {
		for _, chunk := range chunks {
			result := &pipeline.Relation{Chunk: chunk, Schema: slices.Concat(s.spec.Keys, s.out.columns[len(s.out.columns)-len(s.spec.Calls):])}
			for i, c := range w.Added() {
				result.AddColumn(c, vector.Repeat(vector.IntValue(c.Type(), times[i]), chunk.Len))
			}
			rows.AppendChunk(result.Project(s.out.columns, s.out.columns).Chunk)
		}
		return nil
	}
	merged, err := s.aggregation.Merge(parts)
	if err != nil {
		return err
	}
	return s.aggregation.Emit(merged, collect)
}
