package csv

import (
	"encoding/binary"

	"github.com/rellab-db/rellab/internal/civil"
	"github.com/rellab-db/rellab/internal/selection"
	"github.com/rellab-db/rellab/vector"
)

// usualCells sums up those cells of a column that were in the usual spelling of its type.
type usualCells struct {
	count int
	// widest has the most digits before and after the point, and is negative if any number is.
	widest shortNumber
	// inexact is set unless a double keeps every digit of each.
	inexact bool
	clock   bool
}

func (u *usualCells) add(n *shortNumber) {
	u.widest.whole, u.widest.scale = max(u.widest.whole, n.whole), max(u.widest.scale, n.scale)
	u.widest.negative = vector.Bit(u.widest.negative)|vector.Bit(n.negative) != 0
}

// setUsualCells converts the cells at a position of a grid that are in the usual spelling, into the rows from first on.
// It leaves in c.unusual the grid's other rows.
func (c *converter) setUsualCells(g *grid, position, first int) (usual usualCells) {
	cells := g.column(position)
	c.unusual = c.unusual[:0]
	switch kind := c.Type.Kind; {
	case kind == vector.KindText:
		c.setTexts(g, position, first)
	case c.options.Null != "" && c.options.Null[len(c.options.Null)-1]-'0' <= 9: // NULL may look like a number.
		c.unusual = selection.AppendRange(c.unusual, 0, g.rows)
	case kind == vector.KindBigInt:
		usual = c.setIntegers(c.vector.Ints()[first:][:g.rows], cells)
	case kind == vector.KindDouble && c.mark == '.':
		usual = c.setDoubles(c.vector.Floats()[first:][:g.rows], cells)
	case kind == vector.KindDate && c.layout == dateLayouts[0] && g.rows >= 16: // The columns of a very wide file would each remember months.
		c.setDates(c.vector.Ints()[first:][:g.rows], cells)
	default:
		for row := range g.rows {
			if c.setUsual(first+row, cells.inner(row)) {
				usual.add(&c.number)
				usual.inexact, usual.clock = true, usual.clock || c.clock
			} else {
				c.unusual = append(c.unusual, int32(row))
			}
		}
	}
	usual.count = g.rows - len(c.unusual)
	return usual
}

// eachUnusual has set convert the cells that [converter.setUsualCells] has left, up to its first error.
// Dates and booleans are slow to read and often repeat, so those get the value of an earlier row that is spelled alike.
func (c *converter) eachUnusual(g *grid, position, first int, set func(row int, from *cell, line int) error) error {
	repeats, cells := c.Type == vector.Date || c.Type == vector.Boolean, g.column(position)
	var from cell
	for _, at := range c.unusual {
		row := first + int(at)
		from = g.cellSpelled(cells.spelling(int(at)))
		if repeats && !c.options.isNull(from) {
			if earlier, known := c.rowOf[string(from.text)]; known {
				c.vector.Ints()[row] = c.vector.Ints()[earlier]
				if c.vector.IsNull(earlier) {
					c.vector.SetNull(row)
				}
				continue
			} else if c.rowOf == nil {
				c.rowOf = map[string]int{}
			}
			c.rowOf[string(from.text)] = row
		}
		if err := set(row, &from, g.lines[at]); err != nil {
			return err
		}
	}
	return nil
}

func (c *converter) setIntegers(out []int64, cells gridColumn) (usual usualCells) {
	for row := range out {
		var n shortNumber
		if text := cells.inner(row); n.parse(text) && n.scale == 0 || n.parseInteger(text) {
			out[row] = n.signed()
			usual.add(&n)
		} else {
			c.unusual = append(c.unusual, int32(row))
		}
	}
	usual.inexact = usual.widest.whole > exactDigits
	return usual
}

func (c *converter) setDoubles(out []float64, cells gridColumn) (usual usualCells) {
	for row := range out {
		var n shortNumber
		var kept bool
		if text := cells.inner(row); n.parse(text) {
			out[row], kept = n.float()
			usual.inexact = usual.inexact || !kept && (!c.guessed || !spells(text, out[row], n.scale))
			usual.add(&n)
		} else {
			c.unusual = append(c.unusual, int32(row))
		}
	}
	return usual
}

// recentMonths remembers some months by their spelling, such as 2024-03-.
type recentMonths [256]struct {
	spelling    uint64
	first, days int32
}

func (c *converter) setDates(out []int64, cells gridColumn) {
	if c.months == nil {
		c.months = new(recentMonths)
	}
	for row := range out {
		if text := cells.inner(row); len(text) == len("2006-01-02") {
			spelling := binary.LittleEndian.Uint64(text)
			month, day := &c.months[spelling*0x9e3779b97f4a7c15>>56], int32(twoDigits(text[8:]))
			if month.spelling == spelling && uint32(day-1) < uint32(month.days) {
				out[row] = int64(month.first + day - 1)
				continue
			}
			// Any day that is valid shows the month to have at least so many.
			if micros, _, ok := parseISOMoment(text); ok {
				out[row] = micros / civil.MicrosPerDay
				month.spelling, month.first, month.days = spelling, int32(out[row])-day+1, max(day, 28)
				continue
			}
		}
		c.unusual = append(c.unusual, int32(row))
	}
}

// A shortText is a spelling of fewer than 24 bytes, padded with zeros. Its last byte is its length.
type shortText struct{ first, second, third uint64 }

// shortTextMasks has, for each length, the bits of a shortText's bytes.
var shortTextMasks = func() (masks [24]shortText) {
	for length := range masks {
		mask := func(word int) uint64 { return 1<<(8*min(max(length-8*word, 0), 8)) - 1 }
		masks[length] = shortText{mask(0), mask(1), mask(2)}
	}
	return masks
}()

// recentTexts remembers the codes of some short texts, by a hash of their spelling.
type recentTexts [256]struct {
	spelling shortText
	code     int8
}

// setTexts converts a column of text. Most often it has few different values, which recent then knows.
func (c *converter) setTexts(g *grid, position, first int) {
	cells, recent := g.column(position), c.recent
	if recent != nil && c.spelled != g.dialect {
		*recent, c.spelled = recentTexts{}, g.dialect
	}
	for row := range g.rows {
		text := cells.spelling(row)
		if c.entries == nil || recent == nil || len(text) == 0 || len(text) >= len(shortTextMasks) || cap(text) < len(shortTextMasks) {
			c.setTextCell(first+row, g.cellSpelled(text))
			continue
		}
		padded, mask := text[:24], &shortTextMasks[len(text)]
		a, b := binary.LittleEndian.Uint64(padded)&mask.first, binary.LittleEndian.Uint64(padded[8:])&mask.second
		last := binary.LittleEndian.Uint64(padded[16:])&mask.third | uint64(len(text))<<56
		slot := &recent[(a+3*b+5*last)*0x9e3779b97f4a7c15>>56]
		if known := &slot.spelling; (known.first^a)|(known.second^b)|(known.third^last) == 0 {
			c.codes[first+row] = slot.code
		} else if c.setTextCell(first+row, g.cellSpelled(text)) && c.entries != nil {
			slot.spelling, slot.code = shortText{a, b, last}, c.codes[first+row]
		}
	}
}

// setTextCell reports whether the cell has a value.
func (c *converter) setTextCell(row int, from cell) bool {
	if c.options.isNull(from) {
		c.vector.SetNull(row)
		return false
	}
	c.setText(row, view(from.text))
	return true
}

// addUsualCells adds the evidence of cells that were read as a type, and reports whether that was all that they show.
func (e *evidence) addUsualCells(t vector.Type, usual usualCells, options *Options) bool {
	switch {
	case e.possible == 0 || usual.count == 0:
		return true
	case !e.digits:
		return false
	case t == vector.Time:
		return e.possible == asTimeOfDay
	case t == vector.Date || t == vector.Timestamp:
		return e.addISOMoment(usual.clock, options)
	case t.Kind == vector.KindDecimal && !e.numbers[0].notInteger || !t.IsNumeric():
		return false
	}
	return (!usual.inexact || e.needsNoDouble()) && e.addShortNumber(&usual.widest)
}
