package csv

import (
	"bytes"
	"math/bits"
	"slices"
	"strings"
	"time"
)

// dateLayouts are the spellings of a date that are tried. Options.DateFormat replaces them all.
// From dayFirst on they come in pairs that differ only in the order of day and month.
var dateLayouts = [...]string{
	"2006-1-2", "2006/1/2", "2.1.2006", "2 Jan 2006", "2 January 2006", "2-Jan-2006", "Jan 2, 2006", "January 2, 2006",
	"Jan 2 2006", "January 2 2006", "Jan. 2, 2006", "Monday, January 2, 2006", "Mon, 2 Jan 2006", "2Jan2006", "2006-Jan-2", "2006.01.02", "2-Jan-06", "02.01.06",
	"2/1/2006", "1/2/2006", "2-1-2006", "1-2-2006", "2/1/06", "1/2/06",
}

const dayFirst = 18

// isOfUnknownCentury reports whether a date's year had two digits, and is as likely to be past as to come.
func isOfUnknownCentury(date time.Time, layout string) bool {
	return date.Year() >= 2040 && !strings.Contains(layout, "2006")
}

var (
	localClockLayouts = []string{"15:04:05", "15:04", "3:04:05 PM", "3:04 PM", "3:04:05 pm", "3:04 pm", "3:04:05PM", "3:04PM", "3:04pm"}
	clockLayouts      = slices.Concat(localClockLayouts[:1], []string{"15:04:05Z07:00"}, localClockLayouts[1:], []string{
		"15:04:05Z07", "15:04:05Z0700", "15:04Z07:00", "15:04:05 Z0700", "15:04:05 Z07:00", "15:04:05 UTC", "15:04:05 GMT", "15:04:05 Z0700 UTC",
	})
)

// parseMoment reads a date in the given layout, which a time of day may follow.
// A time with an offset is converted to UTC.
func parseMoment(text []byte, layout string) (moment time.Time, hasClock, ok bool) {
	if strings.Contains(layout, ":") {
		moment, ok = parseDate(text, layout)
		return moment.UTC(), true, ok
	}
	colon := bytes.IndexByte(text, ':')
	if colon < 0 {
		moment, ok = parseDate(text, layout)
		return moment, false, ok
	}
	gap := bytes.LastIndexAny(text[:colon], " T")
	if gap < 0 {
		return moment, true, false
	}
	if moment, ok = parseDate(bytes.TrimRight(text[:gap], ", "), layout); !ok {
		return moment, true, false
	}
	clock, ok := parseClock(text[gap+1:], clockLayouts)
	return moment.Add(clock), true, ok
}

// parseTimeOfDay reads a time that has no date and no zone. 3:16 is none: it is as likely a score, a verse or minutes.
func parseTimeOfDay(text []byte) (time.Duration, bool) {
	if len(text) < len("06:15") || text[1] != ':' && text[2] != ':' {
		return 0, false
	}
	return parseClock(text, localClockLayouts)
}

// parseClock reads a time in one of some layouts, as the time since midnight in UTC.
func parseClock(text []byte, layouts []string) (time.Duration, bool) {
	for _, layout := range layouts {
		if (layout[len(layout)-1]|' ' == 'm') != (text[len(text)-1]|' ' == 'm') { // Only one has AM or PM, and a failed parse is slow.
			continue
		}
		if clock, err := time.Parse(layout, view(text)); err == nil {
			if digits, _ := fractionOfSecond(text); len(digits) > nanoDigits && digits[nanoDigits] >= '5' { // Parse has cut them.
				clock = clock.Add(time.Nanosecond)
			}
			return clock.Sub(time.Date(0, 1, 1, 0, 0, 0, 0, time.UTC)), true
		}
	}
	return 0, false
}

// unpadded makes a layout that was given also take 3/4/2020.
var unpadded = strings.NewReplacer("01", "1", "02", "2")

func parseDate(text []byte, layout string) (time.Time, bool) {
	date, err := time.Parse(layout, view(text))
	if err != nil && strings.Contains(layout, "01") && !slices.Contains(dateLayouts[:], layout) && strings.ContainsAny(layout, "/.-") {
		date, err = time.Parse(unpadded.Replace(layout), view(text))
	}
	return date, err == nil
}

// A calendar sums up the dates of a column, as one order of day and month reads them.
type calendar struct {
	days, months uint32 // a bit for each that occurs
	years        uint64 // likewise, counted round
}

func (c *calendar) add(date time.Time) {
	c.merge(calendar{1 << date.Day(), 1 << date.Month(), 1 << (date.Year() % 64)})
}

func (c *calendar) merge(other calendar) {
	*c = calendar{c.days | other.days, c.months | other.months, c.years | other.years}
}

// isMonthly reports whether the dates are the first days of every month or quarter, in several years.
// The other order would make them the first twelve days of January, year after year.
func (c calendar) isMonthly() bool {
	const quarters = 1<<time.January | 1<<time.April | 1<<time.July | 1<<time.October
	return c.days == 1<<1 && (c.months == quarters || bits.OnesCount32(c.months) == 12) && bits.OnesCount64(c.years) > 1
}
