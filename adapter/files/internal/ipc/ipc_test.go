package ipc_test

import (
	"bytes"
	"slices"
	"strings"
	"testing"

	"github.com/rellab-db/rellab/adapter/files/internal/ipc"
	"github.com/rellab-db/rellab/catalog"
	at "github.com/rellab-db/rellab/internal/testing/adaptertest"
	"github.com/rellab-db/rellab/vector"
)

func write(t testing.TB, form ipc.Form, fields []vector.Field, chunks ...*vector.Chunk) string {
	var out bytes.Buffer
	writer, err := ipc.NewWriter(&out, fields, form)
	at.Must(t, err)
	for _, chunk := range chunks {
		at.Must(t, writer.Write(chunk))
	}
	at.Must(t, writer.Close())
	return out.String()
}

func TestRoundTrip(t *testing.T) {
	fields, chunk := at.Sample(t)
	for _, form := range []ipc.Form{ipc.File, ipc.Stream} {
		for _, batches := range []int{0, 1, 100} {
			table, err := ipc.Open(at.File(t, "t.arrow", write(t, form, fields, slices.Repeat([]*vector.Chunk{chunk}, batches)...)))
			got, err := at.Dump(table, err)
			at.Must(t, err)
			at.Equal(t, got, at.Header(fields)+strings.Repeat(at.Rows(chunk), batches))
			got, err = at.Scan(table, catalog.Request{Columns: []int{2, 0}})
			at.Must(t, err)
			at.Equal(t, got, strings.Repeat("7|true\nNULL|NULL\n-7|false\n", batches))
		}
	}
}

func TestDamagedFiles(t *testing.T) {
	fields, chunk := at.Sample(t)
	at.Damage(t, []byte(write(t, ipc.File, fields, chunk)), false, ipc.Open)
	at.Damage(t, []byte(write(t, ipc.Stream, fields, chunk)), true, ipc.Open)
}

func TestStreamEndsOnlyBetweenMessages(t *testing.T) {
	fields := []vector.Field{{Name: "n", Type: vector.BigInt}}
	stream := write(t, ipc.Stream, fields, at.Chunk(t, fields, "1", "2"))
	valid := 0
	for end := range len(stream) {
		if _, err := at.Dump(ipc.Open(at.File(t, "t.arrows", stream[:end]))); err == nil {
			valid++
		}
	}
	if valid != 2 {
		t.Errorf("%d cuts are valid, want 2: after the schema, and after the batch", valid)
	}
}

func FuzzOpen(f *testing.F) {
	fields, chunk := at.Sample(f)
	var seeds []string
	for i := range fields {
		seeds = append(seeds, write(f, []ipc.Form{ipc.File, ipc.Stream}[i%2], fields[i:i+1], &vector.Chunk{Len: chunk.Len, Columns: chunk.Columns[i : i+1]}))
	}
	at.Fuzz(f, ipc.Open, seeds...)
}

func TestRowsThatTakeNoBytes(t *testing.T) {
	_, err := at.Dump(ipc.Open(at.File(t, "t.arrows", write(t, ipc.Stream, nil, &vector.Chunk{Len: 1 << 30}))))
	at.Fails(t, err, "claims 1073741824 rows")
}

// The files are those of testdata/generate.py. Their first column is a union.
func TestRareTypes(t *testing.T) {
	for _, path := range []string{"testdata/rare.arrow", "testdata/rare.arrows"} {
		table, err := ipc.Open(path)
		at.Must(t, err)
		got, err := at.Scan(table, catalog.Request{Columns: table.Positions()[1:]})
		at.Must(t, err)
		at.Equal(t, at.Header(table.Fields()[1:])+got, "half REAL|short DECIMAL(5,2)|shorts STRUCT(d DECIMAL(12,1))[]|long TEXT|hundreds DECIMAL(5,0)\n"+
			"5.9604645e-08|-1.25|[{'d': 12345678901.5}]|-"+strings.Repeat("9", 40)+"|1200\n-3.0517578e-05|NULL|[]|1|NULL\n")
		_, err = at.Dump(table, nil)
		at.Fails(t, err, path, `column "either"`, "not supported")
	}
}
