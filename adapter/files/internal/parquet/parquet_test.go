package parquet_test

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/rellab-db/rellab/adapter/files/internal/parquet"
	"github.com/rellab-db/rellab/catalog"
	"github.com/rellab-db/rellab/internal/slice"
	at "github.com/rellab-db/rellab/internal/testing/adaptertest"
	"github.com/rellab-db/rellab/vector"
)

func write(t testing.TB, fields []vector.Field, chunks ...*vector.Chunk) string {
	var out bytes.Buffer
	writer, err := parquet.NewWriter(&out, fields)
	at.Must(t, err)
	for _, chunk := range chunks {
		at.Must(t, writer.Write(chunk))
	}
	at.Must(t, writer.Close())
	return out.String()
}

func TestRoundTrip(t *testing.T) {
	fields, chunk := at.Sample(t)
	for _, chunks := range [][]*vector.Chunk{nil, {chunk, chunk}} {
		got, err := at.Dump(parquet.Open(at.File(t, "t.parquet", write(t, fields, chunks...))))
		at.Must(t, err)
		at.Equal(t, got, at.Header(fields)+strings.Repeat(at.Rows(chunk), len(chunks)))
	}
}

func TestDamagedFiles(t *testing.T) {
	fields, chunk := at.Sample(t)
	at.Damage(t, []byte(write(t, fields, chunk)), false, parquet.Open)
}

// One column of texts takes several plain pages, and the other has a dictionary.
func TestRowGroups(t *testing.T) {
	const rows, perGroup = 150_000, 1 << 17
	fields := []vector.Field{{Name: "n", Type: vector.BigInt}, {Name: "late", Type: vector.Text}, {Name: "few", Type: vector.Text}}
	chunk := &vector.Chunk{Len: rows, Columns: []*vector.Vector{vector.New(vector.BigInt, rows), vector.New(vector.Text, rows), vector.New(vector.Text, rows)}}
	for i := range rows {
		chunk.Columns[0].Ints()[i] = int64(i)
		chunk.Columns[1].SetText(i, fmt.Sprint("a text of its own ", i))
		chunk.Columns[2].SetText(i, fmt.Sprint(i/20_000))
		if i%7 == 0 {
			chunk.Columns[i%3].SetNull(i)
		}
	}
	table, err := parquet.Open(at.File(t, "t.parquet", write(t, fields, chunk)))
	got, err := at.Dump(table, err)
	at.Must(t, err)
	at.Equal(t, got, at.Header(fields)+at.Rows(chunk))
	for low, want := range map[int64]int{perGroup - 1: rows, perGroup: rows - perGroup, rows: 0} {
		got, err := at.Scan(table, catalog.Request{Ranges: []catalog.Range{{Low: vector.IntValue(vector.BigInt, low)}}})
		at.Must(t, err)
		if len(got) != want || table.Source.(catalog.Counted).RowCount() != rows {
			t.Errorf("n >= %d reads %d rows, want %d", low, len(got), want)
		}
	}
}

func TestKeptChunksDoNotChange(t *testing.T) {
	table, err := parquet.Open("testdata/indexed2.parquet")
	at.Must(t, err)
	var kept []*vector.Chunk
	var want strings.Builder
	for part, transient := range []bool{false, true} {
		reader, err := table.Source.Open(t.Context(), catalog.Request{Columns: table.Positions(), Transient: transient})
		at.Must(t, err)
		at.Must(t, reader.Read(t.Context(), part, func(chunk *vector.Chunk) error {
			if !transient {
				kept = append(kept, chunk)
				want.WriteString(at.Rows(chunk))
			}
			return nil
		}))
	}
	at.Equal(t, strings.Join(slice.Map(kept, at.Rows), ""), want.String())
}

func TestWriterErrors(t *testing.T) {
	fields := []vector.Field{{Name: "wait", Type: vector.Interval}}
	writer, err := parquet.NewWriter(io.Discard, fields)
	at.Must(t, err)
	at.Must(t, writer.Write(at.Chunk(t, fields, "1 day", "00:00:00.000001")))
	at.Fails(t, writer.Close(), `"wait"`, "INTERVAL 00:00:00.000001")
	reader, closed := io.Pipe()
	at.Must(t, reader.Close())
	writer, err = parquet.NewWriter(closed, []vector.Field{{Name: "n", Type: vector.BigInt}})
	at.Must(t, err)
	at.Fails(t, writer.Close(), "closed pipe")
}

func TestIntervals(t *testing.T) {
	fields := []vector.Field{{Name: "wait", Type: vector.Interval}}
	for _, rows := range [][]string{{"-100:00:00.000000001", "NULL"}, {"3000000:00:00.000001"}, slices.Repeat([]string{"00:00:01", "00:00:02"}, 50), {"00:00:00.001", "1 year 2 days 03:00:00"}} {
		chunk := at.Chunk(t, fields, rows...)
		got, err := at.Dump(parquet.Open(at.File(t, "t.parquet", write(t, fields, chunk))))
		at.Must(t, err)
		at.Equal(t, got, at.Header(fields)+at.Rows(chunk))
	}
}

func TestNanoseconds(t *testing.T) {
	fields := []vector.Field{{Name: "a", Type: vector.TimestampNano}, {Name: "b", Type: vector.TimestampTZNano}, {Name: "c", Type: vector.TimeNano}}
	chunk := at.Chunk(t, fields, "1969-12-31 23:59:59.999999999|2024-01-01 00:00:00.000000001|00:00:00.000000002", "NULL|2024-01-01 00:00:00.000000002|NULL")
	table, err := parquet.Open(at.File(t, "t.parquet", write(t, fields, chunk)))
	got, err := at.Dump(table, err)
	at.Must(t, err)
	at.Equal(t, got, at.Header(fields)+at.Rows(chunk))
	got, err = at.Scan(table, catalog.Request{Columns: []int{2}, Ranges: []catalog.Range{{Column: 1, Low: chunk.Columns[1].Value(1)}}})
	at.Must(t, err)
	at.Equal(t, got, "00:00:00.000000002\nNULL\n")

	writer, err := parquet.NewWriter(io.Discard, fields[:1])
	at.Must(t, err)
	at.Must(t, writer.Write(at.Chunk(t, fields[:1], "9999-12-31 00:00:00")))
	at.Fails(t, writer.Close(), `"a"`, "1677 to 2262")
}

// The page is of version 2, and has repetition levels although its column is flat.
func TestNeedlessRepetitionLevels(t *testing.T) {
	got, err := at.Dump(parquet.Open("testdata/flat_with_repetition_levels.parquet"))
	at.Must(t, err)
	at.Equal(t, got, "x INTEGER\n10\n20\n30\n")
}

func FuzzOpen(f *testing.F) {
	fields, chunk := at.Sample(f)
	var seeds []string
	for i := range fields {
		seeds = append(seeds, write(f, fields[i:i+1], &vector.Chunk{Len: chunk.Len, Columns: chunk.Columns[i : i+1]}))
	}
	at.Fuzz(f, parquet.Open, seeds...)
}

func TestCountsInFooter(t *testing.T) {
	const version, noRows = "\x15\x02", "\x16\x00\x19\x0c\x00"
	for footer, want := range map[string]string{
		version + "\x19\x1c\x48\x00\x15\xfe\xff\xff\xff\x0f\x00" + noRows:                   "schema is corrupt", // a group of 2^31 fields
		"\x49\xfc\xff\xff\xff\x1f\x00":                                                      "footer is corrupt", // 2^26 row groups
		version + "\x19\xfc\xc8\x01" + strings.Repeat("\x48\x00\x15\x02\x00", 200) + noRows: "nested too deeply",
		strings.Repeat("\xfc", 1000):                                                        "metadata is nested too deeply",
		strings.Repeat("\xf9\x1c", 1000):                                                    "metadata is nested too deeply",
	} {
		_, err := parquet.Open(at.File(t, "t.parquet", string(binary.LittleEndian.AppendUint32([]byte("PAR1"+footer), uint32(len(footer))))+"PAR1"))
		at.Fails(t, err, want)
	}
}

func TestRepeatedNamesAreNumbered(t *testing.T) {
	fields := []vector.Field{{Name: "n", Type: vector.BigInt}, {Name: "n", Type: vector.Text}}
	got, err := at.Dump(parquet.Open(at.File(t, "t.parquet", write(t, fields, at.Chunk(t, fields, "1|a")))))
	at.Must(t, err)
	at.Equal(t, got, "n BIGINT|n_2 TEXT\n1|a\n")
}
