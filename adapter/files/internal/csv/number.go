package csv

import (
	"bytes"
	"math"
	"net/netip"
	"strconv"
	"strings"
)

// A number is a numeric cell, spelled the plain way: an optional minus, digits, a point, an exponent.
type number struct {
	plain    []byte
	whole    int // digits before the point
	scale    int // digits after it
	exponent bool
	power    int  // of ten, if it has an exponent
	grouped  bool // it had marks between thousands
	padded   bool // it had leading zeros, like a postal code
	plus     bool // it had a plus sign, and could be a telephone number
	// spaced is set if plain spaces set off its thousands, as they also do the parts of a telephone number.
	spaced bool
	// address is set if it could as well be an IP address.
	address bool
	unit    rune // a currency's sign, or a percent sign
}

var minusSign = []byte("−")

// parseNumber reads a number whose decimal mark is point, a full stop or a comma. Its thousands may
// be set off by the other mark or by a space or an apostrophe. The result's text is built in buffer.
func parseNumber(text []byte, point byte, buffer []byte) (n number, ok bool) {
	n.plain = buffer[:0]
	switch {
	case len(text) == 0:
		return n, false
	case text[0] == '+':
		text, n.plus = text[1:], true
	case text[0] == '-':
		text, n.plain = text[1:], append(n.plain, '-')
	case bytes.HasPrefix(text, minusSign):
		text, n.plain = text[len(minusSign):], append(n.plain, '-')
	}
	unsigned := text
	n.whole = countDigits(text)
	zeroFirst := n.whole > 0 && text[0] == '0'
	n.padded = zeroFirst && n.whole > 1
	n.plain, text = append(n.plain, text[:n.whole]...), text[n.whole:]
	for groupable := n.whole >= 1 && n.whole <= 3 && !zeroFirst; groupable; {
		mark := groupMark(text, point)
		if mark == 0 || countDigits(text[mark:]) != 3 {
			break
		}
		n.spaced = n.spaced || text[0] == ' '
		n.plain, text = append(n.plain, text[mark:mark+3]...), text[mark+3:]
		n.whole += 3
		n.grouped = true
	}
	if point == ',' && n.grouped && n.whole >= 10 && n.whole <= 12 {
		_, err := netip.ParseAddr(view(unsigned))
		n.address = err == nil
	}
	if len(text) > 0 && text[0] == point {
		n.scale = countDigits(text[1:])
		if n.scale > 0 {
			n.plain = append(append(n.plain, '.'), text[1:1+n.scale]...)
		} else if point != '.' { // Fortran and NumPy write 5. for 5.0.
			return n, false
		}
		text = text[1+n.scale:]
	}
	if len(text) > 1 && text[0]|0x20 == 'e' {
		if power, err := strconv.Atoi(string(text[1:])); err == nil {
			n.plain, text, n.exponent, n.power = append(n.plain, text...), nil, true, power
		}
	}
	n.plus = n.plus && (n.scale == 0 || n.whole > 6) // No telephone number has decimals.
	return n, len(text) == 0 && n.whole+n.scale > 0
}

// groupMark returns the length of the mark between thousands that begins text, or zero.
func groupMark(text []byte, point byte) int {
	switch {
	case len(text) == 0:
		return 0
	case text[0] == '.'+','-point || text[0] == ' ' || text[0] == '\'':
		return 1
	case bytes.HasPrefix(text, []byte("\u00a0")):
		return 2
	case bytes.HasPrefix(text, []byte("\u202f")) || bytes.HasPrefix(text, []byte("’")):
		return 3
	}
	return 0
}

func countDigits(text []byte) int {
	for i, b := range text {
		if b-'0' > 9 {
			return i
		}
	}
	return len(text)
}

func (n number) isInteger() bool {
	if n.scale > 0 || n.exponent {
		return false
	}
	if n.whole <= 18 {
		return true
	}
	_, err := strconv.ParseInt(string(n.plain), 10, 64)
	return err == nil
}

// fitsDouble reports whether a double keeps every digit that was written.
func (n number) fitsDouble() bool {
	if n.exponent {
		return n.fitsDoubleWithExponent()
	}
	if n.whole+n.scale <= exactDigits {
		return true
	}
	value, err := strconv.ParseFloat(view(n.plain), 64)
	return err == nil && spells(n.plain, value, n.scale)
}

func (n number) fitsDoubleWithExponent() bool {
	const leastNormal = 0x1p-1022
	value, err := strconv.ParseFloat(view(n.plain), 64)
	if err != nil || n.whole+n.scale <= exactDigits && math.Abs(value) >= leastNormal {
		return err == nil
	}
	written := significantDigits(string(n.plain))
	return written == significantDigits(strconv.FormatFloat(value, 'e', -1, 64)) ||
		written == significantDigits(strconv.FormatFloat(value, 'e', len(written)-1, 64))
}

// significantDigits returns those of a number with an exponent, without the zeros at either end.
func significantDigits(number string) string {
	mantissa := number[:strings.IndexAny(number, "eE")]
	return strings.Trim(strings.Replace(mantissa, ".", "", 1), "-0")
}

// spells reports whether plain is how a double is written, at its shortest or with scale decimals.
func spells(plain []byte, value float64, scale int) bool {
	var buffer [64]byte
	return scale > 0 && bytes.Equal(strconv.AppendFloat(buffer[:0], value, 'f', -1, 64), plain) ||
		bytes.Equal(strconv.AppendFloat(buffer[:0], value, 'f', scale, 64), plain)
}

func isNonFinite(text []byte) bool {
	return isOneOf(bytes.TrimLeft(text, "+-"), "inf", "infinity") || isOneOf(text, "nan")
}

func isOneOf(text []byte, words ...string) bool {
	for _, word := range words {
		if len(text) == len(word) && bytes.EqualFold(text, []byte(word)) {
			return true
		}
	}
	return false
}
