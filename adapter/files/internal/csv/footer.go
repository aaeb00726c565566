package csv

import (
	"bytes"
	"regexp"
)

// footerRoom is the most bytes that the notes below a table may have.
const footerRoom = 1 << 16

var (
	// credit begins a note that needs no empty row above it.
	credit = regexp.MustCompile(`(?i)^(©|copyright (©|\(c\)|\d{4})|_{3,}$|\(\d+ rows?( affected)?\)$|(data )?(sources?|quellen?|fuentes?|fonte|bron) ?:)`)
	// noteLabel begins a note that is set apart from the rows.
	noteLabel = regexp.MustCompile(`(?i)^([*†#]|\[\w+\] |\(?\d+\) |\(c\) |((foot)?notes?|sources?)$|\pL[\pL ]*:( |$))`)
)

// withoutFooter returns the rows of the last text of a file, without the notes below them.
func (s *source) withoutFooter(text []byte) []byte {
	text = bytes.TrimSuffix(text, []byte("\x1a")) // DOS ends a file so.
	text = s.withoutLastLines(text)
	width := len(s.head.names)
	if s.options.Header != DetectHeader || width == 1 {
		return text
	}
	reader := recordReader{dialect: s.head.dialect, text: text}
	end, afterBlank, spacedRows, filledEnd := len(text), false, false, 0
	for reader.more() {
		start := reader.at
		if reader.next() != nil {
			return text // The fault is reported when the rows are read.
		}
		cells := reader.cells
		if filled(cells) == 0 {
			afterBlank = true
			continue
		}
		isRow := filled(cells[1:]) > 0 && (len(cells) == width || len(cells) > width && !credit.Match(cells[0].text) || end == len(text) && isValue(cells[0]))
		isRow = isRow || s.options.fillsTable() && end == len(text) && len(cells) == width && !afterBlank
		switch {
		case isRow:
			end, spacedRows = len(text), afterBlank
		case end == len(text) && len(text)-start <= footerRoom && beginsNotes(cells[0].text, afterBlank && (!spacedRows || len(cells) < width), len(cells) < width):
			end = filledEnd // The empty rows above the notes go with them.
		}
		afterBlank, filledEnd = false, reader.at
	}
	return text[:end]
}

// withoutLastLines cuts off the lines of the option skip_last, and the start of any record that ends in them.
func (s *source) withoutLastLines(text []byte) []byte {
	end := len(text)
	for range s.options.SkipLastLines {
		end = bytes.LastIndexAny(bytes.TrimRight(text[:end], "\r\n"), "\r\n") + 1
	}
	if end == len(text) {
		return text
	}
	start := s.head.wholeRecords(text[:end+1])
	if last := (recordReader{dialect: s.head.dialect, text: text, at: start}); start < end && last.next() == nil && last.at > end {
		end = start
	}
	return text[:end]
}

// beginsNotes reports whether the first cell of a row that lacks other values is a note, and not a part of the table.
func beginsNotes(first []byte, setApart, short bool) bool {
	const wordsOfProse = 5
	return credit.Match(first) || setApart && (noteLabel.Match(first) || short && len(bytes.Fields(first)) >= wordsOfProse)
}
