package csv

import (
	"bytes"
	"encoding/binary"
	"math"
	"math/bits"

	"github.com/rellab-db/rellab/internal/civil"
	"github.com/rellab-db/rellab/vector"
)

// A shortNumber is a number as programs write it: an optional minus, at most 18 digits with no
// leading zeros, and perhaps a point among them. Most cells are such, and skip [parseNumber].
type shortNumber struct {
	digits       int64 // without the point
	whole, scale int
	negative     bool
}

// parse sets n, and reports whether text is a short number.
func (n *shortNumber) parse(text []byte) bool {
	n.negative = len(text) > 0 && text[0] == '-'
	if n.negative {
		text = text[1:]
	}
	if len(text) > 19 || len(text) == 0 {
		return false
	}
	if len(text) <= 8 && cap(text) >= 8 {
		// The cell is the high bytes of a word, so no branch depends on its length.
		word := (binary.LittleEndian.Uint64(text[:8]) ^ eachByte*'0') << (uint(64-8*len(text)) & 63)
		others := (word | (word + eachByte*0x76)) & (eachByte * 0x80)
		n.whole, n.scale = len(text), 0
		if others != 0 {
			point := uint(bits.TrailingZeros64(others)) & 56
			if others&(others-1) != 0 || byte(word>>point) != '.'^'0' || point == 56 {
				return false
			}
			n.scale = 7 - int(point/8)
			n.whole -= n.scale + 1
			word = word>>point>>8<<point<<8 | word&(1<<point-1)<<8
		}
		n.digits = eightDigits(word)
		return vector.Bit(n.whole == 1)|vector.Bit(n.whole > 1)&vector.Bit(text[0] != '0') != 0
	}
	digits, whole := appendDigits(0, text)
	scale, end := 0, whole
	if whole+1 < len(text) && text[whole] == '.' {
		digits, scale = appendDigits(digits, text[whole+1:])
		end += 1 + scale
	}
	n.digits, n.whole, n.scale = digits, whole, scale
	return end == len(text) && whole+scale <= 18 && (whole == 1 || whole > 1 && text[0] != '0')
}

// parseInteger is parse for a whole number, which may have 19 digits if it fits in 64 bits, as hashes and ids do.
func (n *shortNumber) parseInteger(text []byte) bool {
	if n.parse(text) {
		return n.scale == 0
	}
	text = bytes.TrimPrefix(text, []byte("-"))
	return len(text) == 19 && n.whole == 19 && text[0] != '0' && n.digits >= 0
}

// appendDigits returns value followed by the digits that begin text, and their count.
func appendDigits(value int64, text []byte) (int64, int) {
	count := 0
	for ; count+8 <= len(text); count += 8 {
		word := binary.LittleEndian.Uint64(text[count:]) ^ eachByte*'0'
		if (word|(word+eachByte*6))&(eachByte*0xf0) != 0 {
			break
		}
		value = 1e8*value + eightDigits(word)
	}
	for ; count < len(text) && text[count]-'0' <= 9; count++ {
		value = 10*value + int64(text[count]-'0')
	}
	return value, count
}

// eightDigits returns the number whose digits are the bytes of a word, from the lowest on.
// Neighbours are joined into pairs, then into fours, then into one number.
func eightDigits(word uint64) int64 {
	word = (10*word + word>>8) & 0x00ff00ff00ff00ff
	word = (100*word + word>>16) & 0x0000ffff0000ffff
	return int64(uint32(1e4*word + word>>32))
}

// parseDecimal is parse for a number of exactly the scale of a decimal type, that may be as long as the type allows.
// It leaves n.digits alone, and returns them.
func (n *shortNumber) parseDecimal(text []byte, t vector.Type) (x vector.Int128, ok bool) {
	n.negative = len(text) > 0 && text[0] == '-'
	if n.negative {
		text = text[1:]
	}
	n.scale = int(t.Scale)
	n.whole = len(text) - n.scale - min(n.scale, 1)
	if n.whole < 1 || n.whole+n.scale > int(t.Precision) || n.whole > 1 && text[0] == '0' || n.scale > 0 && text[n.whole] != '.' {
		return x, false
	}
	for _, digits := range [][]byte{text[:n.whole], text[len(text)-n.scale:]} {
		for len(digits) > 0 {
			length := min(len(digits), 16)
			word, count := appendDigits(0, digits[:length])
			if count != length {
				return x, false
			}
			x, _ = x.Mul(vector.Pow10(length)) // The precision keeps it in range.
			x, _ = x.Add(vector.Wide(word))
			digits = digits[length:]
		}
	}
	if n.negative {
		x = x.Neg()
	}
	return x, true
}

// exactDigits is how many decimal digits a double always keeps.
const exactDigits = 15

var powersOfTen = [exactDigits + 1]float64{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15}

// float returns the nearest double. kept, if it is set, says that the double rounds back to these very digits.
func (n *shortNumber) float() (x float64, kept bool) {
	if n.whole+n.scale <= exactDigits {
		x, kept = float64(n.digits)/powersOfTen[n.scale], true // Both operands are exact.
	} else {
		x, kept = divide(uint64(n.digits), vector.Pow10(n.scale).Lo)
	}
	if n.negative {
		x = -x
	}
	return x, kept
}

// fitsDouble reports whether a double keeps every digit of n, which was read from text.
func (n *shortNumber) fitsDouble(text []byte) bool {
	return n.whole+n.scale <= exactDigits || n.roundsBack(text)
}

func (n *shortNumber) roundsBack(text []byte) bool {
	x, kept := n.float()
	return kept || spells(text, x, n.scale)
}

// divide returns the double nearest to a/b, and whether it is surely off by less than half of 1/b.
func divide(a, b uint64) (float64, bool) {
	if a == 0 {
		return 0, true
	}
	shiftA, shiftB := bits.LeadingZeros64(a)-2, bits.LeadingZeros64(b)
	quotient, remainder := bits.Div64(a<<shiftA, 0, b<<shiftB)
	rounded := float64(int64(quotient | min(remainder, 1))) // The lowest bit breaks a tie that is not one.
	off := int64(uint64(rounded) - quotient)
	high, low := bits.Mul64(2*uint64(max(off, -off)+1), a)
	return math.Ldexp(rounded, shiftB-shiftA-64), high == 0 && low < quotient
}

func (n *shortNumber) signed() int64 {
	if n.negative {
		return -n.digits
	}
	return n.digits
}

// parseISOMoment reads 2006-01-02, or 2006-01-02 15:04:05 with up to six decimals, as microseconds
// since 1970. It is [parseMoment] for the usual spelling, and refuses every other.
func parseISOMoment(text []byte) (micros int64, hasClock, ok bool) {
	m, ok := civil.ParseMoment(view(text), microDigits)
	return m.Date*civil.MicrosPerDay + m.Micros, m.HasClock, ok && !m.Irregular && !m.HasZone
}

// parseISOInstant is parseISOMoment for a time that may also end in Z, +01 or +01:00, and is then converted to UTC.
func parseISOInstant(text []byte) (micros int64, hasClock, ok bool) {
	m, ok := civil.ParseMoment(view(text), microDigits)
	return m.Date*civil.MicrosPerDay + m.Micros - m.Offset, m.HasClock, ok && !m.Irregular
}

func parseISOClock(text []byte) (micros int64, ok bool) {
	clock, ok := civil.ParseClock(view(text), microDigits)
	return clock.Micros, ok && !clock.Irregular
}

// twoDigits returns the number that begins text, or -1.
func twoDigits(text []byte) int {
	tens, ones := text[0]-'0', text[1]-'0'
	if tens > 9 || ones > 9 {
		return -1
	}
	return 10*int(tens) + int(ones)
}
