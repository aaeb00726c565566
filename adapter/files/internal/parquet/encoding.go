package parquet

import (
	"encoding/binary"
	"errors"
	"fmt"

	"github.com/apache/arrow/go/v17/arrow"
	"github.com/parquet-go/parquet-go/format"

	"github.com/rellab-db/rellab/vector"
)

// values decodes n values, none of them NULL, that are not positions in a dictionary.
func (l *leaf) values(how format.Encoding, data []byte, n int, limit int64) (*vector.Vector, error) {
	switch {
	case l.physical == format.Boolean && (how == format.Plain || how == format.RLE):
		return booleans(how, data, n)
	case how == format.Plain && l.width == 0:
		return l.fromBytes(plainBytes(data, make([]vector.Span, n)))
	case how == format.Plain:
		return l.fromFixed(data[:n*l.width], n)
	case how == format.ByteStreamSplit && l.width > 0 && len(data) == n*l.width:
		joined := make([]byte, len(data))
		for stream := range l.width {
			for i, b := range data[stream*n:][:n] {
				joined[i*l.width+stream] = b
			}
		}
		return l.fromFixed(joined, n)
	case how == format.DeltaBinaryPacked && l.physical == format.Int32:
		return deltaNumbers[int32](l, data, n)
	case how == format.DeltaBinaryPacked && l.physical == format.Int64:
		return deltaNumbers[int64](l, data, n)
	case how == format.DeltaLengthByteArray && l.holdsBytes():
		return l.fromBytes(deltaLengthBytes(data, n))
	case how == format.DeltaByteArray && l.holdsBytes():
		return l.fromBytes(deltaPrefixBytes(data, n, limit))
	}
	return nil, fmt.Errorf("a page of %s in encoding number %d cannot be read", l.physical, how)
}

func booleans(how format.Encoding, data []byte, n int) (_ *vector.Vector, err error) {
	out, table := make([]int8, n), []int8{0, 1}
	if how == format.Plain {
		unpack(out, data[:(n+7)/8], 1, table)
	} else {
		err = decodeRuns(out, data[4:], 1, table)
	}
	v := vector.Wrap(vector.Boolean, vector.Int8s, out)
	v.Bounds = vector.Boolean.Range()
	return v, err
}

func deltaNumbers[T int32 | int64](l *leaf, data []byte, n int) (*vector.Vector, error) {
	numbers := make([]T, n)
	if _, err := decodeDeltas(numbers, data); err != nil {
		return nil, err
	}
	return l.fromFixed(arrow.GetBytes(numbers), n)
}

// bytesIn returns a vector of n rows, for the caller to point into heap.
func bytesIn(heap []byte, n int) *vector.Vector {
	v := vector.Wrap(vector.Binary, vector.Spans, make([]vector.Span, n))
	v.Heap = heap
	return v
}

var errLength = errors.New("the file is corrupt: a value is longer than its page")

func checkLength(length, room int) error {
	if length < 0 || length > room {
		return errLength
	}
	if length > vector.MaxLength {
		return vector.ErrTooLong
	}
	return nil
}

// plainBytes returns a vector that has these spans, which it points to the values in data.
func plainBytes(data []byte, spans []vector.Span) (*vector.Vector, error) {
	v, at := vector.Wrap(vector.Binary, vector.Spans, spans), 0
	v.Heap = data
	for i := range spans {
		length := int(binary.LittleEndian.Uint32(data[at:]))
		at += 4
		if err := checkLength(length, len(data)-at); err != nil {
			return nil, err
		}
		spans[i] = vector.NewSpan(at, length)
		at += length
	}
	return v, nil
}

func deltaLengthBytes(data []byte, n int) (*vector.Vector, error) {
	lengths := make([]int32, n)
	data, err := decodeDeltas(lengths, data)
	v := bytesIn(data, n)
	spans, at := v.Spans(), 0
	for i := 0; i < n && err == nil; i++ {
		length := int(lengths[i])
		err = checkLength(length, len(data)-at)
		spans[i] = vector.NewSpan(at, length)
		at += length
	}
	return v, err
}

// deltaPrefixBytes decodes values that each begin with a part of the one before, into at most limit bytes.
func deltaPrefixBytes(data []byte, n int, limit int64) (*vector.Vector, error) {
	prefixes := make([]int32, n)
	data, err := decodeDeltas(prefixes, data)
	if err != nil {
		return nil, err
	}
	v, err := deltaLengthBytes(data, n)
	if err != nil {
		return nil, err
	}
	var heap, previous []byte
	for i, suffix := range v.Spans() {
		start, prefix := len(heap), int(prefixes[i])
		if prefix < 0 || prefix > len(previous) || int64(start) > limit {
			return nil, errLength
		}
		heap = append(append(heap, previous[:prefix]...), suffix.In(v.Heap)...)
		previous = heap[start:]
		if len(previous) > vector.MaxLength {
			return nil, vector.ErrTooLong
		}
		v.Spans()[i] = vector.NewSpan(start, len(previous))
	}
	v.Heap = heap
	return v, nil
}
