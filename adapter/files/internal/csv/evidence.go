package csv

import (
	"bytes"

	"github.com/rellab-db/rellab/vector"
)

// readings is a set of ways to read a column's cells.
type readings uint32

const (
	asBoolean readings = 1 << iota
	asPointNumber
	asCommaNumber
	asTimeOfDay
	// asDate<<i is a date, perhaps with a time, in dateLayouts[i].
	asDate

	anyNumber  = asPointNumber | asCommaNumber
	anyDate    = asDate<<len(dateLayouts) - asDate
	anyReading = asDate<<len(dateLayouts) - 1
)

// evidence is what the cells of one column show about its type.
type evidence struct {
	possible readings // those that suit every cell
	filled   bool     // a cell is not NULL
	values   bool     // a cell is not even a word for a missing value
	digits   bool     // a cell is a finite number, a date or a time of day
	clock    bool     // a date has a time
	// secondDigits is the most digits of a second that a time needs, if that is more than six.
	secondDigits int
	spellings    spellings
	numbers      [2]numberEvidence
	// calendars has the dates with the day first, and with the month first.
	calendars [2]calendar
	// twoWays is the first cell whose value depends on the reading, such as 1,234 or 01/02/2024.
	twoWays     string
	twoWaysLine int
}

// numberEvidence sums up the cells, read with one of the decimal marks.
type numberEvidence struct {
	whole, scale int // the most digits before and after the mark
	// places is the most decimal places that a number with an exponent needs.
	places     int
	grouped    bool
	notInteger bool
	notDouble  bool
	notDecimal bool
	padded     bool
	// plus is set by a number like +49, and negative by one that shows it to be no dialling code.
	plus, negative bool
	// dialled is set by a number like 555 123 456 or 192.168.100.200, and amounts by one that
	// is neither a telephone's nor an IP address, like 1 234 or 1.234.567.
	dialled, amounts bool
	unit             rune // severalUnits if they differ
}

const severalUnits = -1

var decimalMarks = [2]byte{'.', ','}

func newEvidence() evidence { return evidence{possible: anyReading} }

func (e *evidence) add(c *cell, line int, options *Options) {
	if e.possible == 0 || options.isNull(*c) || e.digits && e.addUsual(c.text, options) {
		return
	}
	e.filled = true
	text := trimmed(*c)
	if isMissing(text) {
		return
	}
	e.values = true
	if e.possible&asBoolean != 0 {
		if value, ok := parseBoolean(text); !ok {
			e.possible &^= asBoolean
		} else {
			e.spellings |= spellingOf(text, value)
		}
	}
	if e.possible&(asPointNumber|asCommaNumber) != 0 {
		e.addNumber(text, line)
	}
	if e.possible&asTimeOfDay != 0 {
		e.addTimeOfDay(text)
	}
	if e.possible&anyDate != 0 {
		e.addDate(text, line, options.DateFormat)
	}
	if e.possible&(anyDate|asTimeOfDay) != 0 {
		e.secondDigits = max(e.secondDigits, secondDigits(text))
	}
}

// addColumn adds the cells at one position of a grid.
func (e *evidence) addColumn(g *grid, position int, options *Options) {
	for row := 0; row < g.rows && e.possible != 0; row++ {
		c := g.cell(row, position)
		e.add(&c, g.lines[row], options)
	}
}

// addUsual is add for a cell in the usual spelling of the only kind of value that the
// column can still have. It reports whether the cell is such.
func (e *evidence) addUsual(text []byte, options *Options) bool {
	if e.possible == asDate {
		_, hasClock, ok := parseISOInstant(text)
		return ok && e.addISOMoment(hasClock, options)
	}
	if e.possible == asTimeOfDay {
		_, ok := parseISOClock(text)
		return ok
	}
	var n shortNumber
	return n.parse(text) && (e.needsNoDouble() || n.fitsDouble(text)) && e.addShortNumber(&n)
}

// needsNoDouble reports whether it no longer matters if a double keeps the digits of a number.
func (e *evidence) needsNoDouble() bool {
	return e.numbers[0].notDouble && (e.numbers[1].notDouble || e.possible == asPointNumber)
}

// addShortNumber adds a number, and reports true, if that leaves the column the same readings.
func (e *evidence) addShortNumber(n *shortNumber) bool {
	if e.possible != asPointNumber && (e.possible != anyNumber || n.scale > 0) {
		return false
	}
	point, comma := &e.numbers[0], &e.numbers[1]
	point.whole, comma.whole = max(point.whole, n.whole), max(comma.whole, n.whole)
	point.negative, comma.negative = point.negative || n.negative, comma.negative || n.negative
	point.scale, point.notInteger = max(point.scale, n.scale), point.notInteger || n.scale > 0
	return true
}

// addISOMoment is addShortNumber for a date.
func (e *evidence) addISOMoment(hasClock bool, options *Options) bool {
	ok := e.possible == asDate && options.DateFormat == ""
	e.clock = e.clock || ok && hasClock
	return ok
}

func trimmed(c cell) []byte {
	if n := len(c.text); n > 0 && c.text[0] != ' ' && c.text[n-1] != ' ' {
		return c.text
	}
	return bytes.Trim(c.text, " ")
}

func (e *evidence) addNumber(text []byte, line int) {
	var buffer [64]byte
	for i, mark := range decimalMarks {
		if e.possible&(asPointNumber<<i) == 0 {
			continue
		}
		n, ok := parseAmount(text, mark, buffer[:])
		switch {
		case ok:
			e.digits = true
			e.numbers[i].add(n)
		case isNonFinite(text):
			e.numbers[i].merge(numberEvidence{notInteger: true, notDecimal: true})
		default:
			e.possible &^= asPointNumber << i
		}
	}
	if both := asPointNumber | asCommaNumber; e.possible&both == both && bytes.ContainsAny(text, ".,") {
		e.noteTwoWays(text, line)
	}
}

func (e *evidence) addTimeOfDay(text []byte) {
	if _, ok := parseTimeOfDay(text); ok {
		e.digits = true
	} else {
		e.possible &^= asTimeOfDay
	}
}

func (e *evidence) addDate(text []byte, line int, format string) {
	if len(text) < len("1/1/70") || !bytes.ContainsAny(text, "0123456789") {
		e.possible &^= anyDate
	}
	for i, layout := range dateLayouts {
		if e.possible&(asDate<<i) == 0 {
			continue
		}
		if format != "" {
			layout = format
		}
		moment, hasClock, ok := parseMoment(text, layout)
		if !ok || format != "" && i > 0 || format == "" && isOfUnknownCentury(moment, layout) {
			e.possible &^= asDate << i
			continue
		}
		e.digits, e.clock = true, e.clock || hasClock
		if i >= dayFirst {
			e.calendars[(i-dayFirst)%2].add(moment)
		}
		if i >= dayFirst && moment.Day() != int(moment.Month()) {
			e.noteTwoWays(text, line)
		}
	}
}

func (e *evidence) noteTwoWays(text []byte, line int) {
	if e.twoWays == "" {
		e.twoWays, e.twoWaysLine = string(text), line
	}
}

// merge adds the evidence of later cells.
func (e *evidence) merge(later evidence) {
	e.possible &= later.possible
	e.filled = e.filled || later.filled
	e.values = e.values || later.values
	e.digits = e.digits || later.digits
	e.clock = e.clock || later.clock
	e.secondDigits = max(e.secondDigits, later.secondDigits)
	e.spellings |= later.spellings
	e.calendars[0].merge(later.calendars[0])
	e.calendars[1].merge(later.calendars[1])
	e.numbers[0].merge(later.numbers[0])
	e.numbers[1].merge(later.numbers[1])
	e.noteTwoWays([]byte(later.twoWays), later.twoWaysLine)
}

func (n *numberEvidence) add(x number) {
	n.merge(numberEvidence{
		whole: x.whole, scale: x.scale, places: x.scale - x.power, grouped: x.grouped, padded: x.padded, plus: x.plus, negative: x.plain[0] == '-', unit: x.unit,
		notInteger: !x.isInteger(), notDouble: n.notDouble || !x.fitsDouble(), notDecimal: x.exponent,
		dialled: x.spaced || x.address, amounts: x.grouped && !x.address && (!x.spaced || x.scale > 0 || x.whole < 9 || x.unit != 0),
	})
}

func (n *numberEvidence) merge(other numberEvidence) {
	n.whole, n.scale = max(n.whole, other.whole), max(n.scale, other.scale)
	n.places = max(n.places, other.places)
	n.grouped = n.grouped || other.grouped
	n.notInteger = n.notInteger || other.notInteger
	n.notDouble = n.notDouble || other.notDouble
	n.notDecimal = n.notDecimal || other.notDecimal
	n.padded = n.padded || other.padded
	n.plus, n.negative = n.plus || other.plus, n.negative || other.negative
	n.dialled, n.amounts = n.dialled || other.dialled, n.amounts || other.amounts
	if n.unit == 0 {
		n.unit = other.unit
	} else if other.unit != 0 && other.unit != n.unit {
		n.unit = severalUnits
	}
}

// bestType returns the first type that keeps every number as it was written.
func (n numberEvidence) bestType() vector.Type {
	switch {
	case n.padded || n.plus && !n.negative || n.dialled && !n.amounts || n.unit == severalUnits || n.unit == '%': // 12% could be 12 or 0.12.
		return vector.Text
	case !n.notInteger:
		return vector.BigInt
	case !n.notDouble && (n.scale > 0 || n.notDecimal):
		return vector.Double
	}
	return n.decimalType()
}

func (n numberEvidence) decimalType() vector.Type {
	if n.notDecimal || n.whole+n.scale > vector.MaxPrecision {
		return vector.Text
	}
	return vector.Decimal(max(n.whole+n.scale, 1), n.scale)
}
