package parquet

import (
	"context"
	"encoding/binary"
	"errors"
	"math"
	"os"
	"strings"

	"github.com/apache/arrow/go/v17/arrow"
	"github.com/parquet-go/parquet-go/format"

	"github.com/rellab-db/rellab/internal/civil"
	"github.com/rellab-db/rellab/vector"
)

// An INT96 is the nanoseconds since midnight, and then a Julian day. Most files have only microseconds there, often
// with dates such as 9999-12-31, which Arrow's nanoseconds cannot count. So a column is given the unit that its values need.

// sparkSchemaKey is in the footer of a file that Spark wrote.
const sparkSchemaKey = "org.apache.spark.sql.parquet.row.metadata"

var errNanoseconds = errors.New("a timestamp has nanoseconds, although Spark, which has none, claims to have written it")

// findInt96Units marks the INT96 leaves of a column that have nanoseconds, and reports whether there are any. It reads each up to its first such value.
func (s *source) findInt96Units(opened *os.File, column *element) (found bool) {
	if strings.HasPrefix(s.footer.CreatedBy, "parquet-mr") && property(s.footer, sparkSchemaKey) != "" {
		return false
	}
	for _, l := range column.leaves() {
		for group := 0; l.physical == format.Int96 && !l.hasNanos && group < len(s.footer.RowGroups); group++ {
			reader := s.openFlat(opened, group, l, true)
			err := s.file.Decode(func() error { return reader.skim(context.Background()) })
			reader.close()
			l.hasNanos = errors.Is(err, errNanoseconds) // Any other fault matters only to a query that reads the column.
			found = found || l.hasNanos
		}
	}
	return found
}

// skim decodes the values of each page, and returns the first error.
func (r *flatReader) skim(ctx context.Context) error {
	for left := r.entries; left > 0; {
		count, err := r.turn(ctx)
		if err != nil {
			return err
		}
		left -= int64(count)
		var data []byte
		if !r.header.usesDictionary() {
			if _, _, data, err = r.sections(); err == nil {
				_, err = r.values(r.header.encoding, data, len(data)/r.width, r.pages.limit)
			}
		} else if r.dictionary == nil && r.dictionaryHeader.rows > 0 {
			err = r.readDictionary()
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (l *leaf) int96Type() arrow.DataType {
	if l.hasNanos {
		return arrow.FixedWidthTypes.Timestamp_ns
	}
	return arrow.FixedWidthTypes.Timestamp_us
}

// julianTimestamps converts n values.
func (l *leaf) julianTimestamps(data []byte, n int) (*vector.Vector, error) {
	const unixEpoch = 2_440_588 * civil.MicrosPerDay
	v, valid := vector.New(l.result, n), vector.Timestamp.Range()
	if l.hasNanos {
		v.Reset(vector.Wides, n)
	}
	for i := range n {
		clock, nanos := vector.SplitNanos(vector.Wide(int64(binary.LittleEndian.Uint64(data[12*i:]))))
		day := int64(int32(binary.LittleEndian.Uint32(data[12*i+8:])))
		// Spark lets the microseconds since the first Julian day wrap around, for years after 287,000. They wrap back here.
		micros := day*civil.MicrosPerDay + clock - unixEpoch
		switch {
		case max(day, -day) > math.MaxInt64/civil.MicrosPerDay || !valid.Has(micros):
			return nil, l.outOfRange()
		case l.hasNanos:
			v.Wides()[i] = vector.JoinNanos(micros, nanos)
		case nanos != 0:
			return nil, errNanoseconds
		default:
			v.Ints()[i] = micros
		}
	}
	if l.hasNanos {
		v.Narrow()
	}
	return v, nil
}
