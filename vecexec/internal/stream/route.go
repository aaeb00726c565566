package stream

import (
	"cmp"
	"slices"

	"github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/function"
	"github.com/rellab-db/rellab/internal/eval"
	"github.com/rellab-db/rellab/internal/logical"
	"github.com/rellab-db/rellab/internal/selection"
	"github.com/rellab-db/rellab/internal/slice"
	"github.com/rellab-db/rellab/internal/streaming"
	"github.com/rellab-db/rellab/vecexec/internal/pipeline"
	"github.com/rellab-db/rellab/vector"
)

// route is the stateless operators between a stream, or a stateful operator, and an inlet. It is an ordinary plan that
// scans a work table, and passes on each row's number in that table.
type route struct {
	config *Config
	// rowNumber is the column that numbers the rows of the work table.
	rowNumber *algebra.Column
	plan      algebra.Rel
	// work is nil for the route of a table that is in a union with streams.
	work    *algebra.WorkTable
	columns []*algebra.Column
	to      *inlet
	// reorders is set if the rows may come out in another order than they went in.
	reorders bool

	// origin and source are set for a route from a stream. outcomes then says what became of each row.
	origin   *algebra.Watermark
	source   *feed
	outcomes []outcome
}

// outcome records what became of a source row, which the route may have turned into several. The row is late if all of
// those were dropped.
type outcome uint8

const (
	dropped outcome = 1 << iota
	admitted
)

// connect makes a route to an inlet from each stream or stateful operator in r. above is the operators between r and
// the inlet.
func (f *dataflow) connect(r algebra.Rel, above []algebra.Rel, to *inlet) {
	if r.Props().Streams && !algebra.Is[*algebra.Timed](r) && !algebra.Is[*algebra.Watermark](r) {
		for _, input := range r.Inputs() {
			if input.Props().Streams || algebra.Is[*algebra.SetOp](r) {
				f.connect(input, append(slices.Clip(above), r), to)
			}
		}
		return
	}
	way := &route{config: f.config, rowNumber: f.rowNumber, to: to, columns: r.Props().Output, work: new(algebra.WorkTable)}
	way.plan = algebra.NewWorkScan(way.work, append(slices.Clip(way.columns), f.rowNumber))
	switch r := r.(type) {
	case *algebra.Watermark:
		way.origin, way.source = r, f.feedFor(r)
		way.source.routes = append(way.source.routes, way)
		f.config.Host.ProfileAs(r.Input, r)
	case *algebra.Timed:
		f.newOperator(r, way)
	default:
		way.work, way.plan = nil, algebra.Extend(r, algebra.Item{Col: f.rowNumber, Expr: algebra.Null(vector.Integer)})
	}
	if way.work != nil {
		f.config.Host.ProfileAs(way.plan, r)
	}
	for _, next := range slices.Backward(above) {
		way.plan = way.through(next, r, f.ids)
		f.config.Host.ProfileAs(way.plan, next)
		r = next
	}
	f.routes = append(f.routes, way)
}

// through returns a copy of op in which the route so far replaces the input from.
func (r *route) through(op, from algebra.Rel, ids *algebra.IDs) algebra.Rel {
	number := algebra.Item{Col: r.rowNumber, Expr: r.rowNumber}
	switch op := op.(type) {
	case *algebra.Project:
		return algebra.NewProject(r.plan, append(slices.Clip(op.Items), number))
	case *algebra.SetOp:
		branch := op.Branches[slices.Index(op.Inputs(), from)]
		return algebra.NewProject(r.plan, append(algebra.Assign(op.Columns, branch.Columns), number))
	case *algebra.VersionJoin:
		return r.through(op.Expanded, from, ids)
	case *algebra.Join:
		spec, table := op.JoinSpec, op.Right
		spec.Build, spec.Method = algebra.Right, algebra.HashJoin
		if from == op.Right {
			spec.Build, table = algebra.Left, op.Left
		}
		if table.Props().Traits.Has(function.Volatile) && table.Props().IsClosed() { // All rows must see the same table.
			table = logical.Materialize("table", table, ids)
		}
		r.reorders = r.reorders || op.Kind.Pads(spec.Build)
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
	if optimize != nil && !r.config.Profiled && algebra.Contains(r.plan, isDependent) {
		r.plan, err = optimize(r.plan)
		r.reorders = true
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
	r.outcomes = slice.Sized(r.outcomes, chunk.Len)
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
	rowNumbers := vector.Wrap(vector.Integer, vector.Int32s, selection.All(chunk.Len))
	unbind := r.config.Host.BindWorkTable(r.work, &vector.Chunk{Len: chunk.Len, Columns: append(slices.Clip(chunk.Columns), rowNumbers)})
	defer unbind()
	return r.run()
}

func (r *route) run() error {
	columns := append(slices.Clip(r.to.columns), r.rowNumber)
	out := pipeline.NewOutput(func(_ *pipeline.Worker, in *eval.Batch) pipeline.Push { return r.to.consume(r, in) }, nil)
	if !r.reorders {
		return r.config.Host.Run(r.plan, pipeline.Demand{Cols: algebra.SetOf(columns...)}, out)
	}
	rows, err := r.config.materialize(r.plan, columns)
	if err != nil {
		return err
	}
	sorted, rowNumbers := slices.Clone(selection.All(rows.Len)), rows.Column(r.rowNumber)
	slices.SortStableFunc(sorted, func(a, b int32) int { return cmp.Compare(rowNumbers.Int(int(a)), rowNumbers.Int(int(b))) })
	return r.config.Runtime.PushInOrder(rows, sorted, out)
}

// floor returns the bound of the inlet's clock when a row of the route's stream arrived.
func (r *route) floor(number int64) int64 {
	return r.to.clock.Bound(func(w *algebra.Watermark) int64 {
		if w == r.origin {
			return r.source.watermarks[number]
		}
		return streaming.Forever
	})
}
