package ipc

import (
	"bufio"
	"bytes"
	"errors"
	"io"

	"github.com/apache/arrow/go/v17/arrow"
	"github.com/apache/arrow/go/v17/arrow/ipc"

	"github.com/rellab-db/rellab/vector"
)

// Form is one of the two layouts of Arrow's format.
type Form int

// The forms. A file ends in an index of its batches; a stream can be read as it arrives.
const (
	File Form = iota
	Stream
)

// A Writer writes each chunk as a record batch.
type Writer struct {
	schema  *arrow.Schema
	out     *counter
	records interface {
		Write(arrow.Record) error
		Close() error
	}
}

// NewWriter starts a file or stream with the given columns. Either may go to a pipe.
func NewWriter(out io.Writer, fields []vector.Field, form Form) (w *Writer, err error) {
	w = &Writer{schema: vector.ArrowSchema(fields), out: &counter{buffer: bufio.NewWriter(out)}}
	if form == Stream {
		w.records = ipc.NewWriter(w.out, ipc.WithSchema(w.schema))
	} else {
		w.records, err = ipc.NewFileWriter(w.out, ipc.WithSchema(w.schema))
	}
	return w, err
}

// Write adds rows.
func (w *Writer) Write(chunk *vector.Chunk) error {
	record, err := chunk.Record(w.schema)
	if err != nil {
		return err
	}
	if err := w.records.Write(record); err != nil {
		return err
	}
	return w.out.buffer.Flush()
}

// Close ends the file or stream. It does not close the underlying writer.
func (w *Writer) Close() error {
	if err := w.records.Close(); err != nil {
		return err
	}
	return w.out.buffer.Flush()
}

// counter knows its position, which is all that Arrow's file writer seeks for.
type counter struct {
	buffer   *bufio.Writer
	position int64
}

func (c *counter) Write(bytes []byte) (int, error) {
	written, err := c.buffer.Write(bytes)
	c.position += int64(written)
	return written, err
}

func (c *counter) Seek(offset int64, whence int) (int64, error) {
	if offset != 0 || whence != io.SeekCurrent {
		return 0, errors.ErrUnsupported
	}
	return c.position, nil
}

// SchemaMessage returns a stream with no rows, for [ReadSchema].
func SchemaMessage(schema *arrow.Schema) ([]byte, error) {
	var stream bytes.Buffer
	err := ipc.NewWriter(&stream, ipc.WithSchema(schema)).Close()
	return stream.Bytes(), err
}
