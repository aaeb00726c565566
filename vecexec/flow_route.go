package vecexec

import (
	"cmp"
	"slices"

	"github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/function"
	"github.com/rellab-db/rellab/internal/eval"
	"github.com/rellab-db/rellab/internal/streaming"
	"github.com/rellab-db/rellab/vector"
)

// route is the operators without state from a stream, or from a Timed, up to an inlet.
// It is an ordinary plan that scans a work table, and passes on the place of each row in that.
type route struct {
	*flow
	plan algebra.Rel
	// work is nil for a table that a union puts beside streams.
	work    *algebra.WorkTable
	columns []*algebra.Column
	to      *inlet
	// shuffles is set if the rows may come out in another order than they went in.
	shuffles bool

	// origin and source are set for a route from a stream. outcomes then says what became of each row.
	origin   *algebra.Watermark
	source   *feed
	outcomes []outcome
}

// outcome is what became of a row, which may have been made into several. It is late if all of those were.
type outcome uint8

const (
	dropped outcome = 1 << iota
	admitted
)

// connect makes the routes from each origin in r to an inlet. above is the operators between r and that.
func (f *flow) connect(r algebra.Rel, above []algebra.Rel, to *inlet) {
	if r.Props().Streams && !algebra.Is[*algebra.Timed](r) && !algebra.Is[*algebra.Watermark](r) {
		for _, input := range r.Inputs() {
			if input.Props().Streams || algebra.Is[*algebra.SetOp](r) {
				f.connect(input, append(slices.Clip(above), r), to)
			}
		}
		return
	}
	way := &route{flow: f, to: to, columns: r.Props().Output, work: new(algebra.WorkTable)}
	way.plan = algebra.NewWorkScan(way.work, append(slices.Clip(way.columns), f.place))
	switch r := r.(type) {
	case *algebra.Watermark:
		way.origin, way.source = r, f.feedFor(r)
		way.source.routes = append(way.source.routes, way)
		f.profile.share(r.Input, r)
	case *algebra.Timed:
		f.newOperator(r, way)
	default:
		way.work, way.plan = nil, algebra.Extend(r, algebra.Item{Col: f.place, Expr: algebra.Null(vector.Integer)})
	}
	if way.work != nil {
		f.profile.share(way.plan, r)
	}
	for _, next := range slices.Backward(above) {
		way.plan = way.through(next, r)
		f.profile.share(way.plan, next)
		r = next
	}
	f.routes = append(f.routes, way)
}

// through returns an operator with the route so far in place of its input from.
func (r *route) through(op, from algebra.Rel) algebra.Rel {
	place := algebra.Item{Col: r.place, Expr: r.place}
	switch op := op.(type) {
	case *algebra.Project:
		return algebra.NewProject(r.plan, append(slices.Clip(op.Items), place))
	case *algebra.SetOp:
		branch := op.Branches[slices.Index(op.Inputs(), from)]
		return algebra.NewProject(r.plan, append(renaming(op.Columns, branch), place))
	case *algebra.VersionJoin:
		return r.through(op.Expanded, from)
	case *algebra.Join:
		spec, table := op.JoinSpec, op.Right
		if spec.Build, spec.Method = algebra.Right, algebra.HashJoin; from == op.Right {
			spec.Build, table = algebra.Left, op.Left
		}
		if table.Props().Traits.Has(function.Volatile) && table.Props().IsClosed() { // All rows must see the same table.
			table = algebra.Share("table", table, r.ids)
		}
		r.shuffles = r.shuffles || op.Kind.Pads(spec.Build)
		if from == op.Right {
			return algebra.NewJoin(spec, table, r.plan)
		}
		return algebra.NewJoin(spec, r.plan, table)
	}
	return algebra.WithInputs(op, r.plan)
}

// decorrelate optimizes the route's plan, if that has a dependent join.
func (r *route) decorrelate(optimize func(algebra.Rel) (algebra.Rel, error)) (err error) {
	isDependent := func(op algebra.Rel) bool {
		j, ok := op.(*algebra.Join)
		return ok && j.IsDependent()
	}
	if optimize != nil && r.profile == nil && algebra.Contains(r.plan, isDependent) {
		r.plan, err = optimize(r.plan)
		r.shuffles = true
	}
	return err
}

// isWanted reports whether the route's rows can still reach the result.
func (r *route) isWanted() bool {
	return r.to.owner == nil || !r.to.owner.finished && r.to.owner.out.isWanted()
}

// pushFrom pushes the rows of a stream, and marks those that were late.
func (r *route) pushFrom(s *feed, chunk *vector.Chunk) error {
	read := &vector.Chunk{Len: chunk.Len}
	for _, position := range r.origin.Input.(*algebra.Scan).Positions {
		read.Columns = append(read.Columns, chunk.Columns[position])
	}
	r.outcomes = vector.Sized(r.outcomes, chunk.Len)
	clear(r.outcomes)
	if err := r.push(read); err != nil {
		return err
	}
	for row, what := range r.outcomes {
		if what == dropped {
			s.markLate(int32(row))
		}
	}
	return nil
}

// push takes rows that have the route's columns to its inlet.
func (r *route) push(chunk *vector.Chunk) error {
	if chunk.Len == 0 || !r.isWanted() {
		return nil
	}
	places := vector.Wrap(vector.Integer, vector.Int32s, vector.AllRows(chunk.Len))
	r.executor.work[r.work] = &vector.Chunk{Len: chunk.Len, Columns: append(slices.Clip(chunk.Columns), places)}
	defer delete(r.executor.work, r.work)
	return r.run()
}

func (r *route) run() error {
	columns := append(slices.Clip(r.to.columns), r.place)
	out := newOutput(func(_ *worker, in *eval.Batch) push { return r.to.consume(r, in) }, nil)
	if !r.shuffles {
		return r.executor.run(r.plan, demand{cols: algebra.SetOf(columns...)}, out)
	}
	rows, err := r.gather(r.plan, columns)
	if err != nil {
		return err
	}
	sorted, places := slices.Clone(vector.AllRows(rows.Len)), rows.vector(r.place)
	slices.SortStableFunc(sorted, func(a, b int32) int { return cmp.Compare(places.Int(int(a)), places.Int(int(b))) })
	return r.pushSorted(rows, sorted, out)
}

// gather returns the rows of a plan, which must fit in memory.
func (f *flow) gather(plan algebra.Rel, columns []*algebra.Column) (*relation, error) {
	held := f.newHoard("a step of a stream", columns, 0)
	defer held.close()
	held.mustFit = true
	err := f.fill(held, plan, nil)
	return held.rows, err
}

// floor returns the bound of the inlet's clock when a row of the route's stream arrived.
func (r *route) floor(place int64) int64 {
	return r.to.clock.Bound(func(w *algebra.Watermark) int64 {
		if w == r.origin {
			return r.source.stamps[place]
		}
		return streaming.Forever
	})
}

// inlet is an input of an operator with state, or the result.
type inlet struct {
	owner   *operator
	index   int
	columns []*algebra.Column
	consume func(*route, *eval.Batch) push
	// by is the column that the operator waits for, and clock its progress.
	by    *algebra.Column
	clock *streaming.Clock
	// grace is how far a row may be behind the clock.
	grace int64

	// floors has the clock's bound for each row of the batch at hand that is behind that, and Never
	// for the others. It is empty if none is, and otherwise places and rejected go with it.
	floors, places []int64
	rejected       []bool
}

// bound returns how far the inlet's clock has come.
func (in *inlet) bound() int64 {
	if in.clock == nil {
		return streaming.Never
	}
	return in.clock.Bound(func(w *algebra.Watermark) int64 { return in.owner.feedFor(w).watermark })
}

// admit passes the rows of a route that are not late to the operator.
func (in *inlet) admit(r *route, batch *eval.Batch) push {
	if r.origin == nil || in.clock == nil {
		accept := in.owner.state.accept(in, batch)
		return func() error {
			in.floors = nil
			return accept()
		}
	}
	onTime := eval.NewBatch(batch)
	accept, timeColumn, placeColumn := in.owner.state.accept(in, onTime), batch.Column(in.by), batch.Column(r.place)
	return func() error {
		times, places := inMicros(timeColumn.Get()).Ints(), placeColumn.Get().Ints()
		in.floors = r.floorsOf(times, places)
		if in.floors == nil {
			for _, place := range places {
				r.outcomes[place] |= admitted
			}
			onTime.Pick(nil)
			return accept()
		}
		rows, floors := make([]int32, 0, len(times)), in.floors
		in.floors, in.places = in.floors[:0], nil
		for row, floor := range floors {
			if times[row] < floor && uint64(floor-times[row]) > uint64(in.grace) {
				r.outcomes[places[row]] |= dropped
				continue
			}
			rows, in.floors, in.places = append(rows, int32(row)), append(in.floors, floor), append(in.places, places[row])
		}
		if len(rows) == 0 {
			return nil
		}
		onTime.PickRising(rows)
		in.rejected = append(in.rejected[:0], make([]bool, len(rows))...)
		err := accept()
		for row, place := range in.places {
			if in.rejected[row] {
				r.outcomes[place] |= dropped
			} else {
				r.outcomes[place] |= admitted
			}
		}
		return err
	}
}

// reject notes that an operator has found a row of the batch at hand to be late after all.
func (in *inlet) reject(row int) { in.rejected[row] = true }

// floorsOf returns what [inlet.floors] describes. Watermarks only rise, so one bound clears most rows of a block.
func (r *route) floorsOf(times, places []int64) (floors []int64) {
	const blockRows = 128
	for from := 0; from < len(times); from += blockRows {
		to := min(len(times), from+blockRows)
		highest := r.floor(slices.Max(places[from:to]))
		stamp, floor := int64(streaming.Never), int64(streaming.Never)
		for row := from; row < to; row++ {
			if times[row] >= highest {
				continue
			}
			if own := r.source.stamps[places[row]]; own != stamp {
				stamp, floor = own, r.floor(places[row])
			}
			if times[row] < floor {
				if floors == nil {
					floors = slices.Repeat([]int64{streaming.Never}, len(times))
				}
				floors[row] = floor
			}
		}
	}
	return floors
}
