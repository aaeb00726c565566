package rellab_test

import (
	"context"
	"fmt"
	"iter"
	"slices"
	"strings"
	"testing"

	"github.com/apache/arrow/go/v17/arrow"
	"github.com/apache/arrow/go/v17/arrow/array"
	"github.com/apache/arrow/go/v17/arrow/memory"

	"github.com/rellab-db/rellab"
	"github.com/rellab-db/rellab/adapter/live"
	"github.com/rellab-db/rellab/adapter/rowwise"
	"github.com/rellab-db/rellab/catalog"
	"github.com/rellab-db/rellab/function/native"
	"github.com/rellab-db/rellab/internal/testing/testrows"
	"github.com/rellab-db/rellab/vector"
)

// poisoning is an allocator that overwrites what it frees, as one that uses its memory again would.
type poisoning struct{ memory.Allocator }

func (poisoning) Free(buffer []byte) {
	for i := range buffer {
		buffer[i] = 'X'
	}
}

// poisonedRecords reads lines of JSON as records of one row, each of which is overwritten once it is released.
func poisonedRecords(schema *arrow.Schema, lines string) array.RecordReader {
	return array.NewJSONReader(strings.NewReader(lines), schema, array.WithAllocator(poisoning{memory.DefaultAllocator}), array.WithChunk(1))
}

func expectRows(t *testing.T, db *rellab.DB, query string, want ...string) {
	t.Helper()
	if _, rows, err := testrows.Of(ctx, db, query); err != nil || !slices.Equal(rows, want) {
		t.Errorf("%.200s: got %.300q, error %.300v; want %.300q", query, rows, err, want)
	}
}

func TestRecordsMayBeReleased(t *testing.T) {
	text := arrow.BinaryTypes.String
	named := arrow.StructOf(arrow.Field{Name: "name", Type: text, Nullable: true})
	coded := &arrow.DictionaryType{IndexType: arrow.PrimitiveTypes.Int8, ValueType: text}
	for _, c := range []struct {
		typ        arrow.DataType
		json, want string
	}{
		{text, `"v#"`, "v#"},
		{coded, `"v#"`, "v#"},
		{arrow.BinaryTypes.StringView, `"longer than twelve #"`, "longer than twelve #"},
		{arrow.PrimitiveTypes.Float64, `#.5`, "#.5"},
		{arrow.ListOf(arrow.PrimitiveTypes.Int64), `[#]`, "[#]"},
		{arrow.ListOf(text), `["v#", null]`, "['v#', NULL]"},
		{arrow.ListOf(coded), `["v#"]`, "['v#']"},
		{arrow.ListOf(arrow.BinaryTypes.Binary), `["YQ=="]`, `[\x61]`},
		{arrow.LargeListOf(arrow.ListOf(arrow.BinaryTypes.LargeString)), `[["v#"]]`, "[['v#']]"},
		{named, `{"name": "v#"}`, "{'name': 'v#'}"},
		{arrow.ListOf(named), `[{"name": "v#"}]`, "[{'name': 'v#'}]"},
		{arrow.MapOf(text, text), `[{"key": "k#", "value": "v#"}]`, "[{'key': 'k#', 'value': 'v#'}]"},
	} {
		schema := arrow.NewSchema([]arrow.Field{{Name: "x", Type: c.typ, Nullable: true}}, nil)
		lines, db := numbered(3, "\n", `{"x": `+c.json+`}`), check(rellab.Open())

		var records []arrow.Record
		reader := poisonedRecords(schema, lines)
		for reader.Next() {
			records = append(records, reader.Record())
			reader.Record().Retain()
		}
		reader.Release()
		must(t, db.RegisterRecords("copied", schema, records...))
		for _, record := range records {
			record.Release()
		}

		reader = poisonedRecords(schema, lines)
		must(t, db.RegisterTable(check(live.Records(reader).Table("arriving"))))
		reader.Release()
		for _, table := range []string{"copied", "arriving"} {
			expectRows(t, db, "SELECT x FROM "+table+" ORDER BY x", strings.Split(numbered(3, "\n", c.want), "\n")...)
		}
	}
}

func TestSourcesMayUseTheirMemoryAgain(t *testing.T) {
	type row struct {
		Word  string
		Bytes []byte
		Words []string
	}
	rows := func(yield func(*row) bool) {
		reader := poisonedRecords(arrow.NewSchema([]arrow.Field{{Name: "x", Type: arrow.BinaryTypes.String}}, nil), `{"x": "a"} {"x": "b"}`)
		defer reader.Release()
		for same := new(row); reader.Next(); {
			word := reader.Record().Column(0).(*array.String).Value(0)
			*same = row{word, append(same.Bytes[:0], word...), append(same.Words[:0], word)}
			if !yield(same) {
				return
			}
		}
	}
	db := check(rellab.Open())
	must(t, db.RegisterTable(check(live.Seq(rows).Table("yielded"))))
	expectRows(t, db, "TABLE yielded", `a|\x61|['a']`, `b|\x62|['b']`)

	columns := []catalog.Column{{Name: "word", Type: vector.Text}, {Name: "bytes", Type: vector.Binary}}
	must(t, db.RegisterTable(rowwise.Table("added", columns, func(_ context.Context, _ catalog.Request, out *rowwise.Writer) error {
		for r := range rows {
			if err := out.Add(r.Word, r.Bytes); err != nil {
				return err
			}
		}
		return nil
	})))
	expectRows(t, db, "TABLE added", `a|\x61`, `b|\x62`)

	rellab.RegisterFunction(db, native.Table1("counted", func(n int) iter.Seq[[]byte] {
		return func(yield func([]byte) bool) {
			buffer := make([]byte, 0, 8)
			for i := range n {
				if !yield(fmt.Append(buffer, i)) {
					return
				}
			}
		}
	}))
	expectRows(t, db, "SELECT * FROM counted(2)", `\x30`, `\x31`)
}
