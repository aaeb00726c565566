package vector

import (
	"time"

	"github.com/rellab-db/rellab/internal/civil"
)

// The types of time that count nanoseconds, which SQL writes as TIMESTAMP(9) and so on.
// They have the range of their twins in microseconds, so a timestamp before 1677 or after
// 2262 is in Wides. Arrow and Parquet cannot hold such a one in their 64 bits.
var (
	TimestampNano   = Timestamp.InNanos()
	TimestampTZNano = TimestampTZ.InNanos()
	TimeNano        = Time.InNanos()
)

// microDigits and nanoDigits are the digits of a second that the two units keep.
const microDigits, nanoDigits = 6, 9

// HasClock reports whether t has a time of day: it is a TIME or a timestamp, in either unit.
func (t Type) HasClock() bool { return t.IsTimestamp() || t.Kind == KindTime }

// HasNanos reports whether t is a TIME or a timestamp that counts nanoseconds.
func (t Type) HasNanos() bool { return t.HasClock() && t.Scale > 0 }

// InNanos returns the twin in nanoseconds of a type that has a clock, and any other type as it is.
func (t Type) InNanos() Type {
	if t.HasClock() {
		return Type{Kind: t.Kind, Scale: nanoDigits - microDigits}
	}
	return t
}

// InMicros undoes InNanos.
func (t Type) InMicros() Type {
	if t.HasClock() {
		return Type{Kind: t.Kind}
	}
	return t
}

// SplitNanos returns the whole microseconds in a count of nanoseconds, and the 0 to 999 that are left.
func SplitNanos(count Int128) (micros, nanos int64) {
	if small, fits := count.Int64(); fits {
		micros = civil.FloorDiv(small, civil.NanosPerMicro)
	} else {
		quotient, remainder := count.QuoRem(Wide(civil.NanosPerMicro))
		micros = int64(quotient.Lo) - Bit(remainder.Sign() < 0)
	}
	return micros, int64(count.Lo) - micros*civil.NanosPerMicro
}

// JoinNanos undoes SplitNanos.
func JoinNanos(micros, nanos int64) Int128 {
	count, _ := Wide(micros).Mul(Wide(civil.NanosPerMicro))
	count, _ = count.Add(Wide(nanos))
	return count
}

// ClockValue returns a value of a type that has a clock. A type in microseconds drops the nanoseconds.
func ClockValue(t Type, micros, nanos int64) Value {
	if t.HasNanos() {
		return WideValue(t, JoinNanos(micros, nanos))
	}
	return IntValue(t, micros)
}

// Clock undoes ClockValue.
func (v Value) Clock() (micros, nanos int64) {
	if v.Type.HasNanos() {
		return SplitNanos(v.bits)
	}
	return v.Int(), 0
}

// InMicros returns v if it does not count nanoseconds, and otherwise fills scratch with its rows, rounded down to microseconds.
func (v *Vector) InMicros(scratch *Vector) *Vector {
	if !v.Type.HasNanos() {
		return v
	}
	scratch.Type = v.Type.InMicros()
	scratch.reuse(Ints, v.Len)
	scratch.Nulls = v.Nulls
	micros := scratch.Ints()
	if v.Layout == Wides {
		for i, count := range v.Wides() {
			micros[i], _ = SplitNanos(count)
		}
		return scratch
	}
	copyInts(micros, v)
	for i, count := range micros {
		micros[i] = civil.FloorDiv(count, civil.NanosPerMicro)
	}
	return scratch
}

// DurationOf returns a Go duration as an interval.
func DurationOf(d time.Duration) Duration {
	return Duration{Micros: d.Microseconds(), Nanos: int16(d % civil.NanosPerMicro)}
}
