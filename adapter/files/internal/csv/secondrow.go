package csv

import "slices"

// A secondHeader is a record below the first that has words above columns of numbers or dates, with no row of data
// before it. It may hold units, or be the true header below notes. Read as data, it would make those columns text.
type secondHeader struct {
	at int
	// words is the number of those columns.
	words int
}

// findSecondHeader looks for one among the first records. A single word is not enough for a doubt
// where it may well stand for a value, like "absent" beside a name.
func findSecondHeader(records []sampled) (h secondHeader, found bool) {
	const deepest, fewestRows = 20, 2
	hasValue := func(at int) bool { return slices.ContainsFunc(records[at].cells, isValue) }
	h.at = min(deepest, len(records)-1-fewestRows)
	for h.at > 0 && (hasValue(h.at) || !hasValue(h.at+1)) {
		h.at--
	}
	if h.at <= 0 || slices.EqualFunc(records[h.at].cells, records[0].cells, sameText) {
		return h, false
	}
	second, rows := records[h.at], records[h.at+1:]
	isData := func(r sampled) bool { return wordsAboveValues(r, rows) == 0 }
	if slices.ContainsFunc(records[1:h.at+1], isData) || startsWithData(slices.Insert(slices.Clone(rows), 0, records[0])) {
		return h, false
	}
	h.words = wordsAboveValues(second, rows)
	said := slices.DeleteFunc(slices.Clone(second.cells), func(c cell) bool { return isMissing(c.text) })
	return h, h.words > 1 || len(said) == 1 && len(second.cells) > 1 ||
		second.afterBlank && !rows[0].afterBlank || slices.ContainsFunc(records[0].cells, isNoName)
}

// isTrueHeader reports whether the record is set apart from what is above it, and has a different name for each column.
func (h secondHeader) isTrueHeader(records []sampled) bool {
	names := map[string]bool{"": true}
	for _, c := range records[h.at].cells {
		names[string(c.text)] = true
	}
	return records[h.at].afterBlank && !records[h.at+1].afterBlank && h.words > 1 && len(names) > len(records[h.at].cells)
}

func (h secondHeader) doubt(records []sampled) error {
	line := records[h.at].line
	return errorAt(line, "the row has words above numbers or dates, as a header has; if it is the header, set the option skip %d; "+
		"if it has units for the header on line %d, header_rows %d; if it is data, header_rows 1", line-1, records[0].line, h.at+1)
}

// wordsAboveValues counts the cells of a record that are words, in columns where the rows have only numbers and dates.
func wordsAboveValues(record sampled, rows []sampled) (words int) {
	for i, c := range record.cells {
		if isMissing(c.text) || isNonFinite(c.text) || isValue(c) {
			continue
		}
		if below := tallyColumn(rows, i, c); below.values > 0 && below.texts == 0 {
			words++
		}
	}
	return words
}

func sameText(a, b cell) bool { return string(a.text) == string(b.text) }
