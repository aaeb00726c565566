package parquet

import (
	"encoding/binary"
	"fmt"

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
// Its unit is the nanosecond, unless one of them is too long for that.
func declareInterval(e *format.SchemaElement, values *vector.Vector) arrow.DataType {
	duration := &arrow.DurationType{Unit: arrow.Nanosecond}
	for row, d := range values.Intervals() {
		switch _, fits := ticksOf(d, duration.Unit); {
		case values.IsNull(row):
		case d.Months != 0 || d.Days != 0:
			e.Type.Set(format.FixedLenByteArray)
			e.TypeLength.Set(intervalBytes)
			e.ConvertedType.Set(deprecated.Interval)
			return &arrow.FixedSizeBinaryType{ByteWidth: intervalBytes}
		case !fits:
			duration.Unit = arrow.Microsecond
		}
	}
	e.Type.Set(format.Int64)
	return duration
}

// ticksOf returns an interval in nanoseconds or microseconds, and reports whether that is all of it.
func ticksOf(d vector.Duration, unit arrow.TimeUnit) (ticks int64, exact bool) {
	ticks, exact = d.Micros, d.Nanos == 0
	if unit == arrow.Nanosecond {
		ticks, exact = d.Nanoseconds().Int64()
	}
	return ticks, exact && d.Months == 0 && d.Days == 0
}

// plainIntervals encodes intervals in the form that was declared, and refuses one that the form would change.
func (l *leaf) plainIntervals(values *vector.Vector) (plain []byte, _ error) {
	for row, d := range values.Intervals() {
		var exact bool
		if l.duration != nil {
			var ticks int64
			ticks, exact = ticksOf(d, l.duration.Unit)
			plain = binary.LittleEndian.AppendUint64(plain, uint64(ticks))
		} else {
			for _, part := range []int64{int64(d.Months), int64(d.Days), d.Micros / 1000} {
				plain = binary.LittleEndian.AppendUint32(plain, uint32(part))
			}
			exact = d.Months >= 0 && d.Days >= 0 && intervalValue(string(plain[len(plain)-intervalBytes:])).Interval() == d
		}
		if !exact {
			return nil, fmt.Errorf("the INTERVAL %s cannot be written to Parquet, where a column has either no months and days, "+
				"or no negative part and whole milliseconds; cast it to TEXT", values.Value(row))
		}
	}
	return plain, nil
}
