package parquet

import (
	"bufio"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"math/bits"
	"reflect"

	"github.com/parquet-go/parquet-go/format"
)

// A thriftReader decodes the compact protocol. After its first error it reads only zeros.
type thriftReader struct {
	in *bufio.Reader
	// limit bounds the length of a string or a list.
	limit int64
	depth int
	err   error
}

const maxThriftDepth = 32

// decodeThrift fills an empty structure. It skips the fields that are unknown, or of another type.
func decodeThrift[T any](in *bufio.Reader, limit int64, into *T) error {
	r := thriftReader{in: in, limit: limit}
	r.value(wireStruct, shapeOf(reflect.TypeFor[T]()), reflect.ValueOf(into).Elem())
	return r.err
}

func (r *thriftReader) fail(err error) {
	if r.err == nil {
		r.err = err
	}
}

func (r *thriftReader) byte() (b byte) {
	if r.err == nil {
		b, r.err = r.in.ReadByte()
	}
	return b
}

func (r *thriftReader) integer() (x int64) {
	if r.err == nil {
		x, r.err = binary.ReadVarint(r.in)
	}
	return x
}

func (r *thriftReader) length() int {
	n, err := binary.ReadUvarint(r.in)
	r.fail(err)
	if n > uint64(min(r.limit, math.MaxInt32)) {
		r.fail(errors.New("it has an impossible length"))
	}
	if r.err != nil {
		return 0
	}
	return int(n)
}

func (r *thriftReader) bytes(n int) []byte {
	bytes := make([]byte, n)
	_, err := io.ReadFull(r.in, bytes)
	r.fail(err)
	return bytes
}

// value reads what is stored as a wire type into v, which has the shape s. If that is nil, it skips the value.
func (r *thriftReader) value(wire wireType, s *shape, v reflect.Value) {
	r.depth++
	if r.depth > maxThriftDepth {
		r.fail(errors.New("its metadata is nested too deeply"))
	}
	switch wire {
	case wireTrue, wireFalse: // In a list or a map, a boolean takes a byte. None that is needed here is in one.
		r.byte()
	case wireInt8:
		r.setInteger(v, int64(int8(r.byte())))
	case wireInt16, wireInt32, wireInt64:
		r.setInteger(v, r.integer())
	case wireDouble:
		if x := math.Float64frombits(binary.LittleEndian.Uint64(r.bytes(8))); s != nil {
			v.SetFloat(x)
		}
	case wireBytes:
		if bytes := r.bytes(r.length()); v.Kind() == reflect.String {
			v.SetString(string(bytes))
		} else if s != nil {
			v.SetBytes(bytes)
		}
	case wireList, wireSet:
		r.list(s, v)
	case wireMap:
		r.skipMap()
	case wireStruct:
		r.fields(s, v)
	default:
		r.fail(fmt.Errorf("it has a value of the unknown type %d", wire))
	}
	r.depth--
}

func (r *thriftReader) setInteger(v reflect.Value, x int64) {
	if !v.IsValid() {
		return
	}
	v.SetInt(x)
	if v.Int() != x {
		r.fail(errors.New("it has a number that is out of range"))
	}
}

// list grows a slice as the elements arrive, so that a false length takes no memory.
func (r *thriftReader) list(s *shape, v reflect.Value) {
	header := r.byte()
	n, wire := int(header>>4), wireType(header&0x0f)
	if n == longList {
		n = r.length()
	}
	for i := 0; i < n && r.err == nil; i++ {
		if s == nil || s.element.wire != wire {
			r.value(wire, nil, reflect.Value{})
			continue
		}
		if i == v.Cap() {
			v.Grow(min(n-i, max(i, 64)))
		}
		v.SetLen(i + 1)
		r.value(wire, s.element, v.Index(i))
	}
}

func (r *thriftReader) skipMap() {
	n := r.length()
	if n == 0 {
		return
	}
	for wires := r.byte(); n > 0 && r.err == nil; n-- {
		r.value(wireType(wires>>4), nil, reflect.Value{})
		r.value(wireType(wires&0x0f), nil, reflect.Value{})
	}
}

func (r *thriftReader) fields(s *shape, v reflect.Value) {
	var seen uint64
	var number int64
	if s != nil && v.Type() == reflect.TypeFor[format.Statistics]() {
		// The structure has no flag for this field, and a count that is absent must not be taken for zero.
		v.Addr().Interface().(*format.Statistics).NullCount = -1
	}
	for header := r.byte(); header != byte(wireStop) && r.err == nil; header = r.byte() {
		number += int64(header >> 4)
		if header>>4 == 0 {
			number = r.integer()
		}
		wire := wireType(header & 0x0f)
		isBoolean := wire == wireTrue || wire == wireFalse
		var field thriftField
		if s != nil && number >= 0 && number < int64(len(s.fields)) {
			field = s.fields[number]
		}
		switch {
		case isBoolean && field.shape != nil && field.wire == wireTrue:
			field.place(v).SetBool(wire == wireTrue)
			seen |= 1 << number
		case isBoolean:
		case field.shape != nil && field.wire == wire:
			r.value(wire, field.shape, field.place(v))
			seen |= 1 << number
		default:
			r.value(wire, nil, reflect.Value{})
		}
	}
	if s != nil && s.required&^seen != 0 {
		r.fail(fmt.Errorf("a %s lacks its field number %d", v.Type().Name(), bits.TrailingZeros64(s.required&^seen)))
	}
}

// place marks the field of a struct or a union as present, and returns where its value goes.
func (f thriftField) place(parent reflect.Value) reflect.Value {
	v := parent.Field(f.index)
	switch {
	case f.member != nil:
		v.Set(reflect.New(f.member))
		return v.Elem().Elem()
	case f.optional:
		v.Field(1).SetBool(true)
		return v.Field(0)
	}
	return v
}
