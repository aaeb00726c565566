package native

import (
	"time"
	"unsafe"

	"github.com/rellab-db/rellab/function"
	"github.com/rellab-db/rellab/internal/slice"
	"github.com/rellab-db/rellab/vector"
)

// Value is a Go type that stands for a SQL one: BOOLEAN, BIGINT (int and int64),
// DOUBLE, TEXT, BINARY, TIMESTAMP and INTERVAL. A scalar function that is given a
// TIMESTAMP(9) sees its nanoseconds, and a time that it returns then keeps them too.
type Value interface {
	bool | int | int64 | float64 | string | []byte | time.Time | vector.Duration
}

// TypeOf returns the SQL type for T.
func TypeOf[T Value]() vector.Type {
	switch any(*new(T)).(type) {
	case bool:
		return vector.Boolean
	case int, int64:
		return vector.BigInt
	case float64:
		return vector.Double
	case string:
		return vector.Text
	case []byte:
		return vector.Binary
	case time.Time:
		return vector.Timestamp
	}
	return vector.Interval
}

// column converts between a plain vector and a slice, without copying where the two are laid out alike.
type column[T Value] struct{ buffer []T }

// shared returns v's own memory as a slice, or nil if that is not possible.
func shared[T Value](v *vector.Vector) []T {
	var values []T
	switch slice := any(&values).(type) {
	case *[]int64:
		*slice = v.Ints()
	case *[]float64:
		*slice = v.Floats()
	case *[]vector.Duration:
		*slice = v.Intervals()
	}
	return values
}

// blank returns the slice to fill for out, which has been reset.
func (c *column[T]) blank(out *vector.Vector) []T {
	if values := shared[T](out); values != nil {
		return values
	}
	c.buffer = slice.Sized(c.buffer, out.Len)
	return c.buffer
}

func (c *column[T]) read(v *vector.Vector) []T {
	values := c.blank(v)
	switch slice := any(&c.buffer).(type) {
	case *[]bool:
		convert(*slice, v.Ints(), func(x int64) bool { return x != 0 })
	case *[]int:
		convert(*slice, v.Ints(), func(x int64) int { return int(x) })
	case *[]time.Time:
		for i := range *slice {
			(*slice)[i] = vector.WideValue(v.Type, v.Wide(i)).Time()
		}
	case *[]string:
		convert(*slice, v.Spans(), func(s vector.Span) string { return s.In(v.Heap) })
	case *[][]byte: // a copy, since the function could write to it
		convert(*slice, v.Spans(), func(s vector.Span) []byte { return []byte(s.In(v.Heap)) })
	}
	return values
}

// store moves what was written to the slice from blank into out.
func (c *column[T]) store(out *vector.Vector) error {
	switch slice := any(&c.buffer).(type) {
	case *[]bool:
		convert(out.Ints(), *slice, vector.Bit)
	case *[]int:
		convert(out.Ints(), *slice, func(x int) int64 { return int64(x) })
	case *[]time.Time:
		return storeTimes(out, *slice)
	case *[]string:
		return storeTexts(out, *slice, func(text string) string { return text })
	case *[][]byte:
		return storeTexts(out, *slice, func(b []byte) string { return unsafe.String(unsafe.SliceData(b), len(b)) })
	}
	return nil
}

func convert[From, To any](to []To, from []From, f func(From) To) {
	for i, x := range from {
		to[i] = f(x)
	}
}

func storeTimes(out *vector.Vector, moments []time.Time) error {
	const maxYear = 270_000
	nulls := out.Nulls
	out.Reset(vector.Wides, len(moments))
	out.Nulls = nulls
	for i, moment := range moments {
		if year := moment.Year(); (year < -maxYear || year > maxYear) && !out.IsNull(i) {
			return function.Overflow(moment.String(), out.Type)
		}
		out.Wides()[i] = vector.TimeValue(out.Type, moment).Wide()
	}
	out.Narrow()
	return nil
}

func storeTexts[T string | []byte](out *vector.Vector, texts []T, asString func(T) string) error {
	for i, text := range texts {
		switch {
		case out.IsNull(i):
		case len(text) > vector.MaxLength:
			return vector.ErrTooLong
		default:
			out.SetText(i, asString(text))
		}
	}
	return nil
}

// vectorOf returns a new vector of values.
func vectorOf[T Value](values []T) (*vector.Vector, error) {
	var c column[T]
	out := vector.New(TypeOf[T](), len(values))
	copy(c.blank(out), values)
	return out, c.store(out)
}
