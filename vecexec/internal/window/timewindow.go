package window

import (
	"errors"

	"github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/internal/eval"
	"github.com/rellab-db/rellab/internal/slice"
	"github.com/rellab-db/rellab/vecexec/internal/pipeline"
	"github.com/rellab-db/rellab/vector"
)

// ErrTimeRange is the error of a window whose start or end no timestamp can hold.
var ErrTimeRange = errors.New("a window of time starts or ends outside the range of timestamps")

// RunTimeWindow pushes each row once for every window of time that it belongs to, with the columns of that window.
func (e Executor) RunTimeWindow(r *algebra.TimeWindow, d pipeline.Demand, out pipeline.Output) error {
	if r.Kind == algebra.Session {
		d, out = e.Runtime.ApplyHere(d, algebra.ColSet{}, out)
		return e.sessions(r, d.Cols, out)
	}
	d, out = e.Runtime.ApplyHere(d, r.Input.Props().Cols, out)
	d.Cols = d.Cols.With(r.Time.ID)
	return e.Inputs.Run(r.Input, d, out.After(func(w *pipeline.Worker, in *eval.Batch, next pipeline.Consumer) pipeline.Push {
		a := NewAssigner(r, eval.NewBatch(in))
		a.pass = next(w, a.out)
		times := in.Column(r.Time)
		return func() error { return a.assign(times.Get()) }
	}))
}

// Assigner pairs the rows of a batch with their windows.
type Assigner struct {
	algebra.TimeWindowSpec
	out          *eval.Batch
	pass         pipeline.Push
	columns      [3]*eval.Column
	rows         []int32
	starts, ends []int64
	lasts        []int64
}

// NewAssigner returns an assigner that adds the window's columns to the batch out.
func NewAssigner(r *algebra.TimeWindow, out *eval.Batch) *Assigner {
	a := &Assigner{TimeWindowSpec: r.TimeWindowSpec, out: out}
	for i, c := range r.Added() {
		a.columns[i] = out.Add(c, nil)
	}
	return a
}

func (a *Assigner) assign(times *vector.Vector) error {
	// The times from low up to high have the same first window, which saves a division for most rows.
	var low, high, start int64
	for row, time := range times.Ints() {
		if times.IsNull(row) {
			continue
		}
		if time < low || time >= high {
			high = a.FirstEnd(time)
			low, start = high-a.Step, a.StartOf(high)
		}
		for start, end := start, high; start <= time && end-start <= a.Size; end += a.Step {
			a.Add(int32(row), start, end)
			if a.Kind != algebra.Cumulate {
				start += a.Step
			}
			if len(a.rows) == vector.BatchSize {
				if err := a.flush(times); err != nil {
					return err
				}
			}
		}
	}
	return a.flush(times)
}

// Add pairs a row with the window from start to end.
func (a *Assigner) Add(row int32, start, end int64) {
	a.rows, a.starts, a.ends = append(a.rows, row), append(a.starts, start), append(a.ends, end)
}

func (a *Assigner) flush(times *vector.Vector) error {
	if len(a.rows) == 0 {
		return nil
	}
	if err := a.setColumns(); err != nil {
		return err
	}
	rows := a.rows
	a.rows, a.starts, a.ends = a.rows[:0], a.starts[:0], a.ends[:0]
	if a.Kind == algebra.Tumble && len(rows) == times.Len {
		rows = nil
	}
	a.out.Pick(rows)
	return a.pass()
}

func (a *Assigner) setColumns() error {
	a.lasts = slice.Sized(a.lasts, len(a.ends))
	for i, end := range a.ends {
		a.lasts[i] = end - algebra.Millisecond*TicksPerMicro(a.Time)
	}
	for i, values := range [...][]int64{a.starts, a.ends, a.lasts} {
		v := vector.Wrap(a.Time.Type(), vector.Ints, values)
		v.Bounds = v.Measure()
		if !v.Type.Range().Covers(v.Bounds) {
			return ErrTimeRange
		}
		a.columns[i].Source = v
	}
	return nil
}

// TicksPerMicro returns how many units of a column of times make a microsecond.
func TicksPerMicro(time *algebra.Column) int64 { return int64(vector.Pow10(int(time.Type().Scale)).Lo) }

// Result returns the rows of source that were added, each with the columns of its window.
func (a *Assigner) Result(source *pipeline.Relation) (*pipeline.Relation, error) {
	if err := a.setColumns(); err != nil {
		return nil, err
	}
	chunk := pipeline.Take(source.Chunk, a.rows)
	for _, column := range a.columns {
		chunk.Columns = append(chunk.Columns, column.Source)
	}
	return &pipeline.Relation{Chunk: chunk, Schema: append(source.Schema[:len(source.Schema):len(source.Schema)], a.Added()...)}, nil
}

// Len returns how many rows have been added.
func (a *Assigner) Len() int { return len(a.rows) }
