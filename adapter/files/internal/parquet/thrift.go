package parquet

import (
	"encoding/binary"
	"reflect"
	"strconv"
	"strings"
	"sync"

	"github.com/parquet-go/parquet-go/encoding/thrift"
)

// The footer and the page headers are in Thrift's compact protocol. Their structures come from parquet-go, but not
// its codec: that skips unknown fields by a recursion with no limit, and adds half a megabyte to every program.

// A wireType says how the compact protocol stores a value. A boolean field is its wire type alone.
type wireType byte

const (
	wireStop wireType = iota
	wireTrue
	wireFalse
	wireInt8
	wireInt16
	wireInt32
	wireInt64
	wireDouble
	wireBytes
	wireList
	wireSet
	wireMap
	wireStruct
)

// A shape is what the codec needs to know of a Go type.
type shape struct {
	// wire is wireTrue for a boolean.
	wire wireType
	// optional is set for a thrift.Null, which has a value and then a flag. The rest describes that value.
	optional bool
	// element is set for a list.
	element *shape
	// fields are those of a struct or a union, by their numbers. required has a bit for each that must be there.
	fields   []thriftField
	required uint64
}

// A thriftField has a nil shape if its number is unused.
type thriftField struct {
	*shape
	// index is the position in a Go struct. A union has one interface, which points to a value of the type member.
	index  int
	member reflect.Type
	// always is set if even a zero is written.
	always bool
}

var wireTypes = map[reflect.Kind]wireType{
	reflect.Bool: wireTrue, reflect.Int8: wireInt8, reflect.Int16: wireInt16, reflect.Int32: wireInt32, reflect.Int64: wireInt64,
	reflect.Float64: wireDouble, reflect.String: wireBytes, reflect.Slice: wireBytes, reflect.Struct: wireStruct,
}

var shapes sync.Map

func shapeOf(t reflect.Type) *shape {
	if known, found := shapes.Load(t); found {
		return known.(*shape)
	}
	s := &shape{wire: wireTypes[t.Kind()]}
	switch {
	case t.Kind() == reflect.Slice && t.Elem().Kind() != reflect.Uint8:
		s.wire, s.element = wireList, shapeOf(t.Elem())
	case t.Kind() == reflect.Struct && strings.HasPrefix(t.Name(), "Null["):
		*s = *shapeOf(t.Field(0).Type)
		s.optional = true
	case t.Kind() == reflect.Struct:
		s.addFields(t)
	}
	shapes.Store(t, s)
	return s
}

// addFields reads the members of a union, or else the tags of a struct, such as `thrift:"2,required"`.
func (s *shape) addFields(t reflect.Type) {
	add := func(number int, field thriftField) {
		s.fields = append(s.fields, make([]thriftField, max(number+1-len(s.fields), 0))...)
		s.fields[number] = field
	}
	if union, is := reflect.New(t).Interface().(thrift.Union); is {
		for _, member := range union.UnionMembers() {
			held := reflect.TypeOf(member).Elem()
			add(int(member.FieldID()), thriftField{shape: shapeOf(held), member: held})
		}
		return
	}
	for i := range t.NumField() {
		digits, flags, _ := strings.Cut(t.Field(i).Tag.Get("thrift"), ",")
		number, _ := strconv.Atoi(digits) // Every field of these structures has a number.
		required := strings.Contains(flags, "required")
		add(number, thriftField{shape: shapeOf(t.Field(i).Type), index: i, always: required || strings.Contains(flags, "writezero")})
		if required {
			s.required |= 1 << number
		}
	}
}

// encodeThrift appends a structure that has no doubles and no lists of booleans.
func encodeThrift[T any](out []byte, value *T) []byte {
	return shapeOf(reflect.TypeFor[T]()).append(out, reflect.ValueOf(value).Elem())
}

func (s *shape) append(out []byte, v reflect.Value) []byte {
	switch s.wire {
	case wireTrue:
		return out
	case wireInt8:
		return append(out, byte(v.Int()))
	case wireBytes:
		out = binary.AppendUvarint(out, uint64(v.Len()))
		if v.Kind() == reflect.String {
			return append(out, v.String()...)
		}
		return append(out, v.Bytes()...)
	case wireList:
		out = append(out, byte(min(v.Len(), longList)<<4)|byte(s.element.wire))
		if v.Len() >= longList {
			out = binary.AppendUvarint(out, uint64(v.Len()))
		}
		for i := range v.Len() {
			out = s.element.append(out, v.Index(i))
		}
		return out
	case wireStruct:
		return s.appendFields(out, v)
	}
	return binary.AppendVarint(out, v.Int())
}

// Four bits hold the length of a list, and the step from one field's number to the next, if those are small.
const longList, longestStep = 15, 15

func (s *shape) appendFields(out []byte, v reflect.Value) []byte {
	last := 0
	for number, field := range s.fields {
		value, present := field.in(v)
		if !present {
			continue
		}
		wire := field.wire
		if wire == wireTrue && !value.Bool() {
			wire = wireFalse
		}
		if step := number - last; step <= longestStep {
			out = append(out, byte(step<<4)|byte(wire))
		} else {
			out = binary.AppendVarint(append(out, byte(wire)), int64(number))
		}
		out, last = field.append(out, value), number
	}
	return append(out, byte(wireStop))
}

// in returns the field of a struct or a union, and whether it is to be written.
func (f thriftField) in(parent reflect.Value) (reflect.Value, bool) {
	if f.shape == nil {
		return reflect.Value{}, false
	}
	v := parent.Field(f.index)
	switch {
	case f.member != nil && !v.IsNil():
		return v.Elem().Elem(), v.Elem().Type().Elem() == f.member
	case f.optional:
		return v.Field(0), v.Field(1).Bool()
	}
	return v, f.always || !v.IsZero()
}
