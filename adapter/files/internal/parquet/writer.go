package parquet

import (
	"bufio"
	"encoding/binary"
	"fmt"
	"io"
	"maps"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/parquet-go/parquet-go/format"
	"golang.org/x/sync/errgroup"

	"github.com/rellab-db/rellab/adapter/internal/datafile"
	"github.com/rellab-db/rellab/vector"
)

// A Writer writes chunks as a Parquet file. It gathers the rows of a row group, and then encodes its columns in parallel.
type Writer struct {
	fields []vector.Field
	codec  format.CompressionCodec
	out    *bufio.Writer
	offset int64
	footer format.FileMetaData
	// columns are known from the first row group on.
	columns []*node
	// pending has the rows of the next row group, which take about pendingBytes.
	pending                   []*vector.Builder
	pendingRows, pendingBytes int
	scratch                   vector.Vector
}

// bytesPerGroup returns the size at which a row group ends before it has rowsPerChunk rows. A group
// is copied as it grows and as it is encoded, so it may take only a small part of Go's soft memory limit.
func bytesPerGroup() int { return int(min(128<<20, debug.SetMemoryLimit(-1)/16)) }

// NewWriter starts a file with the given columns, compressed with Snappy.
func NewWriter(out io.Writer, fields []vector.Field) (*Writer, error) {
	return NewCompressedWriter(out, fields, "snappy")
}

// NewCompressedWriter is [NewWriter] with the name of a codec: uncompressed, snappy, gzip, zstd or brotli.
func NewCompressedWriter(out io.Writer, fields []vector.Field, compression string) (*Writer, error) {
	codec, known := writtenCodecs[compression]
	if !known {
		return nil, fmt.Errorf("no compression %q; there are %s", compression, strings.Join(slices.Sorted(maps.Keys(writtenCodecs)), ", "))
	}
	w := &Writer{fields: slices.Clone(fields), codec: codec, out: bufio.NewWriterSize(out, 1<<16)}
	for i, name := range datafile.DistinctNames(fields) {
		w.fields[i].Name = name
	}
	w.startGroup()
	return w, w.write([]byte(magic))
}

func (w *Writer) startGroup() {
	w.pending, w.pendingRows, w.pendingBytes = nil, 0, 0
	for _, field := range w.fields {
		w.pending = append(w.pending, vector.NewBuilder(field.Type))
	}
}

func (w *Writer) write(bytes []byte) error {
	_, err := w.out.Write(bytes)
	w.offset += int64(len(bytes))
	return err
}

// Write adds rows.
func (w *Writer) Write(chunk *vector.Chunk) error {
	for from := 0; from < chunk.Len; {
		rows := min(chunk.Len-from, rowsPerChunk-w.pendingRows, vector.BatchSize)
		for i, column := range chunk.Columns {
			batch := column.Slice(from, from+rows)
			w.pending[i].Append(batch)
			if batch.Dict != nil { // The pages may have each text in full.
				batch = batch.Plain(&w.scratch)
			}
			w.pendingBytes += batch.Footprint()
		}
		from, w.pendingRows = from+rows, w.pendingRows+rows
		if w.pendingRows == rowsPerChunk || w.pendingBytes >= bytesPerGroup() {
			if err := w.flush(); err != nil {
				return err
			}
		}
	}
	return nil
}

// flush writes the pending rows, if there are any. The first call settles the schema.
func (w *Writer) flush() (err error) {
	values := make([]*vector.Vector, len(w.pending))
	for i, builder := range w.pending {
		values[i] = builder.Vector()
	}
	if w.footer.Schema == nil {
		if w.columns, err = declareSchema(&w.footer, w.fields, values); err != nil {
			return err
		}
	}
	if w.pendingRows == 0 {
		return nil
	}
	chunks, err := w.encode(values)
	if err != nil {
		return err
	}
	group := format.RowGroup{Columns: []format.ColumnChunk{}, NumRows: int64(w.pendingRows), FileOffset: w.offset, Ordinal: int16(len(w.footer.RowGroups))}
	for _, chunk := range chunks {
		group.Columns = append(group.Columns, chunk.placedAt(w.offset))
		group.TotalByteSize += chunk.metadata.TotalUncompressedSize
		group.TotalCompressedSize += chunk.metadata.TotalCompressedSize
		if err := w.write(chunk.pages); err != nil {
			return err
		}
	}
	w.footer.RowGroups, w.footer.NumRows = append(w.footer.RowGroups, group), w.footer.NumRows+group.NumRows
	w.startGroup()
	return nil
}

// encode returns a column chunk for each leaf.
func (w *Writer) encode(values []*vector.Vector) ([]*columnChunk, error) {
	chunks := make([]*columnChunk, len(w.footer.ColumnOrders))
	var workers errgroup.Group
	workers.SetLimit(runtime.GOMAXPROCS(0))
	for i, column := range w.columns {
		workers.Go(func() error {
			return shred(column, values[i], func(l *leaf, entries *stripe) (err error) {
				if chunks[l.index], err = encodeChunk(l, entries, w.codec); err != nil {
					return fmt.Errorf("column %q: %w", w.fields[i].Name, err)
				}
				return nil
			})
		})
	}
	return chunks, workers.Wait()
}

// Close ends the file. It does not close the underlying writer.
func (w *Writer) Close() error {
	if err := w.flush(); err != nil {
		return err
	}
	footer := encodeThrift(nil, &w.footer)
	footer = binary.LittleEndian.AppendUint32(footer, uint32(len(footer)))
	if err := w.write(append(footer, magic...)); err != nil {
		return err
	}
	return w.out.Flush()
}
