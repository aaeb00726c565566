package vecexec

import (
	"errors"
	"math"

	"github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/internal/eval"
	"github.com/rellab-db/rellab/vecexec/internal/order"
	"github.com/rellab-db/rellab/vector"
)

var errWindowRange = errors.New("a window of time starts or ends outside the range of timestamps")

func (e *executor) timeWindow(r *algebra.TimeWindow, d demand, out output) error {
	if r.Kind == algebra.Session {
		d, out = e.applyHere(d, algebra.ColSet{}, out)
		return e.sessions(r, d.cols, out)
	}
	d, out = e.applyHere(d, r.Input.Props().Cols, out)
	d.cols = d.cols.With(r.Time.ID)
	return e.run(r.Input, d, out.after(func(w *worker, in *eval.Batch, next consumer) push {
		a := newAssigner(r, eval.NewBatch(in))
		a.pass = next(w, a.out)
		times := in.Column(r.Time)
		return func() error { return a.assign(times.Get()) }
	}))
}

// assigner pairs the rows of a batch with their windows.
type assigner struct {
	algebra.TimeWindowSpec
	out          *eval.Batch
	pass         push
	columns      [3]*eval.Column
	rows         []int32
	starts, ends []int64
	lasts        []int64
}

func newAssigner(r *algebra.TimeWindow, out *eval.Batch) *assigner {
	a := &assigner{TimeWindowSpec: r.TimeWindowSpec, out: out}
	for i, c := range r.Added() {
		a.columns[i] = out.Add(c, nil)
	}
	return a
}

func (a *assigner) assign(times *vector.Vector) error {
	// The times from low up to high have the same first window, which spares most rows a division.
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
			a.add(int32(row), start, end)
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

func (a *assigner) add(row int32, start, end int64) {
	a.rows, a.starts, a.ends = append(a.rows, row), append(a.starts, start), append(a.ends, end)
}

func (a *assigner) flush(times *vector.Vector) error {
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

func (a *assigner) setColumns() error {
	a.lasts = vector.Sized(a.lasts, len(a.ends))
	for i, end := range a.ends {
		a.lasts[i] = end - algebra.Millisecond*ticksPerMicro(a.Time)
	}
	for i, values := range [...][]int64{a.starts, a.ends, a.lasts} {
		v := vector.Wrap(a.Time.Type(), vector.Ints, values)
		if v.Bounds = v.Measure(); !v.Type.Range().Covers(v.Bounds) {
			return errWindowRange
		}
		a.columns[i].Source = v
	}
	return nil
}

// ticksPerMicro returns how many units of a column of times make a microsecond.
func ticksPerMicro(time *algebra.Column) int64 { return int64(vector.Pow10(int(time.Type().Scale)).Lo) }

// sessionGap returns the gap that ends a session, in the unit of its times. Sessions must end within 64 bits of that unit.
func sessionGap(r *algebra.TimeWindow, times *vector.Vector) (int64, error) {
	if !r.Time.Type().HasNanos() {
		return r.Size, nil
	}
	gap, fits := vector.JoinNanos(r.Size, 0).Int64()
	if !fits || times.Layout == vector.Wides || times.Limits().Max > math.MaxInt64-gap {
		return 0, errors.New("a session of times in nanoseconds must lie within the years 1677 to 2262; cast the time to TIMESTAMP")
	}
	return gap, nil
}

// sessions sorts the rows of a table by partition and time, and cuts them at the gaps.
func (e *executor) sessions(r *algebra.TimeWindow, cols algebra.ColSet, out output) error {
	const bytesPerRow = 64 // to sort, and for the windows
	held := e.newHoard("a session window", cols.Union(r.Props().Uses).Pick(r.Input.Props().Output), bytesPerRow)
	defer held.close()
	held.mustFit = true
	if err := e.fill(held, algebra.NewFilter(r.Input, algebra.Conjuncts{algebra.IsNotNull(r.Time)}), nil); err != nil || held.rows.Len == 0 {
		return err
	}
	var keys []algebra.SortKey
	for _, c := range r.Partition {
		keys = append(keys, algebra.SortKey{Col: c})
	}
	sorted, err := order.Sort(e.team, held.rows.sortKeys(append(keys, algebra.SortKey{Col: r.Time})), held.rows.Len)
	if err != nil {
		return err
	}
	firsts, err := e.partitionStarts(held.rows, r.Partition, sorted)
	if err != nil {
		return err
	}
	a, times := newAssigner(r, eval.NewBatch(nil)), held.rows.vector(r.Time)
	gap, err := sessionGap(r, times)
	if err != nil {
		return err
	}
	for from, to := 0, 1; from < len(sorted); to++ {
		end := times.Int(int(sorted[to-1])) + gap
		if to == len(sorted) || firsts[to] || times.Int(int(sorted[to])) > end {
			for start := times.Int(int(sorted[from])); from < to; from++ {
				a.add(sorted[from], start, end)
			}
		}
	}
	rows, err := a.result(held.rows)
	if err != nil {
		return err
	}
	return e.scan(rows.columns, []*vector.Chunk{rows.Chunk}, demand{cols: cols}, out)
}

// result returns the rows of source that were added, with their windows.
func (a *assigner) result(source *relation) (*relation, error) {
	if err := a.setColumns(); err != nil {
		return nil, err
	}
	chunk := take(source.Chunk, a.rows)
	for _, column := range a.columns {
		chunk.Columns = append(chunk.Columns, column.Source)
	}
	return &relation{chunk, append(source.columns[:len(source.columns):len(source.columns)], a.Added()...)}, nil
}
