package parquet

import (
	"bufio"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/parquet-go/parquet-go/format"
)

// magic begins and ends a file.
const magic = "PAR1"

// readFooter decodes the metadata at the end of a file.
func readFooter(file io.ReaderAt, size int64) (*format.FileMetaData, error) {
	tail := make([]byte, 8)
	if _, err := file.ReadAt(tail, max(size-8, 0)); err != nil {
		return nil, errors.New("it is too short")
	}
	length := int64(binary.LittleEndian.Uint32(tail))
	switch end := string(tail[4:]); {
	case end == "PARE":
		return nil, errors.New("it is encrypted")
	case end != magic || length > size-8:
		return nil, errors.New("it has no footer, and may have been cut short")
	}
	footer, stored := new(format.FileMetaData), io.NewSectionReader(file, size-8-length, length)
	if err := decodeThrift(bufio.NewReaderSize(stored, int(min(length, 1<<20))), length, footer); err != nil {
		return nil, fmt.Errorf("its footer is corrupt: %w", err)
	}
	return footer, nil
}

// countRows adds up the row groups, which must have the given number of leaves.
// The footer has a total too, but some writers leave it at zero.
func countRows(footer *format.FileMetaData, leaves int) (rows int64, _ error) {
	for _, group := range footer.RowGroups {
		rows += group.NumRows
		if group.NumRows < 0 || rows < 0 || len(group.Columns) != leaves {
			return 0, errors.New("the file is corrupt: a row group does not match the schema")
		}
		if slices.ContainsFunc(group.Columns, func(c format.ColumnChunk) bool { return c.FilePath != "" }) {
			return 0, errors.New("it is only a summary of other files")
		}
	}
	if rows != footer.NumRows && footer.NumRows != 0 {
		return 0, fmt.Errorf("the file is corrupt: it claims %d rows, but its row groups have %d", footer.NumRows, rows)
	}
	return rows, nil
}

// property returns the value of a key in the footer's metadata, or "".
func property(footer *format.FileMetaData, key string) string {
	for _, pair := range footer.KeyValueMetadata {
		if pair.Key == key {
			return pair.Value
		}
	}
	return ""
}
