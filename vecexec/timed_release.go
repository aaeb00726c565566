package vecexec

import (
	"math"
	"slices"

	"github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/internal/eval"
	"github.com/rellab-db/rellab/vector"
)

// releaser is the state of an operator that never combines rows of different times. It holds
// rows until the clock has passed them, and then runs the operator on those, as on a table.
type releaser struct {
	*operator
	inputs []*waiting
	tables []*algebra.WorkTable
	// plan is the operator over those work tables.
	plan algebra.Rel
}

func newReleaser(o *operator, op algebra.Rel) *releaser {
	r := &releaser{operator: o}
	scans := make([]algebra.Rel, len(o.inlets))
	for i, in := range o.inlets {
		r.inputs, r.tables = append(r.inputs, &waiting{backlog: newBacklog(in.columns)}), append(r.tables, new(algebra.WorkTable))
		scans[i] = algebra.NewWorkScan(r.tables[i], in.columns)
	}
	r.plan = algebra.WithInputs(op, scans...)
	return r
}

func (r *releaser) accept(input *inlet, in *eval.Batch) push {
	return r.inputs[input.index].accept(input, in)
}

func (r *releaser) advance(bounds []int64) error {
	released, count := make([]*relation, len(r.inputs)), 0
	for i, input := range r.inputs {
		released[i] = input.release(slices.Min(bounds))
		count += released[i].Len
	}
	if err := r.holds(r.bytes()); err != nil || count == 0 {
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
func (r *releaser) compute(inputs ...*relation) (*relation, error) {
	for i, table := range r.tables {
		r.work[table] = inputs[i].Chunk
		defer delete(r.work, table)
	}
	return r.gather(r.plan, r.out.columns)
}

// ordering is the state of ORDER BY, and of LIMIT.
type ordering struct {
	*releaser
	// from and to are the places of the rows to yield, and seen is how many have gone by.
	from, to, seen int64
}

func newOrdering(o *operator, s *algebra.Sort) *ordering {
	state := &ordering{releaser: newReleaser(o, algebra.NewSort(s.Input, s.Keys, 0, algebra.NoLimit)), from: s.Offset, to: math.MaxInt64}
	if s.Limit != algebra.NoLimit {
		state.to = s.Offset + min(s.Limit, math.MaxInt64-s.Offset)
	}
	o.finished = s.Limit == 0
	return state
}

func (s *ordering) accept(input *inlet, in *eval.Batch) push {
	if input.by != nil {
		return s.releaser.accept(input, in)
	}
	readers := readersOf(in, input.columns)
	return func() error {
		rows := newRowBuilder(input.columns)
		if err := rows.append(readers, in.Len); err != nil {
			return err
		}
		return s.cut(&relation{rows.chunk(), input.columns})
	}
}

func (s *ordering) advance(bounds []int64) error {
	rows := s.inputs[0].release(bounds[0])
	err := s.holds(s.bytes())
	if err == nil && rows.Len > 0 && len(s.Op.(*algebra.Sort).Keys) > 1 {
		rows, err = s.compute(rows)
	}
	if err != nil {
		return err
	}
	return s.cut(rows)
}

// cut emits those of the next rows that are within the offset and the limit.
func (s *ordering) cut(rows *relation) error {
	within := func(place int64) int { return int(min(max(place-s.seen, 0), int64(rows.Len))) }
	chunk := slice(rows.Chunk, within(s.from), within(s.to))
	s.seen += int64(rows.Len)
	err := s.emit(&relation{chunk, rows.columns})
	s.finished = s.seen >= s.to
	return err
}

// versionState is the state of FOR SYSTEM_TIME AS OF: the rows that wait for the versions of their
// time, and of each key the versions that those may need, of which the latest stays for ever.
type versionState struct {
	*releaser
	join *algebra.VersionJoin
	// known has the versions that the clock has passed, in order of time.
	known backlog
}

func newVersionState(o *operator, j *algebra.VersionJoin) *versionState {
	return &versionState{releaser: newReleaser(o, j), join: j, known: newBacklog(o.inlets[1].columns)}
}

func (s *versionState) advance(bounds []int64) error {
	bound := slices.Min(bounds)
	left := s.inputs[0].release(bound)
	s.known.rows.appendChunk(s.inputs[1].release(bound).Chunk)
	if left.Len > 0 {
		s.burden += s.known.rows.len
		rows, err := s.compute(left, s.known.all())
		if err == nil {
			err = s.emit(rows.sortedBy(s.join.At))
		}
		if err != nil {
			return err
		}
	}
	if s.known.isDue() {
		s.dropReplaced()
	}
	return s.holds(s.bytes() + s.known.bytes(0))
}

// dropReplaced keeps only the last of the known versions of each key.
func (s *versionState) dropReplaced() {
	key := s.known.all().plain(s.join.Versions.Partition)
	latest := make(map[string]int32)
	var keyer keyer
	for row := range s.known.rows.len {
		latest[string(keyer.of(key, row))] = int32(row)
	}
	s.known.sweep(func(visit func(*int32)) {
		for _, row := range latest {
			visit(&row)
		}
	})
}

// sortedBy returns the rows in the order of a column of times. Ties keep theirs.
func (r *relation) sortedBy(c *algebra.Column) *relation {
	var queue timeQueue
	for row, times := 0, r.vector(c); row < r.Len; row++ {
		queue.push(timedRowAt(times, row, int32(row)))
	}
	return &relation{take(r.Chunk, queue.popBefore(math.MaxInt64)), r.columns}
}

// plain returns the vectors of some columns in their plain layouts.
func (r *relation) plain(columns []*algebra.Column) []*vector.Vector {
	vectors := make([]*vector.Vector, len(columns))
	for i, c := range columns {
		vectors[i] = r.vector(c).Plain(&vector.Vector{Type: c.Type()})
	}
	return vectors
}
