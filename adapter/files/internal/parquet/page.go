package parquet

import (
	"bufio"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"

	"github.com/parquet-go/parquet-go/format"
)

// A pageHeader has what decoding needs of parquet.thrift's PageHeader.
type pageHeader struct {
	kind             format.PageType
	size, storedSize int
	rows             int // or the entries of a dictionary
	encoding         format.Encoding
	// A data page begins with these two sections, in this order.
	repetitions, definitions levelSection
	compressed               bool
	// checksum is the CRC-32 of the stored bytes, or 0 if the writer gave none.
	checksum uint32
	// offset is where the stored bytes begin in the file.
	offset int64
}

// A levelSection describes the repetition or definition levels of a page.
type levelSection struct {
	encoding format.Encoding
	// size is given only for a page of version 2, whose levels are never compressed.
	size int
}

var errBitPacked = errors.New("levels in the obsolete encoding BIT_PACKED are not supported")

// cutLevels splits off a section of levels, from zero to most, that begins data. Where
// all are zero none need be stored, but some writers of version 2 store them all the same.
func (h pageHeader) cutLevels(data []byte, section levelSection, most int16) (runs, rest []byte, _ error) {
	switch {
	case h.kind == format.DataPageV2 || most == 0:
		return data[:section.size], data[section.size:], nil
	case section.encoding != format.RLE:
		return nil, nil, errBitPacked
	}
	end := 4 + int(binary.LittleEndian.Uint32(data))
	return data[4:end], data[end:], nil
}

// split divides a data page of a leaf that has the given levels.
func (h pageHeader) split(page []byte, most levels) (repetitions, definitions, values []byte, err error) {
	if repetitions, page, err = h.cutLevels(page, h.repetitions, most.repetition); err == nil {
		definitions, values, err = h.cutLevels(page, h.definitions, most.definition)
	}
	return repetitions, definitions, values, err
}

// A pageReader reads the pages of one column in one row group.
type pageReader struct {
	file *io.SectionReader
	in   *bufio.Reader // of file
	// next is the offset of the next header.
	next   int64
	codec  format.CompressionCodec
	limit  int64 // of the bytes in a page
	stored []byte
}

// offsetOf returns the offset of the next byte that a buffered reader of a file gives.
func offsetOf(file *io.SectionReader, in *bufio.Reader) int64 {
	offset, _ := file.Seek(0, io.SeekCurrent) // It fails only for a negative offset.
	return offset - int64(in.Buffered())
}

func (p *pageReader) seek(offset int64) (err error) {
	if ahead := offset - offsetOf(p.file, p.in); ahead >= 0 && ahead <= int64(p.in.Buffered()) {
		_, err = p.in.Discard(int(ahead))
	} else {
		p.in.Reset(p.file)
		_, err = p.file.Seek(offset, io.SeekStart)
	}
	return err
}

// header reads the header of the next page, whether or not the body of the last was read.
func (p *pageReader) header() (pageHeader, error) {
	var stored format.PageHeader
	err := p.seek(p.next)
	if err == nil {
		err = decodeThrift(p.in, p.limit, &stored)
	}
	if err != nil {
		return pageHeader{}, fmt.Errorf("the file is corrupt: no page header: %w", err)
	}
	h := pageHeader{
		kind: stored.Type, size: int(stored.UncompressedPageSize), storedSize: int(stored.CompressedPageSize),
		checksum: uint32(stored.CRC), compressed: p.codec != format.Uncompressed, offset: offsetOf(p.file, p.in),
	}
	switch h.kind {
	case format.DictionaryPage:
		h.rows = int(stored.DictionaryPageHeader.V.NumValues)
	case format.DataPage:
		data := &stored.DataPageHeader.V
		h.rows, h.encoding = int(data.NumValues), data.Encoding
		h.repetitions.encoding, h.definitions.encoding = data.RepetitionLevelEncoding, data.DefinitionLevelEncoding
	case format.DataPageV2:
		data := &stored.DataPageHeaderV2.V
		h.rows, h.encoding = int(data.NumValues), data.Encoding
		h.repetitions = levelSection{format.RLE, int(data.RepetitionLevelsByteLength)}
		h.definitions = levelSection{format.RLE, int(data.DefinitionLevelsByteLength)}
		h.compressed = h.compressed && (data.IsCompressed.V || !data.IsCompressed.Valid)
	}
	if min(h.size, h.storedSize, h.rows, h.repetitions.size, h.definitions.size) < 0 || max(int64(h.size), int64(h.storedSize), 8*int64(h.rows)) > p.limit {
		return h, errors.New("the file is corrupt: a page has an impossible size")
	}
	p.next = h.offset + int64(h.storedSize)
	return h, nil
}

// body fills page, which has the header's size, with the bytes that follow the header.
func (p *pageReader) body(h pageHeader, page []byte) error {
	if !h.compressed && h.size != h.storedSize {
		return errPageSize
	}
	stored := page
	if h.compressed {
		stored = resize(&p.stored, h.storedSize)
	}
	if err := p.seek(h.offset); err != nil {
		return err
	}
	if _, err := io.ReadFull(p.in, stored); err != nil {
		return fmt.Errorf("the file is corrupt: a page is cut short: %w", err)
	}
	if h.checksum != 0 && crc32.ChecksumIEEE(stored) != h.checksum {
		return errors.New("the file is corrupt: a page does not match its checksum")
	}
	if !h.compressed {
		return nil
	}
	levelBytes := h.repetitions.size + h.definitions.size
	copy(page, stored[:levelBytes])
	if h.size == levelBytes {
		return nil
	}
	return decompress(p.codec, page[levelBytes:], stored[levelBytes:])
}

// resize returns n elements of a buffer, which it replaces if that is too short. They have any
// content. Their capacity is n, so that to slice past the end of a corrupt page is an error.
func resize[T any](buffer *[]T, n int) []T {
	if len(*buffer) < n {
		*buffer = make([]T, n)
	}
	return (*buffer)[:n:n]
}
