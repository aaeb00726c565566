// Package civil has the Gregorian calendar, on days and microseconds since 1970, and reads dates and times in ISO 8601.
package civil

// The units of timestamps and intervals.
const (
	NanosPerMicro   = 1000
	MicrosPerSecond = 1_000_000
	MicrosPerMinute = 60 * MicrosPerSecond
	MicrosPerHour   = 60 * MicrosPerMinute
	MicrosPerDay    = 24 * MicrosPerHour
)

// FloorDiv returns x / y rounded down, for a positive y.
func FloorDiv(x, y int64) int64 { return x/y + (x%y)>>63 }

// SplitDay splits a timestamp into its date and its time of day.
func SplitDay(micros int64) (days, clock int64) {
	days = FloorDiv(micros, MicrosPerDay)
	return days, micros - days*MicrosPerDay
}

// The calendar repeats every 400 years. Counting years from March puts the leap
// day last, which makes the start of each month a linear function of its number.
const (
	daysPerEra     = 146097
	daysBefore1970 = 719468 // since the first of March in year 0
	// Counting from so many eras earlier keeps all numbers positive, and those divide faster.
	earlierEras = 1 << 32
)

// DateOf returns the date of a day in the Gregorian calendar. Months past 12,
// and days past the month's end, run on into the next.
func DateOf(year, month, day int64) int64 {
	months := uint64(12*(year+400*earlierEras) + month - 3)
	years, sinceMarch := months/12, months%12
	days := 365*years + years/4 - years/100 + years/400 + (153*sinceMarch+2)/5
	return int64(days) + day - 1 - earlierEras*daysPerEra - daysBefore1970
}

// Fields undoes DateOf. Counted in quarters of a day, all centuries are equally long, and so are all years within one.
func Fields(date int64) (year, month, day int64) {
	const quartersPerYear = 4*365 + 1
	quarters := 4*uint64(date+earlierEras*daysPerEra+daysBefore1970) + 3
	century, inCentury := quarters/daysPerEra, uint32(quarters%daysPerEra)|3
	yearOfCentury, dayOfYear := inCentury/quartersPerYear, inCentury%quartersPerYear/4
	sinceMarch := (5*dayOfYear + 2) / 153
	nextYear := int64(sinceMarch / 10) // January and February come last.
	year = 100*int64(century) + int64(yearOfCentury) + nextYear - 400*earlierEras
	return year, int64(sinceMarch) + 3 - 12*nextYear, int64(dayOfYear - (153*sinceMarch+2)/5 + 1)
}

// DaysInMonth returns the length of a month.
func DaysInMonth(year, month int64) int64 { return DateOf(year, month+1, 1) - DateOf(year, month, 1) }
