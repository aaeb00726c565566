package files_test

import (
	"bytes"
	"testing"

	"github.com/apache/arrow/go/v17/arrow"
	"github.com/apache/arrow/go/v17/arrow/array"
	"github.com/apache/arrow/go/v17/arrow/ipc"
	"github.com/apache/arrow/go/v17/arrow/memory"

	"github.com/rellab-db/rellab/adapter/files"
	"github.com/rellab-db/rellab/catalog"
	at "github.com/rellab-db/rellab/internal/testing/adaptertest"
	"github.com/rellab-db/rellab/vector"
)

func TestAnArrivingStreamMayHaveOtherColumnsOfAnyType(t *testing.T) {
	n := arrow.Field{Name: "n", Type: arrow.PrimitiveTypes.Int64}
	schema := arrow.NewSchema([]arrow.Field{{Name: "either", Type: arrow.SparseUnionOf([]arrow.Field{n}, []arrow.UnionTypeCode{0})}, n}, nil)
	record, _, err := array.RecordFromJSON(memory.DefaultAllocator, schema, bytes.NewBufferString(`[{"either": [0, 1], "n": 7}]`))
	at.Must(t, err)
	var stream bytes.Buffer
	at.Must(t, ipc.NewWriter(&stream, ipc.WithSchema(schema)).Write(record))

	table := &catalog.Table{Name: "t", Columns: []catalog.Column{{Name: "n", Type: vector.Integer}}}
	table.Source, err = files.Declared(table, "-", &files.Input{Reader: &stream}, files.Options{Format: files.ArrowStream})
	got, err := at.Dump(table, err)
	at.Must(t, err)
	at.Equal(t, got, "n INTEGER\n7\n")
}
