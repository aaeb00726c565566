package csv

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/rellab-db/rellab/vector"
)

// Options says how a file is read or written. What is left zero is found out from the file.
type Options struct {
	// Delimiter is the ASCII character between cells. A space stands for any run of spaces.
	Delimiter byte
	// Tabbed makes the delimiter a tab, unless the text has none, and another cuts its first rows alike.
	Tabbed bool
	// Quote is the character around a cell: '"' by default, or [NoQuote].
	Quote byte
	// Escape, in a quoted cell that is read, makes a quote or itself after it a plain character.
	Escape byte
	Header Header
	// HeaderRows is the number of rows of the header. The first has the names, and the others, such as units, are left out.
	HeaderRows int
	// SkipLines is the number of lines above the header.
	SkipLines int
	// SkipLastLines is the number of lines below the rows. Empty ones do not count.
	SkipLastLines int
	// PadRows fills a row that has too few cells with NULLs.
	PadRows bool
	// Null is a text that stands for NULL, where it is not quoted.
	Null string
	// DateFormat is the layout of dates as package time spells it, such as "02/01/2006".
	DateFormat string
	// DecimalMark is '.' or ','.
	DecimalMark byte
	// Types sets the types of columns, by name.
	Types map[string]vector.Type
	// Columns, if any, are the names and types of all columns: in order, unless a header has just these names.
	Columns []vector.Field
	// InOrder takes them in order whatever the header says.
	InOrder bool
	// Expected are the columns of a table that the rows go to. Those that the file has, by name or
	// for lack of a header by position, are read as their types, so that no guess comes between.
	Expected []vector.Field
	// KeepSpaces keeps the spaces around a text that is not quoted.
	KeepSpaces bool
	// Encoding names the encoding of a file with no byte order mark, such as "windows-1252".
	// The default is UTF-8.
	Encoding string
}

// Header says whether the first row has the names of the columns.
type Header int

// The choices. Without a header, the columns are named column1, column2 and so on.
const (
	DetectHeader Header = iota
	WithHeader
	NoHeader
)

// NoQuote is the [Options.Quote] that makes every quote a plain character. UTF-8 has no such byte.
const NoQuote = 0xff

func (o Options) dialect() dialect {
	return dialect{o.Delimiter, cmp.Or(o.Quote, '"'), o.Escape, o.KeepSpaces}
}

// fillsTable reports whether the rows go to a table with known columns, as in COPY FROM. A record
// of empty cells is then a row of NULLs, as in PostgreSQL, and not a gap in a spreadsheet.
func (o *Options) fillsTable() bool { return o.Columns != nil }

func (o Options) check() error {
	if d := o.Delimiter; d == o.dialect().quote || d == '\n' || d == '\r' || d > '~' {
		return fmt.Errorf("%q cannot be the delimiter", d)
	}
	if q := o.Quote; q != 0 && q != NoQuote && (q <= ' ' || q > '~') {
		return fmt.Errorf("%q cannot be the quote", q)
	}
	if e := o.Escape; e != 0 && (e == o.Delimiter || e <= ' ' || e > '~') {
		return fmt.Errorf("%q cannot be the escape", e)
	}
	if o.HeaderRows > 0 && o.Header == NoHeader {
		return errors.New("the option header_rows needs a header")
	}
	if m := o.DecimalMark; m != 0 && m != '.' && m != ',' {
		return fmt.Errorf("%q cannot be the decimal mark", m)
	}
	return nil
}

// nullMark is PostgreSQL's and MySQL's spelling of NULL, which no other value has.
const nullMark = `\N`

// isNull reports whether a cell is NULL in a column of any type.
func (o *Options) isNull(c cell) bool {
	return !c.quoted && (len(c.text) == 0 || string(c.text) == o.Null || string(c.text) == nullMark)
}

// isMissing reports whether a cell is NULL in a column of any type but TEXT.
func isMissing(text []byte) bool {
	return len(text) == 0 || text[len(text)-1]-'0' > 9 &&
		isOneOf(text, "na", "n/a", "#n/a", "n.a.", "<na>", "null", "nat", "-", "--", "–", "—", ".", "..", "...", "…", ":", "?", "***")
}
