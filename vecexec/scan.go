package vecexec

import (
	"errors"

	"github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/catalog"
	"github.com/rellab-db/rellab/vecexec/internal/pipeline"
	"github.com/rellab-db/rellab/vector"
)

// resident returns the rows of a scan if its table is in memory, and otherwise nil.
func (e *executor) resident(s *algebra.Scan) *pipeline.Relation {
	snapshot := e.snapshots[s.Table]
	if snapshot == nil {
		return nil
	}
	chunk := &vector.Chunk{Len: snapshot.Len, Columns: make([]*vector.Vector, len(s.Positions))}
	for i, position := range s.Positions {
		chunk.Columns[i] = snapshot.Columns[position]
	}
	return &pipeline.Relation{Chunk: chunk, Schema: s.Columns}
}

func (e *executor) scanTable(s *algebra.Scan, d pipeline.Demand, out pipeline.Output) error {
	if table := e.resident(s); table != nil {
		return e.runtime.Scan(s.Columns, []*vector.Chunk{table.Chunk}, d, out)
	}
	bound, err := e.topNBound(s, d)
	if err != nil {
		return err
	}
	d.Where = d.Where.And(bound...)
	return e.scanSource(s, d, out)
}

// scanSource scans a table that is not in memory.
func (e *executor) scanSource(whole *algebra.Scan, d pipeline.Demand, out pipeline.Output) (err error) {
	ctx, s := e.runtime.Team().Context, whole.Keep(d.Cols.Union(d.Where.Cols()))
	request := catalog.Request{Columns: s.Positions, Ranges: ranges(s, d), Drops: drops(s, d), Limit: e.limits[whole], Transient: true}
	e.offerPredicates(&request, whole, d)
	reader, err := s.Table.Source.Open(ctx, request)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, reader.Close()) }()
	read := func(part int, emit func(catalog.LazyChunk) error) error {
		if columns, ok := reader.(catalog.ColumnReader); ok {
			return columns.ReadLazily(ctx, part, emit)
		}
		return reader.Read(ctx, part, func(chunk *vector.Chunk) error {
			if err := pipeline.CheckSource(s.Table, s.Positions, chunk); err != nil {
				return err
			}
			return emit(catalog.Loaded(chunk))
		})
	}
	return e.runtime.ScanParts(s.Columns, reader.Parts(), read, d, out)
}
