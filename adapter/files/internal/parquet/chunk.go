package parquet

import (
	"encoding/binary"
	"errors"
	"math"
	"math/bits"

	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"

	"github.com/rellab-db/rellab/vector"
)

// A columnChunk is the encoded pages of one leaf in one row group.
type columnChunk struct {
	pages []byte
	// metadata counts its offsets from the first page.
	metadata format.ColumnMetaData
	// page and compressed are buffers that serve one page after another.
	page, compressed []byte
}

// bytesPerPage is about the most bytes of a dictionary, and of the plain values of a data page.
const bytesPerPage = 1 << 20

// encodeChunk writes data pages of version 1, with a dictionary if that makes them smaller.
func encodeChunk(l *leaf, entries *stripe, codec format.CompressionCodec) (*columnChunk, error) {
	values, err := l.toBytes(entries.values)
	if err != nil {
		return nil, err
	}
	c := &columnChunk{metadata: format.ColumnMetaData{
		Type: l.physical, PathInSchema: l.path, Codec: codec, NumValues: int64(len(entries.definitions)),
		Encoding: []format.Encoding{format.Plain, format.RLE}, Statistics: l.statisticsOf(entries, values),
	}}
	dictionary, codes := l.dictionaryOf(values)
	encoding, spans := format.Plain, values.Spans()
	appendValues := func(from, to int) []byte { return l.appendPlain(c.page, spans[from:to], values.Heap) }
	if dictionary != nil {
		c.page = l.appendPlain(nil, dictionary.Spans(), dictionary.Heap)
		header := format.DictionaryPageHeader{NumValues: int32(dictionary.Len), Encoding: format.Plain}
		if err := c.addPage(format.PageHeader{Type: format.DictionaryPage, DictionaryPageHeader: thrift.New(header)}); err != nil {
			return nil, err
		}
		encoding = format.RLEDictionary
		c.metadata.DataPageOffset, c.metadata.Encoding = int64(len(c.pages)), append(c.metadata.Encoding, encoding)
		width := codeWidth(dictionary.Len)
		appendValues = func(from, to int) []byte { return appendRuns(append(c.page, byte(width)), codes[from:to], width) }
	}
	for from, used := 0, 0; from < len(entries.definitions); {
		to, present := l.pageEnd(entries, from, spans[used:], dictionary != nil)
		c.page = appendLevels(c.page[:0], entries.repetitions[from:to], l.most.repetition)
		c.page = appendLevels(c.page, entries.definitions[from:to], l.most.definition)
		c.page = appendValues(used, used+present)
		header := format.DataPageHeader{
			NumValues: int32(to - from), Encoding: encoding, DefinitionLevelEncoding: format.RLE, RepetitionLevelEncoding: format.RLE,
			Statistics: format.Statistics{NullCount: int64(to - from - present)},
		}
		if err := c.addPage(format.PageHeader{Type: format.DataPage, DataPageHeader: thrift.New(header)}); err != nil {
			return nil, err
		}
		from, used = to, used+present
	}
	c.page, c.compressed = nil, nil
	return c, nil
}

func codeWidth(entries int) uint { return uint(max(bits.Len(uint(entries-1)), 1)) }

// dictionaryOf returns the distinct values and the position of each value among them, or nil if that would save nothing.
func (l *leaf) dictionaryOf(values *vector.Vector) (dictionary *vector.Vector, codes []int64) {
	if l.physical == format.Boolean || values.Len == 0 {
		return nil, nil
	}
	const sampled = 1 << 15 // If nearly all of this many values differ, the rest are not hashed.
	var distinct vector.TextSet
	codes = make([]int64, values.Len)
	spans := values.Spans()
	for from, to := 0, 0; from < values.Len; from = to {
		// The set copies what it is given, so it gets about a page at a time.
		for size := 0; to < min(from+vector.BatchSize, values.Len) && size <= bytesPerPage; to++ {
			size += spans[to].Len()
		}
		distinct.AddAll(codes[from:to], values.Slice(from, to))
		dictionary = distinct.Vector(vector.Binary)
		if len(dictionary.Heap) > bytesPerPage || to >= sampled && dictionary.Len > to/8*7 {
			return nil, nil
		}
	}
	if l.plainSize(dictionary)+values.Len*int(codeWidth(dictionary.Len))/8 >= l.plainSize(values) {
		return nil, nil
	}
	return dictionary, codes
}

func (l *leaf) plainSize(values *vector.Vector) int {
	size := l.width * values.Len
	if l.physical == format.ByteArray {
		for _, span := range values.Spans() {
			size += 4 + span.Len()
		}
	}
	return size
}

// pageEnd returns where the page that begins at an entry ends, which is between two rows, and how many of the remaining values it has.
func (l *leaf) pageEnd(entries *stripe, from int, values []vector.Span, coded bool) (to, present int) {
	size := 0
	for to = from; to < len(entries.definitions); to++ {
		if (!coded && size >= bytesPerPage || to-from >= rowsPerChunk) && entries.repetitions[to] == 0 {
			break
		}
		if entries.definitions[to] == l.most.definition {
			size += values[present].Len()
			present++
		}
	}
	return to, present
}

func appendLevels(page []byte, levels []int16, most int16) []byte {
	if most == 0 {
		return page
	}
	start := len(page)
	page = appendRuns(append(page, 0, 0, 0, 0), levels, levelWidth(most))
	binary.LittleEndian.PutUint32(page[start:], uint32(len(page)-start-4))
	return page
}

// addPage compresses c.page, and adds it after its header.
func (c *columnChunk) addPage(header format.PageHeader) (err error) {
	const largestPage = math.MaxInt32 / 8 * 7 // Compression may add a little.
	if len(c.page) > largestPage {
		return errors.New("a row is too large for a page of Parquet")
	}
	if c.compressed, err = compress(c.metadata.Codec, c.compressed, c.page); err != nil {
		return err
	}
	header.UncompressedPageSize, header.CompressedPageSize = int32(len(c.page)), int32(len(c.compressed))
	encoded := encodeThrift(nil, &header)
	c.pages = append(append(c.pages, encoded...), c.compressed...)
	c.metadata.TotalUncompressedSize += int64(len(encoded) + len(c.page))
	c.metadata.TotalCompressedSize = int64(len(c.pages))
	return nil
}

// placedAt returns the footer's entry for the chunk, given the offset of its first page in the file.
func (c *columnChunk) placedAt(offset int64) format.ColumnChunk {
	metadata := c.metadata
	if metadata.DataPageOffset > 0 {
		metadata.DictionaryPageOffset = offset
	}
	metadata.DataPageOffset += offset
	return format.ColumnChunk{MetaData: metadata}
}
