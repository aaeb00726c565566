package function

import (
	"github.com/rellab-db/rellab/internal/civil"
	"github.com/rellab-db/rellab/vector"
)

// temporalCast returns a nil kernel if there is no such cast. The time zone is always UTC.
func temporalCast(from, target vector.Type) (Traits, Kernel) {
	switch {
	case from.IsTimestamp() && target == vector.Date:
		toDays := mapInts(func(micros int64) int64 { return civil.FloorDiv(micros, civil.MicrosPerDay) })
		return Monotonic, func(out *vector.Vector, args []*vector.Vector, n int) error {
			return toDays(out, []*vector.Vector{args[0].InMicros(new(vector.Vector))}, n)
		}
	case from == vector.Date && target.IsTimestamp():
		toMicros := mapInts(func(days int64) int64 { return days * civil.MicrosPerDay })
		if !target.HasNanos() {
			return Lossless | Monotonic, toMicros
		}
		return Lossless | Monotonic, through(vector.Timestamp, toMicros, rescale)
	case from.IsTimestamp() && target.Kind == vector.KindTime:
		clock := vector.Time.WithSecondDigits(from.SecondDigits())
		traits, convert := precisionCast(clock, target)
		return traits & Fails, through(clock, timeOfDay, convert)
	case from.IsTimestamp() && target.IsTimestamp(), from.Kind == vector.KindTime && target.Kind == vector.KindTime:
		return precisionCast(from, target)
	}
	return 0, nil
}

// RoundsTime reports whether f is a cast that may round away digits of a second.
func (f *Scalar) RoundsTime() bool {
	if f.Op != OpCast || !f.Target.HasClock() || f.Target.IsLossless() {
		return false
	}
	if from := f.Params[0]; from != vector.Text {
		return from.HasClock() && f.Target.SecondDigits() < from.SecondDigits()
	}
	return f.Target != f.Result
}

// through returns the kernel that runs first, whose result has the type middle, and then second on that.
func through(middle vector.Type, first, second Kernel) Kernel {
	return func(out *vector.Vector, args []*vector.Vector, n int) error {
		between := &vector.Vector{Type: middle}
		if err := first(between, args, n); err != nil {
			return err
		}
		return second(out, []*vector.Vector{between}, n)
	}
}

func timeOfDay(out *vector.Vector, args []*vector.Vector, n int) error {
	Start(out, args, n)
	day, clocks := out.Type.Range().Max, out.Ints()
	for i := range clocks {
		_, rest := args[0].Wide(i).QuoRem(vector.Wide(day))
		clocks[i] = int64(rest.Lo) + day*vector.Bit(rest.Sign() < 0)
	}
	return nil
}

// precisionCast converts between two timestamps or two times, which may differ in their digits of a second.
func precisionCast(from, target vector.Type) (Traits, Kernel) {
	switch digits := target.SecondDigits(); {
	case digits >= from.SecondDigits() && from.Scale == target.Scale:
		return Lossless | Monotonic, passThrough
	case digits >= from.SecondDigits():
		return Lossless | Monotonic, rescale
	case target.IsLossless():
		return Monotonic | MayFail, refusingToRound(rescale)
	default:
		return Monotonic, roundTime(digits)
	}
}

// roundTime rounds to some digits of a second. As in PostgreSQL, a timestamp
// that lies halfway goes away from the start of the year 2000.
func roundTime(digits int) Kernel {
	return func(out *vector.Vector, args []*vector.Vector, n int) error {
		in := args[0]
		unit := vector.Pow10(in.Type.SecondDigits() - digits)
		half, origin := int64(unit.Lo/2), vector.Int128{}
		if in.Type.IsTimestamp() {
			origin = vector.ClockValue(in.Type, civil.DateOf(2000, 1, 1)*civil.MicrosPerDay, 0).Wide()
		}
		resultUnit := vector.Pow10(out.Type.SecondDigits() - digits)
		_, last := out.Type.WideRange()
		return FillExact(out, args, func(row int) (vector.Int128, bool) {
			x := in.Wide(row)
			x, _ = x.Add(vector.Wide(half - vector.Bit(x.Less(origin))))
			units, rest := x.QuoRem(unit)
			units, _ = units.Add(vector.Wide(-vector.Bit(rest.Sign() < 0)))
			rounded, _ := units.Mul(resultUnit)
			if last.Less(rounded) { // The last moment that there is cannot be rounded up.
				return rounded.Add(resultUnit.Neg())
			}
			return rounded, true
		})
	}
}
