package vecexec

import (
	"fmt"
	"math"

	"github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/internal/eval"
	"github.com/rellab-db/rellab/vector"
)

// relation is rows in memory. Chunk has a vector for each of columns.
type relation struct {
	*vector.Chunk
	columns []*algebra.Column
}

var errTooManyRows = fmt.Errorf("an intermediate result has more than the limit of %d rows", math.MaxInt32)

func (r *relation) vector(c *algebra.Column) *vector.Vector { return r.Columns[indexOf(r.columns, c)] }

// renamed returns the vectors of sources, as columns.
func (r *relation) renamed(columns, sources []*algebra.Column) *relation {
	byID := make(map[algebra.ID]*vector.Vector, len(r.columns))
	for i, c := range r.columns {
		byID[c.ID] = r.Columns[i]
	}
	chunk := &vector.Chunk{Len: r.Len, Columns: make([]*vector.Vector, len(sources))}
	for i, source := range sources {
		chunk.Columns[i] = byID[source.ID]
	}
	return &relation{chunk, columns}
}

// addTo adds the relation's columns to a batch.
func (r *relation) addTo(batch *eval.Batch) []*eval.Column {
	added := make([]*eval.Column, len(r.columns))
	for i, c := range r.columns {
		added[i] = batch.Add(c, r.Columns[i])
	}
	return added
}

// resident returns the rows of a scan if its table is in memory, and otherwise nil.
func (e *executor) resident(s *algebra.Scan) *relation {
	snapshot := e.snapshots[s.Table]
	if snapshot == nil {
		return nil
	}
	chunk := &vector.Chunk{Len: snapshot.Len, Columns: make([]*vector.Vector, len(s.Positions))}
	for i, position := range s.Positions {
		chunk.Columns[i] = snapshot.Columns[position]
	}
	return &relation{chunk, s.Columns}
}

// sharedRows returns the rows of a shared plan, and computes them the first time.
func (e *executor) sharedRows(s *algebra.Shared) (*hoard, error) {
	h := e.shared[s]
	if h == nil {
		h = e.newHoard("the shared plan "+s.Name, s.Plan.Props().Output, 0)
		e.shared[s], h.failure = h, e.fill(h, s.Plan, nil)
	}
	return h, h.failure
}

func (e *executor) concatenate(columns []*algebra.Column, chunks []*vector.Chunk) (*relation, error) {
	all := &vector.Chunk{Columns: make([]*vector.Vector, len(columns))}
	for _, chunk := range chunks {
		all.Len += chunk.Len
	}
	team := e.team
	if all.Len > math.MaxInt32 {
		return nil, errTooManyRows
	} else if all.Len < 16*vector.BatchSize {
		team = team.Alone()
	}
	var tasks []func()
	for i, c := range columns {
		parts := make([]*vector.Vector, len(chunks))
		for j, chunk := range chunks {
			parts[j] = chunk.Columns[i]
		}
		var fills []func()
		all.Columns[i], fills = vector.PlanConcat(c.Type(), parts)
		tasks = append(tasks, fills...)
	}
	return &relation{all, columns}, team.For(len(tasks), func(_, i int) error {
		tasks[i]()
		return nil
	})
}

func readersOf(batch *eval.Batch, columns []*algebra.Column) []*eval.Column {
	readers := make([]*eval.Column, len(columns))
	for i, c := range columns {
		readers[i] = batch.Column(c)
	}
	return readers
}

// rowBuilder copies rows out of batches.
type rowBuilder struct {
	len, bytes int
	builders   []*vector.Builder
}

func newRowBuilder(columns []*algebra.Column) rowBuilder {
	builders := make([]*vector.Builder, len(columns))
	for i, c := range columns {
		builders[i] = vector.NewBuilder(c.Type())
	}
	return rowBuilder{builders: builders}
}

func (b *rowBuilder) append(readers []*eval.Column, n int) error {
	if b.len += n; b.len > math.MaxInt32 {
		return errTooManyRows
	}
	copied := 0
	for i, reader := range readers {
		v := reader.Stored()
		size := rowBytes(v)
		if !v.Type.IsBytes() || !v.Stable { // Stable texts need not be copied.
			copied += size
			if err := reader.CheckCopy(copied); err != nil {
				return err
			}
		}
		b.appendColumn(i, v, size)
	}
	return nil
}

// rowBytes returns the memory that a copy of a vector's rows may take. Codes become texts where two dictionaries meet, or on disk,
// which matters only if the texts are long.
func rowBytes(v *vector.Vector) int {
	const long = 64
	if v.Dict != nil && len(v.Dict.Heap) > long*v.Dict.Len {
		v = v.Plain(new(vector.Vector))
	}
	return v.Footprint()
}

func (b *rowBuilder) appendColumn(i int, v *vector.Vector, size int) {
	b.builders[i].Append(v)
	b.bytes += size
}

// appendChunk copies texts too, so that the rest of their heap is not kept alive.
func (b *rowBuilder) appendChunk(chunk *vector.Chunk) {
	b.len += chunk.Len
	for i, v := range chunk.Columns {
		rows := v.Slice(0, v.Len)
		rows.Stable = false
		b.appendColumn(i, rows, rows.Footprint())
	}
}

func (b *rowBuilder) chunk() *vector.Chunk {
	chunk := &vector.Chunk{Len: b.len, Columns: make([]*vector.Vector, len(b.builders))}
	for i, builder := range b.builders {
		chunk.Columns[i] = builder.Vector()
	}
	return chunk
}

// take returns a copy of some rows of a chunk.
func take(chunk *vector.Chunk, rows []int32) *vector.Chunk {
	taken := &vector.Chunk{Len: len(rows), Columns: make([]*vector.Vector, len(chunk.Columns))}
	for i, v := range chunk.Columns {
		taken.Columns[i] = v.Take(rows)
	}
	return taken
}

// slice returns a view of the rows from..to of a chunk.
func slice(chunk *vector.Chunk, from, to int) *vector.Chunk {
	view := &vector.Chunk{Len: to - from, Columns: make([]*vector.Vector, len(chunk.Columns))}
	for i, v := range chunk.Columns {
		view.Columns[i] = v.Slice(from, to)
	}
	return view
}

func footprint(chunk *vector.Chunk) (bytes int) {
	for _, v := range chunk.Columns {
		bytes += v.Footprint()
	}
	return bytes
}
