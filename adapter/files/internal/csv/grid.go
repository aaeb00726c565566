package csv

import (
	"bytes"
	"math/bits"
	"strings"
	"sync"

	"github.com/rellab-db/rellab/internal/simd"
	"github.com/rellab-db/rellab/vector"
)

// gridSize is about how many bytes of text a grid has. With its cells, that fits in a core's cache.
const gridSize = 1 << 16

// A grid is the cells of some rows, so that they can be converted a column at a time.
type grid struct {
	// dialect says how text spells a cell.
	dialect
	text        []byte
	rows, width int
	// ends has -1, and then where each cell ends, row after row. One byte lies between two cells.
	ends []int32
	// returns is 1 if each row's last cell has a carriage return after it, and otherwise 0.
	returns int32
	lines   []int

	masks  [4][]uint64
	copied []byte
}

var grids = sync.Pool{New: func() any { return &grid{ends: make([]int32, 1+gridSize+simd.Slack)} }}

// eachGrid calls visit with the rows that [source.eachRow] finds, some at a time.
func (s *source) eachGrid(text []byte, line int, visit func(*grid) error) error {
	g := grids.Get().(*grid)
	defer func() {
		g.text = nil
		grids.Put(g)
	}()
	for reader := (recordReader{dialect: s.head.dialect, text: text, line: line}); reader.more(); {
		if !g.cut(&reader, &s.head) {
			if err := g.copyRows(&reader, s); err != nil {
				return err
			} else if g.rows == 0 {
				continue
			}
		}
		if err := visit(g); err != nil {
			return err
		}
	}
	return nil
}

// cut takes the next rows in place, if they are all regular: as RFC 4180 says, with the right
// number of cells, and none to be skipped. It finds their cells by bit masks, as
// Langdale and Lemire's "Parsing Gigabytes of JSON per Second" finds tokens.
func (g *grid) cut(reader *recordReader, h *head) bool {
	g.dialect, g.text, g.width = reader.dialect, reader.text[reader.at:], len(h.names)
	window := g.text[:min(len(g.text), gridSize)]
	window = window[:bytes.LastIndexByte(window, '\n')+1]
	if g.delimiter == ' ' || g.hasEscape() && bytes.IndexByte(window, g.escape) >= 0 || !g.findEnds(window) {
		return false
	}
	size := int(g.ends[g.rows*g.width]) + 1
	lines := countLines(window[:size])
	g.lines = g.lines[:0]
	for row, line := 0, reader.line; row < g.rows; row++ {
		start, end := g.ends[row*g.width]+1, g.ends[(row+1)*g.width]
		if window[end] != '\n' || g.maySkip(row, h) {
			return false
		}
		g.lines, line = append(g.lines, line), line+1
		if lines > g.rows {
			line += countLines(window[start : end-g.returns])
		}
	}
	reader.at, reader.line = reader.at+size, reader.line+lines
	return true
}

// findEnds sets rows, ends and returns for the whole records in a text. It reports whether there are any,
// with quotes only around cells, one kind of line end, and as many cells in all as full rows would have.
func (g *grid) findEnds(text []byte) bool {
	for i, b := range [...]byte{g.delimiter, '\n', '\r', g.quote} {
		g.masks[i] = simd.MaskByte(g.masks[i], text, b)
	}
	ends := g.masks[0]
	var rows, returns int
	var misplaced uint64
	// These say of the byte before a word whether it is quoted, is a closing quote, a return, or may precede an opening quote.
	var wasQuoted, wasClosing, wasReturn, wasMark uint64 = 0, 0, 0, 1
	for w := range ends {
		delimiters, feeds, quotes := ends[w], g.masks[1][w], g.masks[3][w]
		quoted := runningParity(quotes) ^ -wasQuoted
		marks, closing, plainReturns := delimiters|feeds|quotes, quotes&^quoted, g.masks[2][w]&^quoted
		misplaced |= quotes&quoted&^(marks<<1|wasMark) | (closing<<1|wasClosing)&^(marks|plainReturns) | (plainReturns<<1|wasReturn)&^feeds
		wasQuoted, wasClosing, wasReturn, wasMark = quoted>>63, closing>>63, plainReturns>>63, marks>>63
		ends[w] = (delimiters | feeds) &^ quoted
		rows, returns = rows+bits.OnesCount64(feeds&^quoted), returns+bits.OnesCount64(plainReturns)
	}
	if misplaced != 0 || rows == 0 || returns != 0 && returns != rows {
		return false
	}
	g.ends = append(g.ends[:0], -1)[:cap(g.ends)]
	found := simd.MaskRows(g.ends[1:], ends)
	g.rows, g.returns = rows, int32(min(returns, 1))
	return len(found) >= rows*g.width
}

// runningParity sets each bit that has an odd number of set bits up to and at it.
func runningParity(word uint64) uint64 {
	word ^= word << 1
	word ^= word << 2
	word ^= word << 4
	word ^= word << 8
	word ^= word << 16
	return word ^ word<<32
}

// maySkip reports whether a row could be empty, a comment or the header again.
func (g *grid) maySkip(row int, h *head) bool {
	// Most rows begin with a character that rules all that out.
	if b := g.text[g.ends[row*g.width]+1]; b > '#' && b != g.delimiter && b != g.quote && (!h.repeatable || strings.IndexByte(h.names[0], b) != 0) {
		return false
	}
	first := g.cell(row, 0)
	if h.commented && bytes.HasPrefix(first.text, []byte("#")) || h.repeatable && string(first.text) == h.names[0] && string(g.cell(row, 1).text) == h.names[1] {
		return true
	}
	for position := 1; first.blank(); position++ {
		if position == g.width {
			return true
		}
		first = g.cell(row, position)
	}
	return false
}

// copyRows takes the next rows in any spelling, and writes their cells out again.
func (g *grid) copyRows(reader *recordReader, s *source) error {
	text := g.copied[:0]
	g.rows, g.returns, g.ends, g.lines = 0, 0, append(g.ends[:0], -1), g.lines[:0]
	for len(text) < gridSize && reader.more() {
		cells, err := s.nextRow(reader)
		if err != nil {
			return err
		} else if cells == nil {
			continue
		}
		for _, c := range cells[:g.width] {
			if c.quoted {
				text = append(append(append(text, NoQuote), c.text...), NoQuote)
			} else {
				text = append(text, c.text...)
			}
			g.ends, text = append(g.ends, int32(len(text))), append(text, ',')
		}
		g.rows, g.lines = g.rows+1, append(g.lines, reader.first)
	}
	g.dialect, g.text, g.copied = dialect{quote: NoQuote, keepSpaces: true}, text, text
	return nil
}

// A gridColumn is the cells at one position of each row.
type gridColumn struct {
	text  []byte
	ends  []int32
	width int
	// extra is the number of bytes at the end of a cell that are no part of it.
	extra int32
	quote byte
}

func (g *grid) column(position int) gridColumn {
	return gridColumn{g.text, g.ends[position:], g.width, g.returns * int32(vector.Bit(position == g.width-1)), g.quote}
}

// spelling returns a cell with its quotes and spaces.
func (c *gridColumn) spelling(row int) []byte {
	return c.text[c.ends[row*c.width]+1 : c.ends[row*c.width+1]-c.extra]
}

// inner returns a cell without the quotes around it, if it has any.
func (c *gridColumn) inner(row int) []byte {
	start, end := c.ends[row*c.width]+1, c.ends[row*c.width+1]-c.extra
	if end-start >= 2 && c.text[start] == c.quote {
		start, end = start+1, end-1
	}
	return c.text[start:end]
}

func (g *grid) cell(row, position int) cell {
	column := g.column(position)
	return g.cellSpelled(column.spelling(row))
}

func (g *grid) cellSpelled(text []byte) cell {
	switch {
	case len(text) >= 2 && text[0] == g.quote:
		return cell{g.unescaped(text[1 : len(text)-1]), true}
	case g.keepSpaces:
		return cell{text: text}
	}
	return cell{text: trimmed(cell{text: text})}
}
