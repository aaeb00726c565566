package csv

import (
	"bytes"
	"regexp"
	"slices"
)

// commentMark begins a comment, but not a name like "#", "#id" or "# of cases", nor a value like "#FF0000".
var commentMark = regexp.MustCompile(`^#([#\r\n]| ([^o]|o[^f]|of[^ ]))`)

// skipComments passes the lines that begin with # at the top of a file, and reports whether there are any.
// Such a line is no comment if it is the header, or one of the rows.
func skipComments(reader *recordReader) bool {
	below := *reader
	var lines []recordReader
	for below.more() {
		if first := below.text[below.at]; first == '#' {
			lines = append(lines, below)
		} else if first != '\n' && first != '\r' {
			break
		}
		below.skipLine()
	}
	if lines == nil || !below.more() {
		return false
	}
	if below.delimiter == 0 {
		below.delimiter = guessDelimiter(below)
	}
	records, _ := sample(below) // The fault is reported when the rows are read.
	if len(records) == 0 {
		return false
	}
	width, _ := commonWidth(records)
	start := below
	for i := len(lines) - 1; i >= 0; i-- {
		line := lines[i]
		line.delimiter = below.delimiter
		spaced := commentMark.Match(line.text[line.at:min(line.at+len("# of "), len(line.text))])
		if spaced {
			line.at += len("#")
		}
		probe := line
		if probe.next() != nil || len(probe.cells) != width || 2*filled(probe.cells) <= width ||
			spaced && !isCommentedHeader(probe.cells, line.text[line.at:probe.at], records) {
			break
		}
		start = line
		if spaced {
			break
		}
	}
	start.delimiter = reader.delimiter
	*reader = start
	return reader.at > lines[0].at
}

// isCommentedHeader reports whether a comment as wide as the records below it names their cells, as NumPy writes a header.
func isCommentedHeader(cells []cell, line []byte, records []sampled) bool {
	if len(cells) == 1 || slices.ContainsFunc(cells, isNoName) {
		return false
	}
	onlyTexts := !slices.ContainsFunc(records, func(r sampled) bool { return slices.ContainsFunc(r.cells, isValue) })
	return startsWithData(records) || onlyTexts && !bytes.Contains(line, []byte(", "))
}
