package json

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"math/bits"
	"unicode/utf8"

	"github.com/rellab-db/rellab/vector"
)

// text reads the string whose quote is next, and returns its content.
func (p *parser) text() ([]byte, error) {
	quoted, plain, err := p.quoted()
	switch {
	case err != nil:
		return nil, err
	case !plain && !utf8.Valid(quoted):
		return nil, errors.New("the text is not UTF-8; save the file as UTF-8, or set the encoding option")
	case !plain && bytes.IndexByte(quoted, '\\') >= 0:
		var content string
		err = json.Unmarshal(quoted, &content)
		return []byte(content), err
	}
	return quoted[1 : len(quoted)-1], nil
}

// quoted reads the string whose quote is next, as it is spelled. plain is set if that is ASCII with no escapes.
func (p *parser) quoted() (spelling []byte, plain bool, err error) {
	rest := p.buffer[p.at:]
	if length := 1 + plainLength(rest[1:]); length < len(rest) && rest[length] == '"' {
		p.at += length + 1
		return rest[:length+1], true, nil
	}
	plain = true
	for length := 1; ; length++ {
		length += plainLength(p.buffer[p.at+length:])
		if !p.has(length) {
			return nil, false, cutShort(p.err)
		}
		switch b := p.buffer[p.at+length]; {
		case b == '"':
			p.at += length + 1
			return p.buffer[p.at-length-1 : p.at], plain, nil
		case b < ' ':
			return nil, false, fmt.Errorf("a string has the character %q with no escape; is a quote left open?", b)
		case b == '\\':
			length, plain = length+1, false
			if !p.has(length) {
				return nil, false, cutShort(p.err)
			}
		case b >= utf8.RuneSelf:
			plain = false
		}
	}
}

// plainLength counts the bytes that begin a text and are printable ASCII other than a quote or a backslash.
// It looks at eight at a time, and so may fall short near the end.
func plainLength(text []byte) (length int) {
	const each = 0x0101010101010101
	for ; length+8 <= len(text); length += 8 {
		// Subtraction sets the top bit of the first byte that is too small.
		word := binary.LittleEndian.Uint64(text[length:])
		if odd := (word | (word - each*' ') | (word ^ each*'"' - each) | (word ^ each*'\\' - each)) & (each * 0x80); odd != 0 {
			return length + bits.TrailingZeros64(odd)/8
		}
	}
	return length
}

// inWord marks the bytes that a number or a constant may have.
var inWord = func() (marks [256]bool) {
	for b := range marks {
		marks[b] = '0' <= b && b <= '9' || 'a' <= b|' ' && b|' ' <= 'z' || b == '.' || b == '-' || b == '+'
	}
	return marks
}()

func (p *parser) wordLength() (length int) {
	for {
		for rest := p.buffer[p.at:]; length < len(rest); length++ {
			if !inWord[rest[length]] {
				return length
			}
		}
		if !p.fill() {
			return length
		}
	}
}

// word reads a number or a constant.
func (p *parser) word() (found kind, word []byte, err error) {
	rest := p.buffer[p.at:]
	if length := numberLength(rest); length > 0 && length < len(rest) && !inWord[rest[length]] {
		p.at += length
		return number, rest[:length], nil
	}
	length := p.wordLength()
	word = p.buffer[p.at : p.at+length]
	switch string(word) {
	case "null":
		word = nil
	case "true", "false":
		found = boolean
	case "NaN", "Infinity", "-Infinity":
		found = nonFinite
	default:
		found = number
		if length == 0 || numberLength(word) < length {
			return null, nil, p.unexpected("a value")
		}
	}
	p.at += length
	return found, word, nil
}

// numberLength returns the length of the number in JSON's grammar that begins a text, or zero.
func numberLength(text []byte) int {
	start := int(vector.Bit(len(text) > 0 && text[0] == '-'))
	end := afterDigits(text, start)
	if end == start || text[start] == '0' && end > start+1 {
		return 0
	}
	if end < len(text) && text[end] == '.' {
		start, end = end+1, afterDigits(text, end+1)
	}
	if end > start && end+1 < len(text) && text[end]|' ' == 'e' {
		start = end + 1 + int(vector.Bit(text[end+1] == '+' || text[end+1] == '-'))
		end = afterDigits(text, start)
	}
	if end == start {
		return 0
	}
	return end
}

func afterDigits(text []byte, at int) int {
	for at < len(text) && text[at]-'0' <= 9 {
		at++
	}
	return at
}
