package vector

import (
	"math"
	"strings"
	"time"
)

// parseMoment reads an ISO 8601 date, then perhaps a time and a zone. As in
// PostgreSQL, a type that has no use for those drops them.
func parseMoment(t Type, text string) (Value, bool) {
	c := cursor{rest: text}
	year := c.sign() * c.number(4, 6)
	separator := byte('-')
	if strings.HasPrefix(c.rest, "/") {
		separator = '/'
	}
	c.require(c.skip(separator))
	month := c.number(1, 2)
	c.require(c.skip(separator))
	day := c.number(1, 2)
	c.require(1 <= month && month <= 12 && 1 <= day && (day <= 28 || day <= DaysInMonth(year, month)))
	var clock, nanos, offset int64
	if c.skip('T') || c.skip(' ') {
		c.skipSpaces()
		clock, nanos = c.timeOfDay(t.SecondDigits())
		offset = c.zone()
	}
	x := DateOf(year, month, day)
	c.require(Date.Range().Has(x))
	if t != Date {
		x = x*MicrosPerDay + clock
	}
	if t.Kind == KindTimestampTZ {
		x -= offset
	}
	return ClockValue(t, x, nanos), c.done() && t.InMicros().Range().Has(x)
}

// timeOfDay rounds to so many digits of a second.
func (c *cursor) timeOfDay(digits int) (micros, nanos int64) {
	hours := c.number(1, 2)
	c.require(c.skip(':'))
	micros, nanos = c.minutesAndSeconds(digits)
	micros += hours * MicrosPerHour
	c.require(micros+Bit(nanos > 0) <= MicrosPerDay)
	return micros, nanos
}

func (c *cursor) minutesAndSeconds(digits int) (micros, nanos int64) {
	minutes := c.number(1, 2)
	var seconds int64
	if c.skip(':') {
		seconds = c.number(1, 2)
		if c.skip('.') {
			fraction, ok := ParseDecimal("."+c.digits(), digits)
			c.require(ok)
			nanos = int64(fraction.Lo * Pow10(nanoDigits-digits).Lo)
		}
	}
	c.require(minutes < 60 && seconds < 60)
	return minutes*MicrosPerMinute + seconds*MicrosPerSecond + nanos/NanosPerMicro, nanos % NanosPerMicro
}

// zone reads Z, UTC, +01, +0100 or +01:00, or nothing, as microseconds east of Greenwich.
func (c *cursor) zone() int64 {
	c.skipSpaces()
	if c.rest == "" || c.rest == "Z" || c.rest == "UTC" {
		c.rest = ""
		return 0
	}
	c.require(c.rest[0] == '+' || c.rest[0] == '-')
	sign := c.sign()
	joined := len(c.rest) == 4 && !strings.Contains(c.rest, ":")
	hours, minutes := c.number(1, 4), int64(0)
	if joined {
		hours, minutes = hours/100, hours%100
	} else if c.skip(':') {
		minutes = c.number(2, 2)
	}
	c.require(hours < 16 && minutes < 60)
	return sign * (hours*MicrosPerHour + minutes*MicrosPerMinute)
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
		"hour hr h":            {Micros: MicrosPerHour},
		"minute min m":         {Micros: MicrosPerMinute},
		"second sec s":         {Micros: MicrosPerSecond},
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
		c.require(whole < math.MaxInt64/MicrosPerHour)
		micros, nanos := c.minutesAndSeconds(nanoDigits)
		return Duration{Micros: sign * (whole*MicrosPerHour + micros), Nanos: int16(sign * nanos)}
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
	} else if unit.Months == 0 && unit.Days == 0 && unit.Micros <= MicrosPerSecond { // one of a second keeps its nanoseconds
		rest = DurationOf(time.Duration(math.Round(float64(sign) * fraction.Float(15) * unit.clock().Float(0))))
	}
	part, sumFits := wholes.Add(rest)
	c.require(known && fits && sumFits)
	return part
}
