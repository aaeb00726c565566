package files_test

import (
	"fmt"
	"path/filepath"
	"testing"

	"github.com/rellab-db/rellab/adapter/files"
	at "github.com/rellab-db/rellab/internal/testing/adaptertest"
	"github.com/rellab-db/rellab/vector"
)

func parsed(t *testing.T, kind vector.Type, text string) vector.Value {
	t.Helper()
	value, err := vector.Parse(kind, text)
	at.Must(t, err)
	return value
}

// saveColumns saves rows, whose columns are named a, b and so on.
func saveColumns(path string, options files.Options, columns ...*vector.Vector) error {
	fields := make([]vector.Field, len(columns))
	for i, column := range columns {
		fields[i] = vector.Field{Name: string(rune('a' + i)), Type: column.Type}
	}
	return files.Save(path, fields, options, func(emit func(*vector.Chunk) error) error {
		return emit(&vector.Chunk{Len: columns[0].Len, Columns: columns})
	})
}

func TestWideningAcrossFiles(t *testing.T) {
	list := func(item vector.Value) vector.Value { return vector.NestedValue(vector.List(item.Type), item) }
	pair := func(first string, a vector.Value, second string, b vector.Value) vector.Value {
		return vector.NestedValue(vector.Struct(vector.Field{Name: first, Type: a.Type}, vector.Field{Name: second, Type: b.Type}), a, b)
	}
	one, half, word := parsed(t, vector.Integer, "1"), parsed(t, vector.Double, "0.5"), vector.TextValue("w")
	empty, large := vector.NestedValue(vector.List(vector.Null)), parsed(t, vector.BigInt, "9007199254740993")
	tiny := parsed(t, vector.Decimal(31, 30), "1e-30")
	for _, test := range []struct {
		a, b          vector.Value
		want, failure string
	}{
		{a: empty, b: list(one), want: "INTEGER[]\n[]\n[1]"},
		{a: list(list(one)), b: list(empty), want: "INTEGER[][]\n[[1]]\n[[]]"},
		{a: vector.Value{}, b: list(word), want: "TEXT[]\nNULL\n['w']"},
		{a: list(one), b: list(half), want: "DOUBLE[]\n[1]\n[0.5]"},
		{a: pair("x", one, "y", word), b: pair("y", word, "x", half), want: "STRUCT(x DOUBLE, y TEXT)\n{'x': 1, 'y': 'w'}\n{'x': 0.5, 'y': 'w'}"},
		{
			a: pair("x", one, "y", one), b: pair("X", one, "z", one),
			want: "STRUCT(x INTEGER, y INTEGER, z INTEGER)\n{'x': 1, 'y': 1, 'z': NULL}\n{'x': 1, 'y': NULL, 'z': 1}",
		},
		{a: large, b: parsed(t, vector.Decimal(3, 2), "1.25"), want: "DECIMAL(21,2)\n9007199254740993.00\n1.25"},
		{a: parsed(t, vector.Decimal(30, 2), "1.25"), b: half, want: "DOUBLE\n1.25\n0.5"},
		{
			a: parsed(t, vector.Timestamp, "2024-01-01"), b: parsed(t, vector.TimestampNano, "2024-01-01 00:00:00.000000001"),
			want: "TIMESTAMP(9)\n2024-01-01 00:00:00\n2024-01-01 00:00:00.000000001",
		},
		{a: large, b: half, failure: "9007199254740993 here, which a double would round"},
		{a: list(half), b: list(large), failure: "a double would round"},
		{a: parsed(t, vector.Decimal(30, 20), "0.10000000000000000001"), b: half, failure: "a double would round"},
		{a: large, b: tiny, failure: "DECIMAL(38,30)"},
		{a: list(one), b: list(word), failure: "is TEXT[], not INTEGER[]"},
	} {
		for _, format := range []string{"parquet", "arrow"} {
			folder := t.TempDir()
			for i, value := range []vector.Value{test.a, test.b} {
				at.Must(t, saveColumns(filepath.Join(folder, fmt.Sprint(i, ".", format)), files.Options{}, vector.FromValues(value.Type, value)))
			}
			got, err := at.Dump(files.Table(t.Context(), folder, files.Options{}))
			if test.failure != "" {
				at.Fails(t, err, test.failure)
				continue
			}
			at.Must(t, err)
			at.Equal(t, got, "a "+test.want+"\n")
		}
	}
}
