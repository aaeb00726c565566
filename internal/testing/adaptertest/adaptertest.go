// Package adaptertest has the tables and checks that the tests of the adapters share.
package adaptertest

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rellab-db/rellab/catalog"
	"github.com/rellab-db/rellab/vector"
)

// Must stops the test at an error.
func Must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Fails checks that there is an error, and that it has each of the given texts.
func Fails(t testing.TB, err error, texts ...string) {
	t.Helper()
	for _, text := range texts {
		if err == nil || !strings.Contains(err.Error(), text) {
			t.Errorf("got error %v, want one with %q", err, text)
		}
	}
}

// Equal checks a text.
func Equal(t testing.TB, got, want string) {
	t.Helper()
	if got != want {
		t.Errorf("got:\n%.2000s\nwant:\n%.2000s", got, want)
	}
}

// File writes a file in a new folder, and returns its path.
func File(t testing.TB, name, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	Must(t, os.WriteFile(path, []byte(content), 0o600))
	return path
}

// Chunk parses rows whose cells are separated by |, in which NULL is NULL.
func Chunk(t testing.TB, fields []vector.Field, rows ...string) *vector.Chunk {
	t.Helper()
	chunk := &vector.Chunk{Len: len(rows)}
	for i, field := range fields {
		values := make([]vector.Value, len(rows))
		for r, row := range rows {
			if text := strings.Split(row, "|")[i]; text != "NULL" {
				var err error
				values[r], err = vector.Parse(field.Type, text)
				Must(t, err)
			}
		}
		chunk.Columns = append(chunk.Columns, vector.FromValues(field.Type, values...))
	}
	return chunk
}

// Sample returns rows with most types, lists and structs among them, and with NULLs in each column.
func Sample(t testing.TB) ([]vector.Field, *vector.Chunk) {
	var fields []vector.Field
	for i, kind := range []vector.Type{
		vector.Boolean, vector.TinyInt, vector.Integer, vector.BigInt, vector.Decimal(9, 2), vector.Decimal(38, 4), vector.Real,
		vector.Double, vector.Text, vector.Binary, vector.Date, vector.Timestamp, vector.TimestampTZ, vector.Time, vector.Null,
	} {
		fields = append(fields, vector.Field{Name: string(rune('a' + i)), Type: kind})
	}
	chunk := Chunk(t, fields,
		"true|-128|7|9223372036854775807|-12.50|1234567890123456789012345.6789|1.5|NaN|é|xy|1969-12-31|2024-02-29 23:59:59.000001|2024-01-01 00:00:00|12:34:56|NULL",
		strings.Repeat("NULL|", len(fields)),
		"false|1|-7|0|0.01|-1|-2|1e300|||2024-01-01|1900-01-01 00:00:00|1960-01-01 10:00:00|00:00:00|NULL")
	list, pair := vector.List(vector.Text), vector.Struct(fields[2], fields[8])
	text, null := vector.TextValue("x"), vector.Value{}
	chunk.Columns = append(chunk.Columns,
		vector.FromValues(list, vector.NestedValue(list, text, null), null, vector.NestedValue(list)),
		vector.FromValues(pair, vector.NestedValue(pair, vector.IntValue(vector.Integer, 1), text), null, vector.NestedValue(pair, null, text)))
	return append(fields, vector.Field{Name: "list", Type: list}, vector.Field{Name: "pair", Type: pair}), chunk
}

// Header prints names and types on a line.
func Header(fields []vector.Field) string {
	cells := make([]string, len(fields))
	for i, field := range fields {
		cells[i] = field.Name + " " + field.Type.String()
	}
	return strings.Join(cells, "|") + "\n"
}

// Rows prints a chunk in the form that Chunk reads, a row a line.
func Rows(chunk *vector.Chunk) string {
	var text []byte
	for row := range chunk.Len {
		for i, column := range chunk.Columns {
			if i > 0 {
				text = append(text, '|')
			}
			text = column.AppendText(text, row)
		}
		text = append(text, '\n')
	}
	return string(text)
}

// Scan prints the rows that a request gives. It keeps the chunks until the scan is over.
func Scan(table *catalog.Table, request catalog.Request) (string, error) {
	reader, err := table.Source.Open(context.Background(), request)
	if err != nil {
		return "", err
	}
	var chunks []*vector.Chunk
	for part := range reader.Parts() {
		err := reader.Read(context.Background(), part, func(chunk *vector.Chunk) error {
			chunks = append(chunks, chunk)
			return nil
		})
		if err != nil {
			return "", err
		}
	}
	var text strings.Builder
	for _, chunk := range chunks {
		text.WriteString(Rows(chunk))
	}
	return text.String(), reader.Close()
}

// Dump prints the header and all rows of a table, passing on the error of opening it.
func Dump(table *catalog.Table, err error) (string, error) {
	if err != nil {
		return "", err
	}
	rows, err := Scan(table, catalog.Request{Columns: table.Positions()})
	return Header(table.Fields()) + rows, err
}

// Damage cuts a good file short at many places, and overwrites many of its bytes. A cut file must give an error that
// names it, unless cutsAreValid; an overwritten one may also give rows. Neither may panic.
func Damage(t *testing.T, content []byte, cutsAreValid bool, open func(string) (*catalog.Table, error)) {
	path := File(t, "damaged", "")
	read := func(content []byte) error {
		Must(t, os.WriteFile(path, content, 0o600))
		_, err := Dump(open(path))
		return err
	}
	for at := 0; at < len(content); at += 1 + len(content)/500 {
		if err := read(content[:at]); err != nil || !cutsAreValid {
			Fails(t, err, path)
		}
		damaged := append([]byte(nil), content...)
		damaged[at] ^= []byte{0x01, 0x10, 0xff}[at%3]
		if err := read(damaged); err != nil {
			Fails(t, err, path)
		}
	}
}

// Fuzz reads the files that the fuzzer makes of some seeds. Each must give rows, or an error that names it.
func Fuzz(f *testing.F, open func(string) (*catalog.Table, error), seeds ...string) {
	for _, seed := range seeds {
		f.Add([]byte(seed))
	}
	path := File(f, "fuzzed", "")
	f.Fuzz(func(t *testing.T, content []byte) {
		Must(t, os.WriteFile(path, content, 0o600))
		table, err := open(path)
		if err == nil {
			const mostRows = 1 << 20 // A few bytes may truly hold very many.
			if counted, knows := table.Source.(catalog.Counted); knows && counted.RowCount() > mostRows {
				return
			}
			_, err = Dump(table, nil)
		}
		if err != nil {
			Fails(t, err, path)
		}
	})
}
