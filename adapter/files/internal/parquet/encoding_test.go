package parquet_test

import (
	"fmt"
	"math"
	"os"
	"strings"
	"testing"

	"github.com/rellab-db/rellab/adapter/files/internal/parquet"
	"github.com/rellab-db/rellab/catalog"
	at "github.com/rellab-db/rellab/internal/testing/adaptertest"
	"github.com/rellab-db/rellab/vector"
)

// The files are those of testdata/generate.py.
func TestEncodings(t *testing.T) {
	var want strings.Builder
	want.WriteString("flag BOOLEAN|small INTEGER|big DECIMAL(20,0)|ratio DOUBLE|price DECIMAL(30,2)|fee DECIMAL(15,2)|word TEXT|moment TIMESTAMPTZ\n")
	for i := range 300 {
		if i%7 == 3 {
			want.WriteString(strings.Repeat("NULL|", 7) + "NULL\n")
			continue
		}
		fmt.Fprintf(&want, "%t|%d|%d|%d.5|-%d.25|%d.75|word%d|1970-01-01 00:00:%02d+00\n", i%3 == 0, i*i-500, uint64(i)*0x9E3779B97F4A7C15, i, i, i-150, i/2, i%60)
	}
	for _, name := range []string{"dictionary", "delta", "split"} {
		got, err := at.Dump(parquet.Open("testdata/" + name + ".parquet"))
		at.Must(t, err)
		at.Equal(t, got, want.String())
	}
}

func TestDamagedDeltas(t *testing.T) {
	content, err := os.ReadFile("testdata/delta.parquet")
	at.Must(t, err)
	at.Damage(t, content, false, parquet.Open)
}

func TestSkippingByTextsAndDoubles(t *testing.T) {
	fields := []vector.Field{{Name: "t", Type: vector.Text}, {Name: "x", Type: vector.Double}}
	table, err := parquet.Open(at.File(t, "t.parquet", write(t, fields, at.Chunk(t, fields, "b|1", "é|NaN", "NULL|2"))))
	at.Must(t, err)
	double := func(x float64) vector.Value { return vector.FloatValue(vector.Double, x) }
	for i, test := range []struct {
		within catalog.Range
		rows   int
	}{
		{catalog.Range{High: vector.TextValue("a")}, 0},
		{catalog.Range{High: vector.TextValue("b")}, 3},
		{catalog.Range{Values: []vector.Value{vector.TextValue("a"), vector.TextValue("ü")}}, 0},
		{catalog.Range{Values: []vector.Value{vector.TextValue("a"), vector.TextValue("b"), vector.TextValue("ü")}}, 3},
		{catalog.Range{Column: 1, Values: []vector.Value{double(0.5), double(math.NaN())}}, 3},
		{catalog.Range{Low: vector.TextValue("z")}, 3},
		{catalog.Range{Low: vector.TextValue("ü")}, 0},
		{catalog.Range{Column: 1, High: double(0.5)}, 0},
		{catalog.Range{Column: 1, Low: double(9)}, 3},
		{catalog.Range{Column: 1, Low: double(math.NaN()), High: double(math.NaN())}, 3},
	} {
		got, err := at.Scan(table, catalog.Request{Ranges: []catalog.Range{test.within}})
		at.Must(t, err)
		if len(got) != test.rows {
			t.Errorf("range %d reads %d rows, want %d", i, len(got), test.rows)
		}
	}
}
