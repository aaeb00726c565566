package csv

import (
	"bytes"
	"regexp"
	"slices"
)

// A head is what the first lines of a file say about the rest.
type head struct {
	dialect
	names []string // empty texts if the file has no header
	body  int      // where the rows begin
	line  int      // the line on which they begin
	// commented is set if the file begins with comments, and so may have more of them.
	commented bool
	// repeatable is set if a row that equals the header is the header again, as where files were joined.
	repeatable bool
	// quotedNames is set if the first name is in quotes, as it then is in a repeat.
	quotedNames bool
	// bareNA is set if every text is quoted but NA, which is how R writes NULL.
	bareNA bool
	// doubt, if set, says that the first row may be a part of the header.
	doubt error
}

// A sampled record is a record that is not blank, from the top of a file.
type sampled struct {
	cells      []cell
	start, end int
	line       int
	afterBlank bool
}

const sampledRecords = 200

var separatorLine = regexp.MustCompile(`^"?sep=([[:punct:]\t])"?(\r\n|\r|\n)`)

// readHead finds the delimiter and the header in the top of a file.
func readHead(top []byte, options Options) (head, error) {
	if len(top) > 3 && (top[0] == 0 && top[2] == 0 || top[1] == 0 && top[3] == 0) {
		return head{}, errorAt(1, "the text is not UTF-8, and has no byte order mark; set the option encoding to 'utf-16le' or 'utf-16be'")
	}
	reader := recordReader{dialect: options.dialect(), text: top, line: 1}
	for reader.line <= options.SkipLines && reader.more() {
		reader.skipRecord()
	}
	if hint := separatorLine.FindSubmatch(top[reader.at:]); hint != nil {
		reader.skipLine()
		if reader.delimiter == 0 {
			reader.delimiter = hint[1][0]
		}
	}
	// Where a table's one column has all the lines, any of them may begin with #.
	commented := (len(options.Columns) != 1 || options.Header != NoHeader) && skipComments(&reader)
	if reader.delimiter == 0 {
		reader.delimiter = guessDelimiter(reader)
		if options.Tabbed && !refutesTabs(reader) {
			reader.delimiter = '\t'
		}
	}
	records, err := sample(reader)
	if len(records) == 0 && err == nil && options.fillsTable() && options.Header != WithHeader {
		return head{dialect: reader.dialect, names: make([]string, len(options.Columns)), body: reader.at, line: reader.line}, nil
	}
	if len(records) == 0 {
		if err == nil {
			err = errorAt(reader.line, "the file is empty: it has not even a header")
		}
		return head{}, err
	}
	topmost := records[0].start
	if options.Header == DetectHeader && options.SkipLines == 0 {
		records = records[titleRecords(records):]
	}
	h := head{dialect: reader.dialect, commented: commented}
	detects := options.Header == DetectHeader && options.HeaderRows == 0
	if second, found := findSecondHeader(records); found && detects {
		if second.isTrueHeader(records) {
			records = records[second.at:]
		} else {
			h.doubt = second.doubt(records)
		}
	}
	first := records[0]
	isData := options.Header == NoHeader || detects && startsWithData(records)
	if !isData && detects && options.fillsTable() {
		if isData, err = isRowOfTable(records, options); err != nil {
			return head{}, err
		}
	}
	if isData {
		h.names, h.body, h.line = make([]string, len(first.cells)), first.start, first.line
		if options.fillsTable() && first.start == topmost { // Empty rows above it count.
			h.body, h.line = reader.at, reader.line
		}
		return h, nil
	}
	below := min(max(options.HeaderRows, 1), len(records))
	h.body = records[below-1].end
	h.line = first.line + countLines(top[first.start:h.body])
	records = slices.Delete(records, 1, below)
	h.names = namesOf(first.cells, records[1:])
	h.repeatable = len(h.names) > 1 && len(records) > 1 && slices.ContainsFunc(records[1].cells, isValue) && !slices.ContainsFunc(first.cells, isValue)
	h.quotedNames = first.cells[0].quoted
	h.bareNA = quotesEveryText(records)
	return h, nil
}

// namesOf returns the names that a header gives to the cells of some rows.
func namesOf(header []cell, rows []sampled) []string {
	width, count := commonWidth(rows)
	for len(header) > width && width > 0 && header[len(header)-1].blank() {
		header = header[:len(header)-1]
	}
	var names []string
	// R's write.table gives the names of the rows, which it quotes, no name of their own.
	if width == len(header)+1 && count == len(rows) && !slices.ContainsFunc(header, func(c cell) bool { return !c.quoted }) &&
		!slices.ContainsFunc(rows, func(r sampled) bool { return !r.cells[0].quoted }) &&
		slices.ContainsFunc(rows, func(r sampled) bool { return !r.cells[width-1].blank() }) {
		names = append(names, "")
	}
	for _, c := range header {
		names = append(names, string(bytes.TrimSpace(c.text)))
	}
	return names
}

func quotesEveryText(records []sampled) bool {
	bareText := func(c cell) bool {
		_, isBoolean := parseBoolean(c.text)
		return !c.quoted && !isMissing(c.text) && !isNonFinite(c.text) && !isBoolean && !isValue(c)
	}
	return records[0].cells[0].quoted && !slices.ContainsFunc(records, func(r sampled) bool { return slices.ContainsFunc(r.cells, bareText) }) &&
		slices.ContainsFunc(records[1:], func(r sampled) bool { return slices.ContainsFunc(r.cells, func(c cell) bool { return c.quoted }) })
}

// sample reads the first records, up to the first fault.
func sample(reader recordReader) ([]sampled, error) {
	var records []sampled
	for afterBlank := false; reader.more() && len(records) < sampledRecords; {
		start := reader.at
		if err := reader.next(); err != nil {
			return records, err
		}
		blank := filled(reader.cells) == 0
		if !blank {
			records = append(records, sampled{slices.Clone(reader.cells), start, reader.at, reader.first, afterBlank})
		}
		afterBlank = blank
	}
	return records, nil
}

// commonWidth returns the number of cells of the records that hold the most cells among them, and how many those are.
func commonWidth(records []sampled) (width, count int) {
	counts := map[int]int{}
	for _, record := range records {
		w := len(record.cells)
		counts[w]++
		if counts[w]*w > count*width {
			width, count = w, counts[w]
		}
	}
	return width, count
}

// titleRecords counts the records above the header: a title, or notes on an export. It asks for
// evidence, so that a header with too few names gives an error, and no row is taken for the header.
func titleRecords(records []sampled) int {
	width, count := commonWidth(records)
	at := slices.IndexFunc(records, func(r sampled) bool {
		// The header may lack a delimiter that ends each row, or have one that they lack.
		return (len(r.cells) == width || width > 2 && max(len(r.cells), width)-min(len(r.cells), width) == 1 && filled(r.cells) > 2) && 2*filled(r.cells) > width
	})
	if at <= 0 || slices.ContainsFunc(records[at].cells, isNoName) && !namesPeriods(records[at:]) {
		return 0
	}
	if count == 1 && at+1 == len(records) && slices.ContainsFunc(records[:at], func(r sampled) bool { return filled(r.cells) > 1 }) {
		return 0 // A long note below a short table.
	}
	valuesFollow := at+1 < len(records) && slices.ContainsFunc(records[at+1].cells, isValue) && !startsWithData(records[at:])
	couldBeHeader := func(r sampled) bool {
		return filled(r.cells) > 1 && len(r.cells) != width && 2*len(r.cells) > width && !bytes.HasSuffix(r.cells[0].text, []byte(":"))
	}
	if records[at].afterBlank && (valuesFollow || !startsWithData(records[at:]) || at+1 == len(records)) ||
		valuesFollow && !slices.ContainsFunc(records[:at], couldBeHeader) {
		return at
	}
	return 0
}
