package csv

import (
	"bytes"
	"unicode"
	"unicode/utf8"
)

const spaces = " \u00a0\u202f"

// parseAmount reads a number as accounts show it: with the sign of a currency before or after it,
// or a percent sign, and with brackets or a minus at its end if it is negative.
func parseAmount(text []byte, point byte, buffer []byte) (n number, ok bool) {
	if n, ok = parseNumber(text, point, buffer); ok || len(text) < 2 {
		return n, ok
	}
	var unit rune
	var minuses int
	var odd bool // the sign is one that also marks a footnote or a range
	for range 3 {
		first, firstSize := utf8.DecodeRune(text)
		last, lastSize := utf8.DecodeLastRune(text)
		switch {
		case first == '(' && last == ')':
			text, minuses, odd = text[1:len(text)-1], minuses+1, true
		case first == '-' || first == '−':
			text, minuses = text[firstSize:], minuses+1
		case last == '-':
			text, minuses, odd = text[:len(text)-1], minuses+1, true
		case unit == 0 && unicode.Is(unicode.Sc, first):
			text, unit = text[firstSize:], first
		case unit == 0 && (last == '%' || unicode.Is(unicode.Sc, last)):
			text, unit = text[:len(text)-lastSize], last
		default:
			continue
		}
		text = bytes.Trim(text, spaces)
	}
	if minuses > 1 || minuses == 0 && unit == 0 {
		return n, false
	}
	if n, ok = parseNumber(text, point, buffer); !ok || n.plain[0] == '-' || odd && unit == 0 && n.scale == 0 && !n.grouped {
		return n, false
	}
	n.unit = unit
	if minuses == 1 {
		n.plain = append([]byte("-"), n.plain...)
	}
	return n, true
}
