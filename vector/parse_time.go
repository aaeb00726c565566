package vector

import (
	"math"
	"strings"
	"time"

	"github.com/rellab-db/rellab/internal/civil"
)

// parseMoment reads a date or a timestamp. As in PostgreSQL, a type that has no use for the time or the zone drops it.
func parseMoment(t Type, text string) (Value, bool) {
	m, ok := civil.ParseMoment(text, t.SecondDigits())
	x := m.Date
	if t != Date {
		x = x*civil.MicrosPerDay + m.Micros
	}
	if t.Kind == KindTimestampTZ {
		x -= m.Offset
	}
	return ClockValue(t, x, m.Nanos), ok && Date.Range().Has(m.Date) && t.InMicros().Range().Has(x)
}

var intervalUnits = func() map[string]Duration {
	units := make(map[string]Duration)
	for names, unit := range map[string]Duration{
		"millennium millennia": {Months: 12000},
		"century centuries":    {Months: 1200},
		"decade":               {Months: 120},
		"year yr y":            {Months: 12},
		"quarter":              {Months: 3},
		"month mon":            {Months: 1},
		"week w":               {Days: 7},
		"day d":                {Days: 1},
		"hour hr h":            {Micros: civil.MicrosPerHour},
		"minute min m":         {Micros: civil.MicrosPerMinute},
		"second sec s":         {Micros: civil.MicrosPerSecond},
		"millisecond msec ms":  {Micros: 1000},
		"microsecond usec us":  {Micros: 1},
		"nanosecond nsec ns":   {Nanos: 1},
	} {
		for name := range strings.FieldsSeq(names) {
			units[name] = unit
			if len(name) > 1 {
				units[name+"s"] = unit
			}
		}
	}
	return units
}()

// IntervalUnit returns one of a unit such as "day" or "hours", and whether there is one.
func IntervalUnit(name string) (Duration, bool) {
	unit, ok := intervalUnits[strings.ToLower(name)]
	return unit, ok
}

// parseInterval reads PostgreSQL's forms: "1 year 2.5 days", "3 04:05:06", "1-2", "1 hour ago".
func parseInterval(text string) (Duration, bool) {
	text, ago := strings.CutSuffix(strings.ToLower(text), " ago")
	c := cursor{rest: text}
	c.require(text != "")
	var total Duration
	for c.rest != "" && !c.failed {
		part, ok := total.Add(c.intervalPart())
		c.require(ok)
		total = part
		c.skipSpaces()
	}
	if ago {
		negated, ok := total.Times(-1)
		return negated, ok && c.done()
	}
	return total, c.done()
}

func (c *cursor) intervalPart() Duration {
	sign := c.sign()
	hasDigits := strings.IndexAny(c.rest, "0123456789")
	c.require(hasDigits == 0 || hasDigits == 1)
	whole := c.number(0, 18)
	if c.skip(':') {
		c.require(whole < math.MaxInt64/civil.MicrosPerHour)
		end := len(c.rest) - len(strings.TrimLeft(c.rest, "0123456789:."))
		clock, ok := civil.ParseClock("0:"+c.rest[:end], nanoDigits)
		c.require(ok)
		c.rest = c.rest[end:]
		return Duration{Micros: sign * (whole*civil.MicrosPerHour + clock.Micros), Nanos: int16(sign * clock.Nanos)}
	}
	if c.skip('-') {
		months := c.number(1, 2)
		c.require(whole < math.MaxInt32/12 && months < 12)
		return Duration{Months: int32(sign * (12*whole + months))}
	}
	var fraction Int128
	if c.skip('.') {
		fraction, _ = ParseDecimal("0."+c.digits(), 15)
	}
	c.skipSpaces()
	name := c.run('a', 'z')
	if name == "" && c.rest == "" {
		name = "second"
	} else if name == "" && strings.Contains(c.rest, ":") {
		name = "day"
	}
	unit, known := intervalUnits[name]
	wholes, fits := unit.repeated(sign * whole)
	rest, _ := unit.Times(float64(sign) * fraction.Float(15))
	if unit.Months > 1 { // a fraction of a year is rounded to months
		rest = Duration{Months: int32(math.Round(float64(sign) * fraction.Float(15) * float64(unit.Months)))}
	} else if unit.Months == 0 && unit.Days == 0 && unit.Micros <= civil.MicrosPerSecond { // one of a second keeps its nanoseconds
		rest = DurationOf(time.Duration(math.Round(float64(sign) * fraction.Float(15) * unit.clock().Float(0))))
	}
	part, sumFits := wholes.Add(rest)
	c.require(known && fits && sumFits)
	return part
}
