package parquet

import (
	"bufio"
	"bytes"
	"testing"

	"github.com/parquet-go/parquet-go/format"

	at "github.com/rellab-db/rellab/internal/testing/adaptertest"
)

// IndexOffsets returns where the first column of a file has its first Bloom filter and its page index.
func IndexOffsets(t *testing.T, content []byte) []int64 {
	footer, err := readFooter(bytes.NewReader(content), int64(len(content)))
	at.Must(t, err)
	first := footer.RowGroups[0].Columns[0]
	return []int64{first.MetaData.BloomFilterOffset, first.ColumnIndexOffset, first.OffsetIndexOffset}
}

func TestOnlyExactStatisticsAreSummaries(t *testing.T) {
	const bounds, exact = "\x08\x09\x00\x00\x00\x00\x00\x00\x00\x18\x08\x01\x00\x00\x00\x00\x00\x00\x00", "\x11\x11\x00"
	for name, test := range map[string]struct {
		stored string
		want   bool
	}{
		"exact":           {"\x36\x00\x28" + bounds + exact, true},
		"no flags":        {"\x36\x00\x28" + bounds + "\x00", false},
		"a loose maximum": {"\x36\x00\x28" + bounds + "\x12\x11\x00", false},
		"no null count":   {"\x58" + bounds + exact, false},
		"nothing":         {"\x00", false},
	} {
		table, err := Open("testdata/indexed1.parquet")
		at.Must(t, err)
		s := table.Source.(*source)
		stored := &s.footer.RowGroups[0].Columns[0].MetaData.Statistics
		*stored = format.Statistics{}
		at.Must(t, decodeThrift(bufio.NewReader(bytes.NewBufferString(test.stored)), 100, stored))
		if _, got := s.summarize(0, 0); got != test.want {
			t.Errorf("%s: exactness is %t", name, got)
		}
	}
}
