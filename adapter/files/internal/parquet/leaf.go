package parquet

import (
	"encoding/binary"
	"fmt"

	"github.com/apache/arrow/go/v17/arrow"
	"github.com/apache/arrow/go/v17/arrow/array"
	"github.com/apache/arrow/go/v17/arrow/memory"
	"github.com/parquet-go/parquet-go/format"

	"github.com/rellab-db/rellab/vector"
)

// A leaf is a column as Parquet stores it. It gives the stored values their meaning.
type leaf struct {
	index    int // among the file's leaves
	path     []string
	element  *format.SchemaElement
	physical format.Type
	// duration is set if a stored Arrow schema declares one.
	duration *arrow.DurationType
	// hasNanos is set for an INT96 with digits below a microsecond.
	hasNanos bool
	// most has the levels of an entry that is not NULL.
	most levels

	result   vector.Type
	declared arrow.DataType
	width    int // of a value in bytes, or zero if that varies
	// annotation is nil for most columns.
	annotation *annotation
}

func (l *leaf) holdsBytes() bool {
	return l.physical == format.ByteArray || l.physical == format.FixedLenByteArray
}

// holdsSignedIntegers reports whether the stored numbers are the integers of a vector as they are.
func (l *leaf) holdsSignedIntegers() bool {
	id := l.declared.ID()
	return (l.physical == format.Int32 || l.physical == format.Int64) && l.result.IsExact() && id != arrow.UINT32 && id != arrow.UINT64
}

// fromFixed converts n values of one width. The result may share their memory.
func (l *leaf) fromFixed(data []byte, n int) (v *vector.Vector, err error) {
	id := l.declared.ID()
	switch {
	case l.holdsBytes() && l.result.Kind == vector.KindDecimal && l.width <= 8:
		v = vector.Wrap(l.result, vector.Ints, bigEndianIntegers(data, l.width, n))
	case l.holdsBytes() && id != arrow.FLOAT16:
		v = bytesIn(data, n)
		for i := range n {
			v.Spans()[i] = vector.NewSpan(i*l.width, l.width)
		}
		return l.fromBytes(v, checkLength(l.width, len(data)))
	case l.physical == format.Int96:
		if v, err = l.julianTimestamps(data, n); err != nil {
			return nil, err
		}
	case !l.holdsSignedIntegers():
		// These are stored just as Arrow holds them.
		buffers := []*memory.Buffer{nil, memory.NewBufferBytes(data)}
		if v, err = vector.FromArrow(array.MakeFromData(array.NewData(l.declared, n, buffers, nil, 0, 0))); err != nil {
			return nil, err
		}
	case l.width == 4:
		v = vector.Wrap(l.result, vector.Int32s, arrow.GetData[int32](data))
	default:
		v = vector.Wrap(l.result, vector.Ints, arrow.GetData[int64](data))
	}
	if v.Layout <= vector.Ints {
		v.Bounds = v.Limits()
		if !l.result.Range().Covers(v.Bounds) {
			return nil, l.outOfRange()
		}
	}
	return v, nil
}

func (l *leaf) outOfRange() error { return fmt.Errorf("a value is out of range for %s", l.result) }

// bigEndianIntegers converts n signed integers of at most eight bytes.
func bigEndianIntegers(data []byte, width, n int) []int64 {
	numbers, excess := make([]int64, n), uint(64-8*width)&63
	var padded [8]byte
	for i := range numbers {
		word := data[i*width:]
		if len(word) < 8 {
			copy(padded[:], word)
			word = padded[:]
		}
		numbers[i] = int64(binary.BigEndian.Uint64(word)) >> excess
	}
	return numbers
}

// fromBytes converts a vector of byte strings, unless decoding it has failed.
func (l *leaf) fromBytes(v *vector.Vector, err error) (*vector.Vector, error) {
	switch {
	case err != nil:
		return nil, err
	case l.annotation != nil:
		return l.annotation.apply(v), nil
	case l.result.Kind == vector.KindDecimal:
		return l.decimals(v)
	case l.result == vector.JSON:
		values := new(vector.Vector)
		err = values.SetJSON(v)
		values.Stable = true
		return values, err
	case !l.result.IsBytes():
		return nil, fmt.Errorf("byte strings cannot be read as %s", l.result)
	}
	v.Type, v.Stable = l.result, true
	return v, nil
}

// decimals converts integers in two's complement, whose high byte comes first.
func (l *leaf) decimals(bytes *vector.Vector) (*vector.Vector, error) {
	numbers := make([]vector.Int128, bytes.Len)
	for i, span := range bytes.Spans() {
		var x vector.Int128
		for at, b := range bytes.Heap[span.Start():span.End()] {
			if at == 0 {
				x = vector.Wide(int64(int8(b)))
				continue
			}
			if x.Hi<<8>>8 != x.Hi {
				return nil, l.outOfRange()
			}
			x = vector.Int128{Lo: x.Lo<<8 | uint64(b), Hi: x.Hi<<8 | int64(x.Lo>>56)}
		}
		numbers[i] = x
		if !x.Fits(l.result) {
			return nil, l.outOfRange()
		}
	}
	v := vector.Wrap(l.result, vector.Wides, numbers)
	v.Narrow()
	return v, nil
}
