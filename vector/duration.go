package vector

import (
	"math"

	"github.com/rellab-db/rellab/internal/civil"
)

// Duration is the value of an INTERVAL. As in PostgreSQL its months, days and time
// stay apart, since months differ in length.
type Duration struct {
	Months, Days int32
	Micros       int64
	// Nanos is what the time has beyond its whole microseconds. It is from -999 to 999, and has the time's sign.
	Nanos int16
}

// Length returns the interval in whole microseconds. A month counts as 30 days.
func (d Duration) Length() Int128 {
	days, _ := Wide(30*int64(d.Months) + int64(d.Days)).Mul(Wide(civil.MicrosPerDay))
	length, _ := days.Add(Wide(d.Micros))
	return length
}

// Nanoseconds is Length in nanoseconds, by which intervals compare.
func (d Duration) Nanoseconds() Int128 {
	length, _ := d.Length().Mul(Wide(civil.NanosPerMicro))
	length, _ = length.Add(Wide(int64(d.Nanos)))
	return length
}

// clock returns the part after the days, in nanoseconds.
func (d Duration) clock() Int128 { return JoinNanos(d.Micros, int64(d.Nanos)) }

func newDuration(months, days int64, nanos Int128) (Duration, bool) {
	micros, rest := nanos.QuoRem(Wide(civil.NanosPerMicro))
	small, fits := micros.Int64()
	return Duration{int32(months), int32(days), small, int16(rest.Lo)}, fits && Integer.Range().Has(months) && Integer.Range().Has(days)
}

// Add returns d + e, and whether it fits.
func (d Duration) Add(e Duration) (Duration, bool) {
	nanos, _ := d.clock().Add(e.clock())
	return newDuration(int64(d.Months)+int64(e.Months), int64(d.Days)+int64(e.Days), nanos)
}

// Times returns d × factor, and whether it fits. A fraction of a month turns into days, at 30 a
// month, and a fraction of a day into time. The time is rounded to microseconds, unless d has nanoseconds.
func (d Duration) Times(factor float64) (Duration, bool) {
	if factor == math.Trunc(factor) && math.Abs(factor) < 1<<63 {
		return d.repeated(int64(factor))
	}
	// Rounding first keeps a third of three months from being 29.999… days.
	split := func(x float64) (float64, float64) { return math.Modf(math.Round(x*1e12) / 1e12) }
	months, partOfMonth := split(float64(d.Months) * factor)
	days, partOfDay := split(float64(d.Days)*factor + 30*partOfMonth)
	exact := (float64(d.Micros)+float64(d.Nanos)/civil.NanosPerMicro)*factor + partOfDay*civil.MicrosPerDay
	micros, nanos := math.Round(exact), 0.0
	if d.Nanos != 0 {
		nanos = math.Round((exact - micros) * civil.NanosPerMicro)
	}
	if !(math.Abs(months) < 1<<31 && math.Abs(days) < 1<<31 && math.Abs(micros) < 1<<63) {
		return Duration{}, false
	}
	return newDuration(int64(months), int64(days), JoinNanos(int64(micros), int64(nanos)))
}

// repeated is Times for a whole factor.
func (d Duration) repeated(n int64) (Duration, bool) {
	nanos, clockFits := d.clock().Mul(Wide(n))
	product, fits := newDuration(int64(d.Months)*n, int64(d.Days)*n, nanos)
	return product, fits && clockFits && (Integer.Range().Has(n) || d.Months == 0 && d.Days == 0)
}
