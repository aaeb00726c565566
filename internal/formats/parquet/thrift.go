package parquet

import (
	"errors"
	"io"

	"github.com/parquet-go/parquet-go/encoding/thrift"
)

// compact is the Thrift protocol of the footer and the page headers.
var compact = new(thrift.CompactProtocol)

// A shallowReader refuses Thrift values that nest more deeply than any of Parquet's. The
// decoder skips unknown fields by recursion, and to overflow the stack would end the process.
type shallowReader struct {
	protocolReader
	// open counts, at each depth, the structs that have yet to end.
	open []int32
}

// protocolReader is embedded under this name because it has a method named Reader.
type protocolReader = thrift.Reader

const maxThriftDepth = 32

var errThriftDepth = errors.New("its metadata is nested too deeply")

func decodeThrift[T any](in thrift.Reader, into *T) error {
	return thrift.NewDecoder(&shallowReader{protocolReader: in}).Decode(into)
}

// ReadField implements [thrift.Reader].
func (r *shallowReader) ReadField() (thrift.Field, error) {
	field, err := r.protocolReader.ReadField()
	switch last := len(r.open) - 1; {
	case err != nil:
	case field.Type == thrift.STRUCT:
		err = r.begin(1)
	case field.Type == thrift.MAP || field.Type == thrift.SET:
		err = errors.New("its metadata has a map or a set")
	case field.Type == thrift.STOP && last >= 0:
		if r.open[last]--; r.open[last] == 0 {
			r.open = r.open[:last]
		}
	}
	return field, err
}

// ReadList implements [thrift.Reader].
func (r *shallowReader) ReadList() (thrift.List, error) {
	list, err := r.protocolReader.ReadList()
	switch {
	case err != nil || list.Size == 0:
	case list.Type == thrift.STRUCT:
		err = r.begin(list.Size)
	case list.Type == thrift.LIST || list.Type == thrift.MAP || list.Type == thrift.SET:
		err = errThriftDepth
	}
	return list, err
}

func (r *shallowReader) begin(structs int32) error {
	if r.open = append(r.open, structs); len(r.open) > maxThriftDepth {
		return errThriftDepth
	}
	return nil
}

// Discard skips bytes. The decoder looks for this method, which its own readers have.
func (r *shallowReader) Discard(n int) (int, error) {
	if in, can := r.protocolReader.(interface{ Discard(int) (int, error) }); can {
		return in.Discard(n)
	}
	return 0, io.ErrNoProgress
}
