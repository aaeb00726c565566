package parquet

import (
	"bufio"
	"bytes"
	"os"
	"reflect"
	"testing"

	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"

	at "github.com/rellab-db/rellab/internal/testing/adaptertest"
)

// The codec of parquet-go must find in what is encoded here the footer that was decoded here, and the reverse.
func TestThriftAgreesWithTheLibrary(t *testing.T) {
	content, err := os.ReadFile("testdata/dictionary.parquet")
	at.Must(t, err)
	footer, err := readFooter(bytes.NewReader(content), int64(len(content)))
	at.Must(t, err)
	footer.Schema[1].LogicalType.Value = &format.GeographyType{CRS: "its number is too far for a short header"}
	for range 4 {
		footer.RowGroups = append(footer.RowGroups, footer.RowGroups...)
	}
	var theirs, ours format.FileMetaData
	at.Must(t, thrift.Unmarshal(new(thrift.CompactProtocol), encodeThrift(nil, footer), &theirs))
	encoded, err := thrift.Marshal(new(thrift.CompactProtocol), footer)
	at.Must(t, err)
	at.Must(t, decodeThrift(bufio.NewReader(bytes.NewReader(encoded)), int64(len(encoded)), &ours))
	if footer.NumRows != 300 || !reflect.DeepEqual(&theirs, footer) || !reflect.DeepEqual(&ours, footer) {
		t.Errorf("the footers differ:\n%v\n%v\n%v", footer, theirs, ours)
	}
}

func TestThriftSkipsUnknownFields(t *testing.T) {
	encoded, err := thrift.Marshal(new(thrift.CompactProtocol), &struct {
		Key   string             `thrift:"1"`
		Wrong int32              `thrift:"2"`
		Flag  bool               `thrift:"3"`
		Flags []bool             `thrift:"4"`
		Map   map[string]float64 `thrift:"40"`
		Lists [][]int8           `thrift:"41"`
	}{"k", 1, true, []bool{true, false}, map[string]float64{"a": 1}, [][]int8{{1}, {}}})
	at.Must(t, err)
	var pair format.KeyValue
	in := bufio.NewReader(bytes.NewReader(encoded))
	at.Must(t, decodeThrift(in, 100, &pair))
	if pair != (format.KeyValue{Key: "k"}) || in.Buffered() > 0 {
		t.Errorf("got %v, with %d bytes left", pair, in.Buffered())
	}
}
