package civil

// Moment is a date, perhaps with a time of day and a zone, as it was written.
type Moment struct {
	// Date counts the days since the start of 1970.
	Date int64
	Clock
	// Offset is the zone's, in microseconds east of Greenwich.
	Offset            int64
	HasClock, HasZone bool
}

// Clock is a time of day, from 00:00:00 to 24:00:00.
type Clock struct {
	Micros int64
	// Nanos is the 0 to 999 nanoseconds beyond the whole microseconds.
	Nanos int64
	// Irregular is set unless the whole text is in the form that programs write, 2006-01-02T15:04:05.000000+07:00, or a part
	// of that. A reader that infers a column's type takes only that form for granted.
	Irregular bool
}

// ParseMoment reads an ISO 8601 date, then perhaps a time and a zone, and rounds to so many digits of a second.
// Like PostgreSQL it also takes a space for the T, slashes in the date, and fields of one digit.
func ParseMoment(text string, digits int) (m Moment, ok bool) {
	s := scanner{text: text}
	m.Date = s.date()
	if s.at < len(text) {
		s.require(s.skip('T') || s.skip(' '))
		s.skipSpaces()
		m.Micros, m.Nanos = s.clock(digits)
		m.HasClock, m.HasZone = true, s.at < len(text)
		m.Offset = s.zone()
	}
	m.Irregular = s.irregular
	return m, s.done()
}

// ParseClock is ParseMoment for a time of day alone.
func ParseClock(text string, digits int) (c Clock, ok bool) {
	s := scanner{text: text}
	c.Micros, c.Nanos = s.clock(digits)
	c.Irregular = s.irregular
	return c, s.done()
}

// scanner reads a text from left to right, and remembers any failure.
type scanner struct {
	text              string
	at                int
	failed, irregular bool
}

func (s *scanner) done() bool { return !s.failed && s.at == len(s.text) }

func (s *scanner) require(condition bool) { s.failed = s.failed || !condition }

// expect is require for a condition that only the regular form must meet.
func (s *scanner) expect(condition bool) { s.irregular = s.irregular || !condition }

func (s *scanner) skip(b byte) bool {
	found := s.at < len(s.text) && s.text[s.at] == b
	if found {
		s.at++
	}
	return found
}

func (s *scanner) skipSpaces() {
	for s.skip(' ') {
		s.irregular = true
	}
}

// number reads up to most digits, and returns their value and their count.
func (s *scanner) number(most int) (x int64, count int) {
	for _, b := range []byte(s.text[s.at:min(s.at+most, len(s.text))]) {
		if b-'0' > 9 {
			break
		}
		x, count = 10*x+int64(b-'0'), count+1
	}
	s.at += count
	return x, count
}

// field reads a number of two digits, or else of one.
func (s *scanner) field() int64 {
	if rest := s.text[s.at:]; len(rest) >= 2 && rest[0]-'0' <= 9 && rest[1]-'0' <= 9 {
		s.at += 2
		return 10*int64(rest[0]-'0') + int64(rest[1]-'0')
	}
	x, count := s.number(1)
	s.failed, s.irregular = s.failed || count == 0, true
	return x
}

func (s *scanner) date() int64 {
	isNegative := s.skip('-')
	s.expect(!isNegative && !s.skip('+'))
	year, count := s.number(6)
	s.require(count >= 4)
	s.expect(count == 4 && year >= 100)
	if isNegative {
		year = -year
	}
	separator := byte('-')
	if !s.skip(separator) {
		separator, s.irregular = '/', true
		s.require(s.skip(separator))
	}
	month := s.field()
	s.require(s.skip(separator))
	day := s.field()
	s.require(1 <= month && month <= 12 && 1 <= day && (day <= 28 || day <= DaysInMonth(year, month)))
	return DateOf(year, month, day)
}

func (s *scanner) clock(digits int) (micros, nanos int64) {
	hours := s.field()
	s.require(s.skip(':'))
	minutes, seconds := s.field(), int64(0)
	if s.skip(':') {
		seconds = s.field()
		if s.skip('.') {
			nanos = s.fraction(digits)
		}
	} else {
		s.irregular = true
	}
	micros = hours*MicrosPerHour + minutes*MicrosPerMinute + seconds*MicrosPerSecond + nanos/NanosPerMicro
	nanos %= NanosPerMicro
	s.require(minutes < 60 && seconds < 60 && (micros < MicrosPerDay || micros == MicrosPerDay && nanos == 0))
	s.expect(hours < 24)
	return micros, nanos
}

// fraction reads the digits after a second's point, rounds them to so many, and returns them as nanoseconds.
func (s *scanner) fraction(digits int) int64 {
	const regularDigits, nanoDigits = 6, 9
	x, count := s.number(digits)
	if next, more := s.number(1); next >= 5 {
		x, s.irregular = x+1, true
	} else {
		s.expect(more == 0 && count <= regularDigits)
	}
	for more := 1; more > 0; {
		_, more = s.number(1)
	}
	s.require(count > 0)
	for ; count < nanoDigits; count++ {
		x *= 10
	}
	return x
}

// zone reads Z, UTC, +01, +0100 or +01:00, or nothing.
func (s *scanner) zone() int64 {
	s.skipSpaces()
	if rest := s.text[s.at:]; rest == "" || rest == "Z" || rest == "UTC" {
		s.expect(rest != "UTC")
		s.at = len(s.text)
		return 0
	}
	sign := int64(1)
	if s.skip('-') {
		sign = -1
	} else {
		s.require(s.skip('+'))
	}
	hours, minutes, count := s.field(), int64(0), 2
	if hasColon := s.skip(':'); hasColon || s.at < len(s.text) {
		minutes, count = s.number(2)
		s.expect(hasColon)
	}
	s.require(count == 2 && hours < 16 && minutes < 60)
	return sign * (hours*MicrosPerHour + minutes*MicrosPerMinute)
}
