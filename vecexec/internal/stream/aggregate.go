package stream

import (
	"cmp"
	"slices"

	"github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/internal/eval"
	"github.com/rellab-db/rellab/internal/hashing"
	"github.com/rellab-db/rellab/internal/streaming"
	"github.com/rellab-db/rellab/vecexec/internal/aggregation"
	"github.com/rellab-db/rellab/vecexec/internal/grouping"
	"github.com/rellab-db/rellab/vecexec/internal/pipeline"
	"github.com/rellab-db/rellab/vector"
)

// paneState is the state of an aggregation by windows: the groups of each window that is open, and no rows.
type paneState struct {
	*operator
	spec        algebra.AggregateSpec
	aggregation *aggregation.Incremental
	// panes are in order, and filling has those that may get more rows.
	panes   []*pane
	filling map[paneKey]*pane
	bytes   int
	// overlapping is set if the panes are slices of these windows.
	overlapping *algebra.TimeWindow
}

// pane is the groups that have the same value in the column that the aggregation waits for.
type pane struct {
	paneKey
	*grouping.Groups
	bytes int
	// rows is its part of the current batch.
	rows []int32
}

// paneKey is the value of that column, and when the pane is to be emitted, which differs only for a slice.
type paneKey struct{ time, due int64 }

func newAggregateState(o *operator, r *algebra.Aggregate, overlapping *algebra.TimeWindow) state {
	if o.inlets[0].clock.Span == 0 { // Each time has so few rows that a pane would be larger.
		return newReleaser(o, r)
	}
	spec := r.AggregateSpec
	if overlapping != nil {
		spec.Keys = algebra.SetOf(spec.Keys...).Minus(algebra.SetOf(overlapping.Added()...)).Pick(spec.Keys)
	}
	s := &paneState{
		operator: o, spec: spec, aggregation: aggregation.NewIncremental(o.config.Runtime, spec),
		filling: make(map[paneKey]*pane), overlapping: overlapping,
	}
	if overlapping == nil {
		return s
	}
	o.inlets[0].allowedLateness = streaming.Forever // The windows say which rows are late, and not the slices.
	return &sliceState{s}
}

// pane returns the pane for a row with some time and floor, or nil if the row is late.
func (s *paneState) pane(time, floor int64) *pane {
	key := paneKey{time, time}
	if w := s.overlapping; w != nil {
		key.due = w.FirstEnd(max(time, floor) - 1)
		if w.StartOf(key.due) >= time {
			return nil
		}
	}
	p := s.filling[key]
	if p == nil {
		p = &pane{paneKey: key, Groups: s.aggregation.NewGroups()}
		// Slices of one time are made in the order of their floors.
		at, _ := slices.BinarySearchFunc(s.panes, time+1, func(other *pane, after int64) int { return cmp.Compare(other.time, after) })
		s.filling[key], s.panes = p, slices.Insert(s.panes, at, p)
	}
	return p
}

func (s *paneState) accept(input *inlet, in *eval.Batch) pipeline.Push {
	column, part := in.Column(input.by), eval.NewBatch(in)
	addTo := s.aggregation.Compile(part)
	add := func(p *pane, rows []int32) error {
		part.Pick(rows)
		err := addTo(p.Groups)
		const bytesPerPane = 1024
		size := p.Bytes() + bytesPerPane
		s.bytes, p.bytes = s.bytes+size-p.bytes, size
		return err
	}
	var touched []*pane
	return func() error {
		times := inMicros(column.Get())
		if bounds := times.Limits(); bounds.Min == bounds.Max && len(input.floors) == 0 {
			return add(s.pane(bounds.Min, streaming.Never), nil)
		}
		touched = s.split(input, times.Ints(), touched[:0])
		for _, p := range touched {
			rows := p.rows
			p.rows = p.rows[:0]
			if err := add(p, rows); err != nil {
				return err
			}
		}
		return nil
	}
}

// split gives each pane its rows of a batch, and appends those that have any to touched.
func (s *paneState) split(input *inlet, times []int64, touched []*pane) []*pane {
	// recent is a small cache that saves most rows a map lookup, even when the rows of several windows alternate.
	var recent [64]*pane
	for row, time := range times {
		slot := &recent[hashing.Mix(0, uint64(time))%uint64(len(recent))]
		p := *slot
		if len(input.floors) > 0 && input.floors[row] != streaming.Never {
			p = s.pane(time, input.floors[row])
			if p == nil {
				input.reject(row)
				continue
			}
		} else if p == nil || p.time != time {
			p = s.pane(time, streaming.Never)
			*slot = p
		}
		if len(p.rows) == 0 {
			touched = append(touched, p)
		}
		p.rows = append(p.rows, int32(row))
	}
	return touched
}

func (s *paneState) advance(bounds []int64) error {
	if err := s.setStateSize(s.bytes); err != nil {
		return err
	}
	rows := pipeline.NewRowBuilder(s.out.columns)
	collect := func(chunks []*vector.Chunk) error {
		for _, chunk := range chunks {
			rows.AppendChunk(chunk)
		}
		return nil
	}
	var err error
	for err == nil && len(s.panes) > 0 && s.panes[0].due < bounds[0] {
		p := s.panes[0]
		s.panes[0], s.panes = nil, s.panes[1:]
		delete(s.filling, p.paneKey)
		s.bytes -= p.bytes
		err = s.aggregation.Emit([]*grouping.Groups{p.Groups}, collect)
	}
	if failure := s.emit(&pipeline.Relation{Chunk: rows.Chunk(), Schema: s.out.columns}); failure != nil {
		return failure
	}
	return err
}
