package csv

import (
	"bytes"
	"time"

	"github.com/rellab-db/rellab/vector"
)

// The digits of a second that the two units of time keep.
const microDigits, nanoDigits = 6, 9

// fractionOfSecond returns the digits after the seconds of a time, and where they begin.
func fractionOfSecond(text []byte) (digits []byte, start int) {
	start = bytes.IndexByte(text, ':') + len(":04:05.")
	if start < len(":04:05.") || start >= len(text) || text[start-1] != '.' && text[start-1] != ',' {
		return nil, len(text)
	}
	return text[start:][:countDigits(text[start:])], start
}

// secondDigits returns how many digits of a second it takes to keep a time.
func secondDigits(text []byte) int {
	digits, _ := fractionOfSecond(text)
	return len(bytes.TrimRight(digits, "0"))
}

// keepingDigits returns the twin of a type with a clock that keeps so many digits of a second, or TEXT if neither does.
func keepingDigits(t vector.Type, digits int) vector.Type {
	switch {
	case digits > nanoDigits:
		return vector.Text
	case digits > microDigits:
		return t.InNanos()
	}
	return t
}

// upToMicros returns a time without the digits of a second past the sixth, if it ends in those.
func upToMicros(text []byte) []byte {
	if len(text) <= len("15:04:05.000000") {
		return text
	}
	if digits, start := fractionOfSecond(text); len(digits) > microDigits && start+len(digits) == len(text) {
		return text[:start+microDigits]
	}
	return text
}

// tickOf returns what the values of a type of date or time are rounded to, as by a cast. A date is not rounded.
func tickOf(t vector.Type) time.Duration {
	if t.HasClock() && !t.HasNanos() {
		return time.Microsecond
	}
	return time.Nanosecond
}
