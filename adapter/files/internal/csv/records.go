package csv

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math/bits"
)

// A cell is one field of a record, without its quotes.
type cell struct {
	text   []byte
	quoted bool
}

// A dialect says how a text is cut into cells.
type dialect struct {
	delimiter  byte
	quote      byte
	escape     byte
	keepSpaces bool
}

// A recordReader cuts whole records into cells, as RFC 4180 says, with any kind of line end.
// Unlike encoding/csv it tells "" from an empty cell, and copies only cells with doubled quotes.
type recordReader struct {
	dialect
	text  []byte
	at    int
	line  int // of text[at]
	first int // the line on which the last record began
	cells []cell
}

const strayQuote = `text follows a closing quote; inside a quoted cell, write a quote as "", or set the option escape or quote`

// A lineError is a fault at one line of a file.
type lineError struct {
	line  int
	cause string
}

func (e *lineError) Error() string { return fmt.Sprintf("line %d: %s", e.line, e.cause) }

func errorAt(line int, format string, arguments ...any) error {
	return &lineError{line, fmt.Sprintf(format, arguments...)}
}

func (r *recordReader) more() bool { return r.at < len(r.text) }

// next reads a record into r.cells.
func (r *recordReader) next() error {
	r.cells, r.first = r.cells[:0], r.line
	if r.delimiter == ' ' {
		return r.nextSpaced()
	}
	text, at := r.text, r.at
	for {
		at = r.plainCells(at)
		if at < 0 {
			return nil
		}
		start := at
		for at < len(text) && text[at] == ' ' {
			at++
		}
		if at < len(text) && text[at] == r.quote {
			var err error
			if at, err = r.quotedCell(at); err != nil {
				return err
			}
		} else {
			if !r.keepSpaces {
				start = at
			}
			for at < len(text) && !r.endsCell(text[at]) {
				at++
			}
			end := at
			for !r.keepSpaces && end > start && text[end-1] == ' ' {
				end--
			}
			r.cells = append(r.cells, cell{text: text[start:end]})
		}
		if at == len(text) || text[at] != r.delimiter {
			break
		}
		at++
	}
	r.endLine(at)
	return nil
}

// nextSpaced is next where runs of spaces set the cells apart.
func (r *recordReader) nextSpaced() (err error) {
	for at := r.at; ; {
		for at < len(r.text) && r.text[at] == ' ' {
			at++
		}
		switch start := at; {
		case at == len(r.text) || r.endsCell(r.text[at]):
			if len(r.cells) == 0 {
				r.cells = append(r.cells, cell{})
			}
			r.endLine(at)
			return nil
		case r.text[at] == r.quote:
			if at, err = r.quotedCell(at); err != nil {
				return err
			}
		default:
			for at < len(r.text) && !r.endsCell(r.text[at]) {
				at++
			}
			r.cells = append(r.cells, cell{text: r.text[start:at]})
		}
	}
}

// endLine passes the line end that begins at a place, which may also be the end of the text.
func (r *recordReader) endLine(at int) {
	if bytes.HasPrefix(r.text[at:], []byte("\r\n")) {
		at++
	}
	r.at = min(at+1, len(r.text))
	r.line++
}

// skipLine passes a line, whatever quotes it has.
func (r *recordReader) skipLine() {
	length := bytes.IndexAny(r.text[r.at:], "\r\n")
	if length < 0 {
		length = len(r.text) - r.at
	}
	r.endLine(r.at + length)
}

// skipRecord passes a line, and the further lines of a quoted cell that opens in it. A line whose quotes
// make no record is passed alone. The delimiter need not be known.
func (r *recordReader) skipRecord() {
	start := *r
	r.skipLine()
	if bytes.IndexByte(r.text[start.at:r.at], r.quote) < 0 {
		return
	}
	for _, start.delimiter = range candidateDelimiters(r.delimiter) {
		if record := start; record.next() == nil && record.at > r.at {
			r.at, r.line = record.at, record.line
			return
		}
	}
}

// candidateDelimiters returns the delimiter that is given, or if that is 0, the common ones.
func candidateDelimiters(given byte) []byte {
	if given != 0 {
		return []byte{given}
	}
	return []byte(commonDelimiters)
}

// plainCells reads cells from at, eight bytes at a time, for as long as they have no quote or space
// to take off. It returns where the first other cell begins, or -1 if it has read the whole record.
func (r *recordReader) plainCells(at int) int {
	text, cells, start := r.text, r.cells, at
	delimiters := eachByte * uint64(r.delimiter)
	for ; at+8 <= len(text); at += 8 {
		word := binary.LittleEndian.Uint64(text[at:])
		ends := zeroBytes(word^delimiters) | zeroBytes(word^eachByte*'\n') | zeroBytes(word^eachByte*'\r')
		for ; ends != 0; ends &= ends - 1 {
			end := at + bits.TrailingZeros64(ends)/8
			if first := text[start]; first == r.quote || first == ' ' || end > start && text[end-1] == ' ' || text[end] == '\r' {
				r.cells = cells
				return start
			}
			cells, start = append(cells, cell{text: text[start:end]}), end+1
			if text[end] == '\n' {
				r.cells, r.at = cells, start
				r.line++
				return -1
			}
		}
	}
	r.cells = cells
	return start
}

const eachByte uint64 = 0x0101010101010101

// zeroBytes returns the top bit of each byte of word that is zero.
func zeroBytes(word uint64) uint64 {
	const low = eachByte * 0x7f
	return ^(word&low + low | word | low)
}

func (d dialect) endsCell(b byte) bool { return b == d.delimiter || b == '\n' || b == '\r' }

// quotedCell reads the cell whose quote is at open, and returns where it ends.
func (r *recordReader) quotedCell(open int) (int, error) {
	end := r.closingQuote(r.text, open)
	if end < 0 {
		return 0, errorAt(r.line, "a quote opens here and is never closed; if quotes are plain characters, set the option quote ''")
	}
	content := r.text[open+1 : end]
	r.line += countLines(content)
	r.cells = append(r.cells, cell{r.unescaped(content), true})
	for end++; end < len(r.text) && r.text[end] == ' ' && r.delimiter != ' '; {
		end++
	}
	if end < len(r.text) && !r.endsCell(r.text[end]) {
		return 0, &lineError{r.line, strayQuote}
	}
	return end, nil
}

// closingQuote finds the quote that closes the one at open, or returns -1.
func (d dialect) closingQuote(text []byte, open int) int {
	for at := open + 1; ; at++ {
		distance := bytes.IndexByte(text[at:], d.quote)
		if distance < 0 {
			return -1
		}
		at += distance
		if d.isEscaped(text, at) {
			continue
		}
		if at+1 == len(text) || text[at+1] != d.quote {
			return at
		}
		at++
	}
}

func (d dialect) hasEscape() bool { return d.escape != 0 && d.escape != d.quote }

// isEscaped reports whether an odd number of escapes comes before a place in a quoted cell.
func (d dialect) isEscaped(text []byte, at int) (escaped bool) {
	for ; d.hasEscape() && text[at-1] == d.escape; at-- {
		escaped = !escaped
	}
	return escaped
}

// unescaped returns the text that the content of a quoted cell stands for. As in
// PostgreSQL, an escape before anything but a quote or itself is a plain character.
func (d dialect) unescaped(content []byte) []byte {
	escapes := d.hasEscape() && bytes.IndexByte(content, d.escape) >= 0
	if !escapes && bytes.IndexByte(content, d.quote) < 0 {
		return content
	}
	text := make([]byte, 0, len(content))
	for at := 0; at < len(content); at++ {
		if b := content[at]; at+1 < len(content) && (b == d.quote || escapes && b == d.escape) && (content[at+1] == d.quote || content[at+1] == b) {
			at++
		}
		text = append(text, content[at])
	}
	return text
}

func countLines(text []byte) int {
	lines := bytes.Count(text, []byte("\n"))
	if returns := bytes.Count(text, []byte("\r")); returns > 0 {
		lines += returns - bytes.Count(text, []byte("\r\n"))
	}
	return lines
}

// wholeRecords returns the length of the whole records at the start of text, which more text follows.
// It visits only the quotes, and so is much faster than reading the cells.
func (d dialect) wholeRecords(text []byte) int {
	text = bytes.TrimSuffix(text, []byte("\r")) // Its line feed may be yet to come.
	whole := 0
	for at := 0; ; {
		plain, _, found := bytes.Cut(text[at:], []byte{d.quote})
		if last := bytes.LastIndexAny(plain, "\r\n"); last >= 0 {
			whole = at + last + 1
		}
		if !found {
			return whole
		}
		at += len(plain)
		if before := bytes.TrimRight(text[:at], " "); len(before) == 0 || d.endsCell(before[len(before)-1]) || d.endsCell(text[at-1]) {
			at = d.closingQuote(text, at)
			if at < 0 {
				return whole
			}
		}
		at++
	}
}

// filled counts the cells that are not blank.
func filled(cells []cell) int {
	count := 0
	for _, c := range cells {
		if !c.blank() {
			count++
		}
	}
	return count
}

func (c cell) blank() bool { return !c.quoted && len(c.text) == 0 }
