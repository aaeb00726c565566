package calendar

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/rellab-db/rellab/function"
	"github.com/rellab-db/rellab/function/internal/library"
	"github.com/rellab-db/rellab/function/native"
	"github.com/rellab-db/rellab/internal/civil"
	"github.com/rellab-db/rellab/vector"
)

func addParts(s library.Scalars) {
	s.Generic("date_part datepart extract", "(field, date or time or interval) → bigint or double",
		"EXTRACT. The fields are "+strings.Join(slices.Sorted(maps.Keys(parts)), ", ")+". Those with fractions of a second are doubles.", 2, 2,
		func(args []function.Arg) (*function.Scalar, error) { return bindPart(args[0], args[1]) })
	for _, name := range []string{"year", "quarter", "month", "week", "day", "dayofweek", "dayofyear", "hour", "minute", "second", "epoch"} {
		field := function.Arg{Type: vector.Text, Literal: true, Value: vector.TextValue(name)}
		s.Generic(name, "(date or time or interval) → number", "The same as EXTRACT("+name+" FROM …).", 1, 1, func(args []function.Arg) (*function.Scalar, error) {
			f, err := bindPart(field, args[0])
			if f != nil {
				f.Params = f.Params[1:]
			}
			return f, err
		})
	}
	s.Generic("date_trunc datetrunc", "(unit, timestamp) → timestamp", "The start of the year, month, week, hour or other unit that has the moment.", 2, 2,
		func(args []function.Arg) (*function.Scalar, error) {
			unit, err := unitOf(args[0])
			t := timestampFor(args[1])
			return onWholeMicros(library.Kernel(function.Strict|function.Costly, unit.truncate, t.InMicros(), vector.Text, t)), err
		})
	s.Generic("date_diff datediff", "(unit, timestamp, timestamp) → bigint", "How many of the unit's boundaries lie between the two moments.", 3, 3,
		func(args []function.Arg) (*function.Scalar, error) {
			unit, err := unitOf(args[0])
			count := native.Func3("", func(_ string, from, to int64) int64 { return unit.count(to) - unit.count(from) })
			return onWholeMicros(library.Typed(count, vector.BigInt, vector.Text, timestampFor(args[1]), timestampFor(args[2]))), err
		})
}

func timestampFor(arg function.Arg) vector.Type {
	if arg.Type.IsTimestamp() {
		return arg.Type
	}
	return vector.Timestamp
}

// part is a field of moments and of intervals. One that is fractional is computed in microseconds of its unit.
type part struct {
	ofDate     func(date int64) int64
	ofClock    func(clock int64) int64
	ofInterval func(d vector.Duration) int64
	micros     float64
}

func yearOf(date int64) int64 {
	year, _, _ := civil.Fields(date)
	return year
}

func monthOf(date int64) int64 {
	_, month, _ := civil.Fields(date)
	return month
}

func dayOf(date int64) int64 {
	_, _, day := civil.Fields(date)
	return day
}

// weekday counts from Monday, which is 0.
func weekday(date int64) int64 { return date + 3 - 7*civil.FloorDiv(date+3, 7) }

// isoWeek counts a week in the year of its Thursday.
func isoWeek(date int64) (year, week int64) {
	thursday := date - weekday(date) + 3
	year = yearOf(thursday)
	return year, (thursday-civil.DateOf(year, 1, 1))/7 + 1
}

func yearPart(years int64, ofYear func(year int64) int64) part {
	return part{
		ofDate:     func(date int64) int64 { return ofYear(yearOf(date)) },
		ofInterval: func(d vector.Duration) int64 { return int64(d.Months) / 12 / years },
	}
}

func clockPart(micros float64, f func(clock int64) int64) part {
	return part{ofClock: f, ofInterval: func(d vector.Duration) int64 { return f(d.Micros) }, micros: micros}
}

func withinMinute(clock int64) int64 { return clock % civil.MicrosPerMinute }

var parts = map[string]part{
	"millennium": yearPart(1000, func(year int64) int64 { return civil.FloorDiv(year+999, 1000) }),
	"century":    yearPart(100, func(year int64) int64 { return civil.FloorDiv(year+99, 100) }),
	"decade":     yearPart(10, func(year int64) int64 { return civil.FloorDiv(year, 10) }),
	"year":       {ofDate: yearOf, ofInterval: func(d vector.Duration) int64 { return int64(d.Months / 12) }},
	"quarter":    {ofDate: func(date int64) int64 { return (monthOf(date) + 2) / 3 }, ofInterval: func(d vector.Duration) int64 { return int64(d.Months%12/3 + 1) }},
	"month":      {ofDate: monthOf, ofInterval: func(d vector.Duration) int64 { return int64(d.Months % 12) }},
	"day":        {ofDate: dayOf, ofInterval: func(d vector.Duration) int64 { return int64(d.Days) }},
	"dow":        {ofDate: func(date int64) int64 { return (weekday(date) + 1) % 7 }},
	"isodow":     {ofDate: func(date int64) int64 { return weekday(date) + 1 }},
	"doy":        {ofDate: func(date int64) int64 { return date - civil.DateOf(yearOf(date), 1, 0) }},
	"week": {ofDate: func(date int64) int64 {
		_, week := isoWeek(date)
		return week
	}},
	"isoyear": {ofDate: func(date int64) int64 {
		year, _ := isoWeek(date)
		return year
	}},
	"hour":        clockPart(0, func(clock int64) int64 { return clock / civil.MicrosPerHour }),
	"minute":      clockPart(0, func(clock int64) int64 { return clock / civil.MicrosPerMinute % 60 }),
	"second":      clockPart(civil.MicrosPerSecond, withinMinute),
	"millisecond": clockPart(1000, withinMinute),
	"microsecond": clockPart(0, withinMinute),
	"nanosecond":  clockPart(0, func(clock int64) int64 { return withinMinute(clock) * civil.NanosPerMicro }),
	"epoch": {
		ofDate: func(date int64) int64 { return date * civil.MicrosPerDay }, ofClock: func(clock int64) int64 { return clock },
		micros: civil.MicrosPerSecond,
	},
}

// dateMemo has a part of the dates that were met last. A table has far fewer days than rows.
type dateMemo [4096]struct{ date, value int64 }

// ofMoments fills values with the part of each date, time or timestamp. The memo may be nil.
func (p *part) ofMoments(values []int64, kind vector.Kind, moments []int64, memo *dateMemo) {
	for row, x := range moments {
		date, clock := x, x
		switch kind {
		case vector.KindDate:
			clock = 0
		case vector.KindTime:
			date = 0
		default:
			date, clock = civil.SplitDay(x)
		}
		var value int64
		if memo != nil {
			known := &memo[uint64(date)%uint64(len(memo))]
			if known.date != date {
				known.date, known.value = date, p.ofDate(date)
			}
			value = known.value
		} else if p.ofDate != nil {
			value = p.ofDate(date)
		}
		if p.ofClock != nil {
			value += p.ofClock(clock)
		}
		values[row] = value
	}
}

// seconds is an interval's epoch: as in PostgreSQL, a year has 365.25 days and a month 30.
func seconds(d vector.Duration) float64 {
	days := 365.25*float64(d.Months/12) + 30*float64(d.Months%12) + float64(d.Days)
	return 86400*days + (float64(d.Micros)+float64(d.Nanos)/civil.NanosPerMicro)/civil.MicrosPerSecond
}

// bindPart returns a kernel that reads its last argument, so it serves with and without the field's name before that.
func bindPart(field, source function.Arg) (*function.Scalar, error) {
	word, isLiteral := library.Word(field)
	name := strings.NewReplacer("dayofweek", "dow", "dayofyear", "doy").Replace(strings.TrimSuffix(word, "s"))
	p, known := parts[name]
	t, result := source.Type, vector.BigInt
	if t != vector.Date && t.Kind != vector.KindTime && t != vector.Interval {
		t = timestampFor(source)
	}
	switch {
	case !isLiteral || !known:
		return nil, fmt.Errorf("the field must be a constant, one of %s", strings.Join(slices.Sorted(maps.Keys(parts)), ", "))
	case t.Kind == vector.KindTime && p.ofClock == nil, t == vector.Interval && p.ofInterval == nil && name != "epoch":
		return nil, fmt.Errorf("%s has no field %s", t, name)
	case p.micros != 0:
		result = vector.Double
	}
	f := library.Kernel(function.Strict|function.Costly, nil, result, vector.Text, t)
	f.NewKernel = func() function.Kernel { return p.kernel(name, t) }
	return f, nil
}

// kernel returns the code of one thread for the part of values of a type.
func (p *part) kernel(name string, t vector.Type) function.Kernel {
	var memo *dateMemo
	scratch := new(vector.Vector)
	return func(out *vector.Vector, args []*vector.Vector, n int) error {
		function.Start(out, args, n)
		if memo == nil && p.ofDate != nil && n >= vector.BatchSize/2 {
			memo = &dateMemo{{value: p.ofDate(0)}}
		}
		in, values := args[len(args)-1], out.Ints()
		switch {
		case t != vector.Interval:
			p.ofMoments(values, t.Kind, in.InMicros(scratch).Ints(), memo)
		case name == "epoch":
			for row, d := range in.Intervals() {
				out.Floats()[row] = seconds(d)
			}
			return nil
		default:
			for row, d := range in.Intervals() {
				values[row] = p.ofInterval(d)
			}
		}
		for row := 0; name == "nanosecond" && row < n; row++ {
			values[row] += nanosAt(in, row)
		}
		for row := 0; p.micros != 0 && row < n; row++ {
			if nanos := nanosAt(in, row); nanos == 0 {
				out.Floats()[row] = float64(values[row]) / p.micros
			} else {
				out.Floats()[row] = (float64(values[row])*civil.NanosPerMicro + float64(nanos)) / (p.micros * civil.NanosPerMicro)
			}
		}
		return nil
	}
}

// unit is a length by which time is counted: some months, or some microseconds. Its boundaries are at origin plus multiples of it.
type unit struct{ months, micros, origin int64 }

func unitOf(arg function.Arg) (unit, error) {
	word, _ := library.Word(arg)
	d, known := vector.IntervalUnit(word)
	u := unit{months: int64(d.Months), micros: int64(d.Days)*civil.MicrosPerDay + d.Micros}
	switch {
	case !known || d.Nanos != 0:
		return u, fmt.Errorf("the unit must be a constant such as 'year', 'month', 'week', 'day' or 'hour', not %q", word)
	case d.Months >= 1200: // centuries start with the year 1
		u.origin = 12
	case d.Days == 7: // weeks start on Monday
		u.origin = -3 * civil.MicrosPerDay
	}
	return u, nil
}

// count returns the number of the unit that a moment is in.
func (u unit) count(moment int64) int64 {
	if u.months == 0 {
		return civil.FloorDiv(moment-u.origin, u.micros)
	}
	date, _ := civil.SplitDay(moment)
	year, month, _ := civil.Fields(date)
	return civil.FloorDiv(12*year+month-1-u.origin, u.months)
}

func (u unit) start(count int64) int64 {
	if u.months == 0 {
		return u.origin + count*u.micros
	}
	return civil.DateOf(0, u.origin+count*u.months+1, 1) * civil.MicrosPerDay
}

// truncate looks first whether a moment is in the same unit as the one before, as most are in a log.
func (u unit) truncate(out *vector.Vector, args []*vector.Vector, n int) error {
	function.Start(out, args, n)
	starts := out.Ints()
	var start, end int64
	for row, moment := range args[1].Ints() {
		if moment < start || moment >= end {
			count := u.count(moment)
			start, end = u.start(count), u.start(count+1)
		}
		starts[row] = start
	}
	return nil
}
