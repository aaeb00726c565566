package files

import (
	"github.com/apache/arrow/go/v17/arrow"
	"github.com/apache/arrow/go/v17/arrow/array"

	"github.com/rellab-db/rellab/catalog"
	"github.com/rellab-db/rellab/internal/slice"
	"github.com/rellab-db/rellab/internal/spelling"
)

// declaredRecords has only those columns of an Arrow stream that a table declares, so the others may be of any type.
type declaredRecords struct {
	array.RecordReader
	schema    *arrow.Schema
	positions []int
}

func keepDeclared(records array.RecordReader, columns []catalog.Column) declaredRecords {
	names := slice.Map(columns, func(c catalog.Column) string { return c.Name })
	fields, kept := records.Schema().Fields(), declaredRecords{RecordReader: records}
	for i, field := range fields {
		if spelling.Index(names, field.Name) >= 0 || len(fields) == len(columns) { // They may be paired by position.
			kept.positions = append(kept.positions, i)
		}
	}
	kept.schema = arrow.NewSchema(slice.Map(kept.positions, func(i int) arrow.Field { return fields[i] }), nil)
	return kept
}

// Schema implements [array.RecordReader].
func (r declaredRecords) Schema() *arrow.Schema { return r.schema }

// Record implements [array.RecordReader]. The collector frees the result.
func (r declaredRecords) Record() arrow.Record {
	whole := r.RecordReader.Record()
	return array.NewRecord(r.schema, slice.Map(r.positions, whole.Column), whole.NumRows())
}
