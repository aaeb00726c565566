package stream

import (
	"slices"

	"github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/internal/eval"
	"github.com/rellab-db/rellab/vecexec/internal/pipeline"
	"github.com/rellab-db/rellab/vecexec/internal/sorting"
	"github.com/rellab-db/rellab/vector"
)

// releaser is the state of an operator that never combines rows of different times. It holds
// rows until the clock has passed them, and then runs the operator on those, as on a table.
type releaser struct {
	*operator
	inputs []*timeBuffer
	tables []*algebra.WorkTable
	// plan is the operator over those work tables.
	plan algebra.Rel
}

func newReleaser(o *operator, op algebra.Rel) *releaser {
	r := &releaser{operator: o}
	scans := make([]algebra.Rel, len(o.inlets))
	for i, in := range o.inlets {
		r.inputs = append(r.inputs, &timeBuffer{backlog: newBacklog(in.columns)})
		r.tables = append(r.tables, new(algebra.WorkTable))
		scans[i] = algebra.NewWorkScan(r.tables[i], in.columns)
	}
	r.plan = algebra.WithInputs(op, scans...)
	return r
}

func (r *releaser) accept(input *inlet, in *eval.Batch) pipeline.Push {
	return r.inputs[input.index].accept(input, in)
}

func (r *releaser) advance(bounds []int64) error {
	released, count := make([]*pipeline.Relation, len(r.inputs)), 0
	for i, input := range r.inputs {
		released[i] = input.release(slices.Min(bounds))
		count += released[i].Len
	}
	if err := r.setStateSize(r.bytes()); err != nil || count == 0 {
		return err
	}
	rows, err := r.compute(released...)
	if err != nil {
		return err
	}
	return r.emit(rows)
}

func (r *releaser) bytes() (total int) {
	for _, input := range r.inputs {
		total += input.bytes(waitingBytesPerRow)
	}
	return total
}

// compute returns the operator's rows for some of each input.
func (r *releaser) compute(inputs ...*pipeline.Relation) (*pipeline.Relation, error) {
	for i, table := range r.tables {
		unbind := r.config.Host.BindWorkTable(table, inputs[i].Chunk)
		defer unbind()
	}
	return r.config.materialize(r.plan, r.out.columns)
}

// ordering is the state of ORDER BY, and of LIMIT.
type ordering struct {
	*releaser
	// from and to are the places of the rows to yield, and seen is how many have gone by.
	from, to, seen int64
}

func newOrdering(o *operator, s *algebra.Sort) *ordering {
	state := &ordering{releaser: newReleaser(o, algebra.NewSort(s.Input, s.Keys, 0, algebra.NoLimit)), from: s.Offset, to: sorting.LimitEnd(s)}
	o.finished = s.Limit == 0
	return state
}

func (s *ordering) accept(input *inlet, in *eval.Batch) pipeline.Push {
	if input.by != nil {
		return s.releaser.accept(input, in)
	}
	return pipeline.CopyBatches(in, input.columns, func(chunk *vector.Chunk) error {
		return s.cut(&pipeline.Relation{Chunk: chunk, Schema: input.columns})
	})
}

func (s *ordering) advance(bounds []int64) error {
	rows := s.inputs[0].release(bounds[0])
	err := s.setStateSize(s.bytes())
	if err == nil && rows.Len > 0 && len(s.Op.(*algebra.Sort).Keys) > 1 {
		rows, err = s.compute(rows)
	}
	if err != nil {
		return err
	}
	return s.cut(rows)
}

// cut emits those of the next rows that are within the offset and the limit.
func (s *ordering) cut(rows *pipeline.Relation) error {
	within := func(place int64) int { return int(min(max(place-s.seen, 0), int64(rows.Len))) }
	chunk := pipeline.Slice(rows.Chunk, within(s.from), within(s.to))
	s.seen += int64(rows.Len)
	err := s.emit(&pipeline.Relation{Chunk: chunk, Schema: rows.Schema})
	s.finished = s.seen >= s.to
	return err
}
