package parquet

import (
	"encoding/binary"
	"fmt"
	"math"

	"github.com/apache/arrow/go/v17/arrow"
	"github.com/parquet-go/parquet-go/deprecated"
	"github.com/parquet-go/parquet-go/format"

	"github.com/rellab-db/rellab/vector"
)

// No type of Parquet holds every interval. Its own INTERVAL has months, days and milliseconds, none of them negative.
// Arrow's writers, and so pandas, store a duration as an integer, which has no months or days.

// intervalBytes is the length of Parquet's INTERVAL.
const intervalBytes = 12

func intervalValue(bytes string) vector.Value {
	word := func(i int) uint32 { return binary.LittleEndian.Uint32([]byte(bytes[4*i:])) }
	return vector.IntervalValue(vector.Duration{Months: int32(word(0)), Days: int32(word(1)), Micros: 1000 * int64(word(2))})
}

// declareInterval chooses a duration, unless one of the values has months or days.
func declareInterval(e *format.SchemaElement, values *vector.Vector) arrow.DataType {
	for row, d := range values.Intervals() {
		if !values.IsNull(row) && (d.Months != 0 || d.Days != 0) {
			e.Type.Set(format.FixedLenByteArray)
			e.TypeLength.Set(intervalBytes)
			e.ConvertedType.Set(deprecated.Interval)
			return &arrow.FixedSizeBinaryType{ByteWidth: intervalBytes}
		}
	}
	e.Type.Set(format.Int64)
	return arrow.FixedWidthTypes.Duration_us
}

// plainIntervals encodes intervals in the form that was declared, and refuses one that the form would change.
func (l *leaf) plainIntervals(values *vector.Vector) (plain []byte, _ error) {
	for row, d := range values.Intervals() {
		switch {
		case l.duration != nil && d.Months == 0 && d.Days == 0:
			plain = binary.LittleEndian.AppendUint64(plain, uint64(d.Micros))
		case l.duration == nil && min(int64(d.Months), int64(d.Days), d.Micros) >= 0 && d.Micros%1000 == 0 && d.Micros/1000 <= math.MaxUint32:
			for _, part := range []uint32{uint32(d.Months), uint32(d.Days), uint32(d.Micros / 1000)} {
				plain = binary.LittleEndian.AppendUint32(plain, part)
			}
		default:
			return nil, fmt.Errorf("the INTERVAL %s cannot be written to Parquet, where a column has either no months and days, "+
				"or no negative part and whole milliseconds; cast it to TEXT", values.Value(row))
		}
	}
	return plain, nil
}
