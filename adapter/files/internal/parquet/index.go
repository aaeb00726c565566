package parquet

import (
	"bufio"
	"encoding/binary"
	"errors"
	"fmt"
	"io"

	"github.com/parquet-go/parquet-go/bloom"
	"github.com/parquet-go/parquet-go/bloom/xxhash"
	"github.com/parquet-go/parquet-go/format"

	"github.com/rellab-db/rellab/catalog"
	"github.com/rellab-db/rellab/vector"
)

// rowRanges are some rows of a row group. They are in order, and do not overlap.
type rowRanges []rowRange

type rowRange struct{ from, to int }

// narrow drops from rows those that a column's Bloom filter or page index shows to be outside a range.
func (s *source) narrow(rows *rowRanges, file io.ReaderAt, group int, r catalog.Range) error {
	l := s.flatLeaf(r.Column)
	if l == nil {
		return nil
	}
	stored := &s.footer.RowGroups[group].Columns[l.index]
	if lacks, err := s.lacksAll(file, stored.MetaData.BloomFilterOffset, l.storedForms(r)); lacks || err != nil {
		*rows = nil
		return err
	}
	if stored.ColumnIndexOffset <= 0 || stored.OffsetIndexOffset <= 0 || !s.hasOrderedBounds(l) {
		return nil
	}
	var index format.ColumnIndex
	var offsets format.OffsetIndex
	_, err := readStructure(file, s.file.Size(), stored.ColumnIndexOffset, &index)
	if err == nil {
		_, err = readStructure(file, s.file.Size(), stored.OffsetIndexOffset, &offsets)
	}
	if err != nil {
		return fmt.Errorf("the file is corrupt: no page index: %w", err)
	}
	pages, err := l.pagesIn(r, &index, offsets.PageLocations, int(s.footer.RowGroups[group].NumRows))
	*rows = rows.intersect(pages)
	return err
}

// readStructure decodes the Thrift structure at an offset in a file, and returns the offset after it.
func readStructure[T any](file io.ReaderAt, size, offset int64, into *T) (int64, error) {
	section := io.NewSectionReader(file, 0, size)
	if _, err := section.Seek(offset, io.SeekStart); err != nil {
		return 0, err
	}
	in := bufio.NewReaderSize(section, 1024)
	err := decodeThrift(in, size, into)
	return offsetOf(section, in), err
}

var errPageIndex = errors.New("the file is corrupt: a page index does not match its row group")

// pagesIn returns the rows of the pages that may have a value in a range, in a row group of so many rows.
func (l *leaf) pagesIn(r catalog.Range, index *format.ColumnIndex, pages []format.PageLocation, rows int) (kept rowRanges, _ error) {
	if len(pages) == 0 && rows > 0 || len(index.MinValues) != len(pages) || len(index.MaxValues) != len(pages) {
		return nil, errPageIndex
	}
	from := 0
	for i, page := range pages {
		to := rows
		if i+1 < len(pages) {
			to = int(pages[i+1].FirstRowIndex)
		}
		if page.FirstRowIndex != int64(from) || to < from {
			return nil, errPageIndex
		}
		lacksNaN := len(index.NaNCounts) == len(pages) && index.NaNCounts[i] == 0
		switch last := len(kept) - 1; {
		case l.excludes(r, index.MinValues[i], index.MaxValues[i], lacksNaN):
		case last >= 0 && kept[last].to == from:
			kept[last].to = to
		default:
			kept = append(kept, rowRange{from, to})
		}
		from = to
	}
	return kept, nil
}

func (a rowRanges) intersect(b rowRanges) (both rowRanges) {
	for len(a) > 0 && len(b) > 0 {
		if from, to := max(a[0].from, b[0].from), min(a[0].to, b[0].to); from < to {
			both = append(both, rowRange{from, to})
		}
		if a[0].to < b[0].to {
			a = a[1:]
		} else {
			b = b[1:]
		}
	}
	return both
}

// storedForms returns the bytes that a Bloom filter would have hashed for each value in a range. It returns nil if
// the values are many, or if one may be stored in several ways, as a floating-point zero may.
func (l *leaf) storedForms(r catalog.Range) (forms [][]byte) {
	const mostProbes = 32
	values := r.Values
	if len(values) == 0 && !r.Low.IsNull() && r.Low.Identical(r.High) {
		values = []vector.Value{r.Low}
	}
	if len(values) > mostProbes || l.annotation != nil {
		return nil
	}
	for _, value := range values {
		var form []byte
		switch {
		case !value.Type.Alike(l.result):
			return nil
		case l.physical == format.Int32 || l.physical == format.Int64:
			form = binary.LittleEndian.AppendUint64(nil, uint64(value.Int()))[:l.width]
		case l.result.IsBytes() && l.result != vector.JSON:
			form = []byte(value.Text())
		}
		// Decoding must give the value back. It does not if the file counts in another unit, such as milliseconds.
		if decoded := l.bound(form); decoded.IsNull() || decoded.Compare(value) != 0 {
			return nil
		}
		forms = append(forms, form)
	}
	return forms
}

// lacksAll reports whether there is a Bloom filter at an offset, and it shows that none of some values is present.
func (s *source) lacksAll(file io.ReaderAt, offset int64, values [][]byte) (bool, error) {
	if offset <= 0 || len(values) == 0 {
		return false, nil
	}
	var header format.BloomFilterHeader
	start, err := readStructure(file, s.file.Size(), offset, &header)
	if err != nil {
		return false, fmt.Errorf("the file is corrupt: no Bloom filter: %w", err)
	}
	_, isSplitBlock := header.Algorithm.Value.(*format.SplitBlockAlgorithm)
	_, isXxHash := header.Hash.Value.(*format.XxHash)
	_, isUncompressed := header.Compression.Value.(*format.BloomFilterUncompressed)
	if !isSplitBlock || !isXxHash || !isUncompressed {
		return false, nil
	}
	size := int64(header.NumBytes)
	if size <= 0 || size%bloom.BlockSize != 0 || size > s.file.Size()-start {
		return false, errors.New("the file is corrupt: a Bloom filter has an impossible size")
	}
	for _, value := range values {
		if has, err := bloom.CheckSplitBlock(io.NewSectionReader(file, start, size), size, xxhash.Sum64(value)); has || err != nil {
			return false, err
		}
	}
	return true, nil
}
