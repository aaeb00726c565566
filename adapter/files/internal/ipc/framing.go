package ipc

import (
	"encoding/binary"
	"errors"
	"io"

	"github.com/apache/arrow/go/v17/arrow/ipc"
	"github.com/apache/arrow/go/v17/arrow/memory"
	flatbuffers "github.com/google/flatbuffers/go"

	"github.com/rellab-db/rellab/adapter/internal/datafile"
)

// Arrow's readers allocate and recurse as far as a file's metadata tells them to, and take a stream
// that was cut inside a message for one that has ended. So the metadata is checked here first.

// The numbers of the fields of tables in Arrow's File.fbs, Message.fbs and Schema.fbs.
const (
	footerSchema      = 1
	messageHeaderType = 1
	messageHeader     = 2
	messageBodyLength = 3
	schemaFields      = 1
	schemaMetadata    = 2
	fieldTypeType     = 2
	fieldType         = 3
	fieldChildren     = 5
	fieldMetadata     = 6
)

var (
	errCutShort = errors.New("the file is cut short")
	errSchema   = errors.New("its schema is corrupt, or is nested too deeply")
)

// messageReader cuts a stream into its messages.
type messageReader struct {
	in   io.Reader
	left int64
	// decimals is set once the schema has been read.
	decimals rawDecimals
}

// Message returns the next message, or io.EOF.
func (r *messageReader) Message() (*ipc.Message, error) {
	if r.left == 0 {
		return nil, io.EOF // The format lets a stream end with no marker.
	}
	length, err := r.readLength()
	if length == -1 { // the continuation marker, which old streams lack
		length, err = r.readLength()
	}
	switch {
	case err != nil:
		return nil, err
	case length == 0 && r.left > 0:
		return nil, errors.New("bytes follow the end of the stream")
	case length == 0:
		return nil, io.EOF
	}
	metadata, err := r.read(length)
	if err != nil {
		return nil, err
	}
	message := root(metadata)
	if ipc.MessageType(message.GetByteSlot(slot(messageHeaderType), 0)) == ipc.MessageSchema {
		if r.decimals, err = prepareSchema(message, messageHeader); err != nil {
			return nil, err
		}
	}
	body, err := r.read(message.GetInt64Slot(slot(messageBodyLength), 0))
	if err != nil {
		return nil, err
	}
	return ipc.NewMessage(memory.NewBufferBytes(metadata), memory.NewBufferBytes(body)), nil
}

// Retain does nothing: the collector frees the messages.
func (*messageReader) Retain() {}

// Release does nothing.
func (*messageReader) Release() {}

func (r *messageReader) readLength() (int64, error) {
	word, err := r.read(4)
	if err != nil {
		return 0, err
	}
	return int64(int32(binary.LittleEndian.Uint32(word))), nil
}

func (r *messageReader) read(size int64) ([]byte, error) {
	if size < 0 || size > r.left {
		return nil, errCutShort
	}
	r.left -= size
	bytes := make([]byte, size)
	_, err := io.ReadFull(r.in, bytes)
	return bytes, err
}

// A footer is the metadata at the end of the file form, as [prepareSchema] has left it.
type footer struct {
	bytes    []byte
	offset   int64
	decimals rawDecimals
}

func readFooter(file io.ReaderAt, size int64) (f footer, err error) {
	tail := make([]byte, 4+len(ipc.Magic))
	end := size - int64(len(tail))
	if _, err := file.ReadAt(tail, max(end, 0)); err != nil {
		return f, err
	}
	length := int64(binary.LittleEndian.Uint32(tail))
	if string(tail[4:]) != string(ipc.Magic) || length > end {
		return f, errCutShort
	}
	f.bytes, f.offset = make([]byte, length), end-length
	if _, err := file.ReadAt(f.bytes, f.offset); err != nil {
		return f, err
	}
	f.decimals, err = prepareSchema(root(f.bytes), footerSchema)
	return f, err
}

// An editedFile gives Arrow's reader a footer in place of the stored one.
type editedFile struct {
	stored io.ReaderAt
	footer footer
}

// ReadAt implements [io.ReaderAt].
func (e editedFile) ReadAt(into []byte, offset int64) (int, error) {
	n, err := e.stored.ReadAt(into, offset)
	if offset == e.footer.offset {
		copy(into, e.footer.bytes)
	}
	return n, err
}

// prepareSchema checks the schema in a field of parent, and edits it for Arrow's reader.
func prepareSchema(parent *flatbuffers.Table, field int) (rawDecimals, error) {
	if !plausibleSchema(parent, field) {
		return rawDecimals{}, errSchema
	}
	return declareAsBytes(member(parent, field), schemaFields), nil
}

// plausibleSchema reports whether the schema in a field of parent has no more items than it has bytes.
func plausibleSchema(parent *flatbuffers.Table, field int) bool {
	budget := len(parent.Bytes)
	var plausible func(table *flatbuffers.Table, children, metadata, depth int) bool
	plausible = func(table *flatbuffers.Table, children, metadata, depth int) bool {
		_, pairs := list(table, metadata)
		first, count := list(table, children)
		budget -= pairs + count
		if budget < 0 || depth > datafile.MaxDepth {
			return false
		}
		for i := range flatbuffers.UOffsetT(count) {
			if !plausible(follow(table, first+i*flatbuffers.SizeUOffsetT), fieldChildren, fieldMetadata, depth+1) {
				return false
			}
		}
		return true
	}
	return parent.Offset(slot(field)) != 0 && plausible(member(parent, field), schemaFields, schemaMetadata, 0)
}

// member returns the table in a field that is set.
func member(table *flatbuffers.Table, field int) *flatbuffers.Table {
	return follow(table, table.Pos+flatbuffers.UOffsetT(table.Offset(slot(field))))
}

func slot(field int) flatbuffers.VOffsetT { return flatbuffers.VOffsetT(4 + 2*field) }

func root(bytes []byte) *flatbuffers.Table { return follow(&flatbuffers.Table{Bytes: bytes}, 0) }

func follow(table *flatbuffers.Table, pointer flatbuffers.UOffsetT) *flatbuffers.Table {
	return &flatbuffers.Table{Bytes: table.Bytes, Pos: table.Indirect(pointer)}
}

func list(table *flatbuffers.Table, field int) (first flatbuffers.UOffsetT, count int) {
	offset := flatbuffers.UOffsetT(table.Offset(slot(field)))
	if offset == 0 {
		return 0, 0
	}
	return table.Vector(offset), table.VectorLen(offset)
}
