package sqllogictest

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"io"
	"slices"
	"strings"
	"testing"
)

// fixed is a database that refuses the query "fail", and answers any other with the same rows.
type fixed struct {
	driver.Conn
	driver.Connector
	rows [][]driver.Value
}

func (f fixed) Connect(context.Context) (driver.Conn, error) { return &f, nil }
func (fixed) Close() error                                   { return nil }
func (fixed) Columns() []string                              { return []string{"a", "b"} }

func (f fixed) QueryContext(_ context.Context, query string, _ []driver.NamedValue) (driver.Rows, error) {
	if query == "fail" {
		return nil, errors.New("no such (thing)")
	}
	return &f, nil
}

func (f *fixed) Next(row []driver.Value) error {
	if len(f.rows) == 0 {
		return io.EOF
	}
	copy(row, f.rows[0])
	f.rows = f.rows[1:]
	return nil
}

func TestOutcomes(t *testing.T) {
	db := sql.OpenDB(fixed{rows: [][]driver.Value{{2.5, ""}, {int64(10), nil}}})
	for _, c := range []struct {
		corpus bool
		text   string
		right  []bool
	}{
		{false, "query RT\nq\n----\n2.50\t(empty)\n10\tNULL", []bool{true}},
		{false, "query RT\nq\n----\n10\tNULL\n2.5\t(empty)", []bool{false}},
		{false, "query RT rowsort\nq\n----\n10\tNULL\n2.5\t(empty)", []bool{true}},
		{false, "query IT\nq\n----\n2\t(empty)\n10\tNULL", []bool{false}},
		{false, "query RT\nq\n----\n", []bool{false}},
		{true, "query IT valuesort\nq\n----\n(empty)\n10\n2\nNULL", []bool{true}},
		{true, "query RT rowsort\nq\n----\n10.000\nNULL\n2.500\n(empty)", []bool{true}},
		{true, "query IT\nq\n----\n4 values hashing to 0", []bool{false}},
		{true, "query IT nosort x\nq\n\nquery IT nosort x\nq\n\nquery IT rowsort x\nq", []bool{true, true, false}},
		{false, "query error such (thing)\nfail\n\nquery error other\nfail\n\nquery error\nq", []bool{true, false, false}},
		{true, "skipif postgresql\nquery I\nfail\n\nonlyif mysql\nhalt\n\nquery I\nfail\n\nhalt\n\nquery I\nfail", []bool{false}},
		{true, "statement ok\nCREATE UNIQUE INDEX i ON t(a)", nil},
	} {
		records, err := Parse("t.test", c.text)
		if err != nil {
			t.Fatal(err)
		}
		var right []bool
		for outcome := range (&Runner{DB: db, Corpus: c.corpus}).Run(t.Context(), records) {
			right = append(right, outcome.Err == nil)
		}
		if !slices.Equal(right, c.right) {
			t.Errorf("%q: right = %v, want %v", c.text, right, c.right)
		}
	}
}

func TestMalformedRecordsNameTheirLine(t *testing.T) {
	for _, text := range []string{"querry I\nq", "query X\nq", "query I sorted\nq", "statement ok", "statement\nq"} {
		if _, err := Parse("t.test", "\n"+text); err == nil || !strings.HasPrefix(err.Error(), "t.test:2: ") {
			t.Errorf("%q: %v", text, err)
		}
	}
}
