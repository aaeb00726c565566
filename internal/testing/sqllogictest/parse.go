package sqllogictest

import (
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
)

// A Record is one step of a test file.
type Record struct {
	File     string
	Line     int
	Kind     Kind
	SQL      string
	SkipIf   []string // engines that skip the record
	OnlyIf   []string // the engine that runs it
	Fails    bool
	Message  string   // what the failure must say
	Types    string   // I, R or T for each column
	Sort     string   // nosort, rowsort or valuesort
	Label    string   // queries with one label have one result
	Expected []string // the lines under "----"
}

// A Kind is the first word of a record.
type Kind string

// The kinds of record.
const (
	Statement Kind = "statement"
	Query     Kind = "query"
	Halt      Kind = "halt"
)

// ParseFile reads a test file, which is compressed if its name ends in .gz.
func ParseFile(path string) (_ []Record, err error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, file.Close()) }()
	var reader io.Reader = file
	if strings.HasSuffix(path, ".gz") {
		if reader, err = gzip.NewReader(file); err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
	}
	text, err := io.ReadAll(reader)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return Parse(path, string(text))
}

// Parse reads the text of the named test file.
func Parse(name, text string) ([]Record, error) {
	lines := strings.Split(strings.ReplaceAll(text, "\r\n", "\n")+"\n", "\n")
	var records []Record
	record := Record{File: name}
	for at := 0; at < len(lines); at++ {
		words := strings.Fields(lines[at])
		switch {
		case len(words) == 0 || strings.HasPrefix(words[0], "#"):
			continue
		case words[0] == "skipif" && len(words) > 1:
			record.SkipIf = append(record.SkipIf, words[1])
			continue
		case words[0] == "onlyif" && len(words) > 1:
			record.OnlyIf = append(record.OnlyIf, words[1])
			continue
		case words[0] == "hash-threshold": // A hashed result says so itself.
			record = Record{File: name}
			continue
		}
		record.Line = at + 1
		record.Kind = Kind(words[0])
		if record.Kind != Halt {
			end := at + slices.Index(lines[at:], "")
			if err := record.parse(lines[at], lines[at+1:end]); err != nil {
				return nil, fmt.Errorf("%s:%d: %w", name, record.Line, err)
			}
			at = end
		}
		records = append(records, record)
		record = Record{File: name}
	}
	return records, nil
}

func (r *Record) parse(header string, body []string) error {
	words := strings.Fields(header)
	if (r.Kind != Statement && r.Kind != Query) || len(words) < 2 {
		return fmt.Errorf("%q does not begin a record", header)
	}
	if divider := slices.Index(body, "----"); divider >= 0 {
		body, r.Expected = body[:divider], body[divider+1:]
	}
	r.SQL = strings.Join(body, "\n")
	switch {
	case r.SQL == "":
		return errors.New("the record has no SQL")
	case words[1] == "error":
		_, message, _ := strings.Cut(header, "error")
		r.Fails = true
		r.Message = strings.TrimSpace(message + strings.Join(r.Expected, "\n"))
	case r.Kind == Statement && words[1] == "ok":
	case r.Kind == Query && strings.Trim(words[1], "IRT") == "":
		r.Types, r.Sort = words[1], "nosort"
		if len(words) > 2 {
			r.Sort = words[2]
		}
		if len(words) > 3 {
			r.Label = words[3]
		}
		if !slices.Contains([]string{"nosort", "rowsort", "valuesort"}, r.Sort) {
			return fmt.Errorf("no sort mode %q", r.Sort)
		}
	default:
		return fmt.Errorf("unexpected %q after %s", words[1], r.Kind)
	}
	return nil
}
