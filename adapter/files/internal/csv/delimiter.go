package csv

import (
	"bytes"
	"slices"
)

const commonDelimiters = ",;\t|"

// guessDelimiter picks the delimiter that cuts the most records into one number of cells. One that
// cuts the first record like that is preferred, since a header has no decimal commas, and then one that leaves more values whole.
func guessDelimiter(reader recordReader) byte {
	best, bestScore := byte(','), []int{0}
	for _, reader.delimiter = range []byte(commonDelimiters) {
		records, _ := sample(reader) // A wrong delimiter may well give a fault.
		width, count := commonWidth(records)
		if width < 2 || reader.delimiter != ',' && isOneColumn(records, count) {
			continue
		}
		score := []int{count, 0, 0, width}
		if len(records[0].cells) == width {
			score[1] = 1
		}
		if !slices.ContainsFunc(records[len(records)-1].cells, func(c cell) bool { return !c.quoted && bytes.ContainsAny(c.text, ";\t") }) {
			score[2] = 1
		}
		if slices.Compare(score, bestScore) > 0 {
			best, bestScore = reader.delimiter, score
		}
	}
	if best == ',' && hasOnlyDecimalCommas(reader) {
		return ';'
	}
	if bestScore[0] == 0 && isSpaced(reader) {
		return ' '
	}
	return best
}

// refutesTabs reports whether a text with no tab is a table with values by the reader's delimiter. One column of texts like "Lee, Ann" is not.
func refutesTabs(reader recordReader) bool {
	records, err := sample(reader)
	width, count := commonWidth(records)
	return err == nil && bytes.IndexByte(reader.text, '\t') < 0 && reader.delimiter != ' ' && width > 1 && count > 1 && count == len(records) &&
		!slices.ContainsFunc(records[0].cells, isValue) && !startsWithData(records) && slices.ContainsFunc(records[1].cells, isValue)
}

// isOneColumn reports whether a delimiter that cuts count records is only a character in some of them.
func isOneColumn(records []sampled, count int) bool {
	return len(records[0].cells) == 1 && len(records[len(records)-1].cells) == 1 && count == 1
}

// hasOnlyDecimalCommas reports whether a text is one name above numbers, some with a decimal comma.
func hasOnlyDecimalCommas(reader recordReader) bool {
	reader.delimiter = ';'
	records, _ := sample(reader)
	if len(records) < 2 || len(records[0].cells) > 1 || bytes.Contains(records[0].cells[0].text, []byte(",")) || isValue(records[0].cells[0]) {
		return false
	}
	return !slices.ContainsFunc(records[1:], func(r sampled) bool { return len(r.cells) > 1 || readingsOf(r.cells[0])&asCommaNumber == 0 }) &&
		slices.ContainsFunc(records[1:], func(r sampled) bool { return readingsOf(r.cells[0]) == asCommaNumber })
}

// isSpaced reports whether a text is a table of numbers with spaces between them. Names, addresses
// and telephone numbers in one column are not: they have fewer numbers, or not always as many.
func isSpaced(reader recordReader) bool {
	reader.delimiter = ' '
	records, _ := sample(reader)
	width, count := commonWidth(records)
	if width < 2 || count < 2 || count < len(records)-1 || len(records[0].cells) < width-1 {
		return false
	}
	var numbers, fractions int
	for _, record := range records[1:] {
		if isValue(cell{text: bytes.TrimSpace(reader.text[record.start:record.end])}) {
			continue // It may be one number, like 1 234 567, or a date.
		}
		for _, c := range record.cells {
			if n, ok := parseNumber(c.text, '.', nil); ok && !n.padded && !n.plus {
				numbers++
				fractions += min(n.scale, 1)
			}
		}
	}
	cells := width * (len(records) - 1)
	return 2*numbers > cells && (fractions > 0 || width > 2 && len(records[0].cells) == width)
}
