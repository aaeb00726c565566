package csv

import (
	"bytes"
	"fmt"

	"github.com/rellab-db/rellab/vector"
)

// A Guesser finds the type of texts that a program wrote, such as the values in a JSON file. It
// knows only plain numbers and ISO dates and times, so [vector.Parse] reads each text as the type that it finds.
// The zero Guesser is ready.
type Guesser struct {
	digits                                numberEvidence
	numbers, dates, clocks, times, others bool
	// secondDigits is the most digits of a second that a time needs, if that is more than six.
	secondDigits int
}

// Add takes one text into account.
func (g *Guesser) Add(text []byte) {
	if g.others {
		return
	}
	var short shortNumber
	if !g.dates && short.parse(text) {
		d := &g.digits
		d.whole, d.scale, d.notInteger = max(d.whole, short.whole), max(d.scale, short.scale), d.notInteger || short.scale > 0
		g.numbers, d.notDouble = true, d.notDouble || !short.fitsDouble(text)
		return
	}
	var buffer [64]byte
	moment, inUTC := bytes.CutSuffix(text, []byte("Z"))
	if cut := upToMicros(moment); len(cut) < len(moment) {
		moment, g.secondDigits = cut, max(g.secondDigits, secondDigits(moment))
	}
	if _, hasClock, ok := parseISOMoment(moment); ok && (hasClock || !inUTC) {
		g.dates, g.clocks = true, g.clocks || hasClock
	} else if _, ok := parseISOClock(moment); ok && !inUTC {
		g.times = true
	} else if n, ok := parseNumber(text, '.', buffer[:]); ok && bytes.Equal(n.plain, text) {
		g.numbers = true
		g.digits.add(n)
	} else {
		g.others = true
	}
}

// Merge takes the texts of another Guesser into account.
func (g *Guesser) Merge(other Guesser) {
	g.digits.merge(other.digits)
	g.secondDigits = max(g.secondDigits, other.secondDigits)
	g.numbers, g.dates = g.numbers || other.numbers, g.dates || other.dates
	g.clocks, g.times, g.others = g.clocks || other.clocks, g.times || other.times, g.others || other.others
}

// Type returns the first type that keeps every text so far as it was written.
func (g *Guesser) Type() vector.Type {
	switch {
	case g.others || vector.Bit(g.numbers)+vector.Bit(g.dates)+vector.Bit(g.times) != 1:
		return vector.Text
	case g.times:
		return keepingDigits(vector.Time, g.secondDigits)
	case g.numbers:
		return g.digits.bestType()
	case g.clocks:
		return keepingDigits(vector.Timestamp, g.secondDigits)
	}
	return vector.Date
}

// SuitsDouble reports whether the texts so far are numbers of which a DOUBLE keeps every digit.
func (g *Guesser) SuitsDouble() bool { return g.Type().IsNumeric() && !g.digits.notDouble }

// Convert reads the texts at some spans of a heap as a type that a [Guesser] has found, or for a column of a table.
// The result shares no memory with its arguments.
func Convert(t vector.Type, heap []byte, spans []vector.Span, nulls []bool) (*vector.Vector, error) {
	into := newPlainConverter(t, len(spans), &Options{})
	for row, span := range spans {
		text := heap[span.Start():span.End()]
		if t == vector.Timestamp {
			text = bytes.TrimSuffix(text, []byte("Z"))
		}
		if nulls[row] {
			into.vector.SetNull(row)
		} else if !into.setUsual(row, text) && !into.set(row, &cell{text, true}) {
			return nil, fmt.Errorf("cannot read %.80q as %s", text, t)
		}
	}
	return into.finish(len(spans)), nil
}
