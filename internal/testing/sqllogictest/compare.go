package sqllogictest

import (
	"crypto/md5"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"
)

func (r *Runner) compare(record Record, rows [][]string) error {
	if record.Sort == "rowsort" {
		slices.SortFunc(rows, slices.Compare)
	}
	got := slices.Concat(rows...)
	if record.Sort == "valuesort" {
		slices.Sort(got)
	}
	hash := hashOf(got)
	first, labelled := r.labels[record.Label]
	switch {
	case len(record.Expected) == 1 && strings.Contains(record.Expected[0], " values hashing to "):
		if hash != record.Expected[0] {
			return fmt.Errorf("got %s, want %s", hash, record.Expected[0])
		}
	case record.Label != "" && record.Expected == nil:
		if labelled && hash != first {
			return fmt.Errorf("got %s, but %s was %s", hash, record.Label, first)
		}
	case !r.matches(record, got):
		lines := make([]string, min(len(rows), 30))
		for i := range lines {
			lines[i] = strings.Join(rows[i], "\t")
		}
		return fmt.Errorf("got %d rows:\n%s\nwant:\n%s", len(rows), strings.Join(lines, "\n"), strings.Join(record.Expected, "\n"))
	}
	if record.Label != "" && !labelled {
		if r.labels == nil {
			r.labels = map[string]string{}
		}
		r.labels[record.Label] = hash
	}
	return nil
}

func hashOf(values []string) string {
	hash := md5.New()
	for _, value := range values {
		hash.Write([]byte(value + "\n"))
	}
	return fmt.Sprintf("%d values hashing to %x", len(values), hash.Sum(nil))
}

func (r *Runner) matches(record Record, got []string) bool {
	if r.Corpus {
		return slices.Equal(got, record.Expected)
	}
	var rows [][]string
	for _, line := range record.Expected {
		rows = append(rows, strings.Split(line, "\t"))
	}
	want := slices.Concat(rows...)
	if len(got) != len(want) {
		return false
	}
	switch record.Sort {
	case "rowsort":
		want = slices.Concat(slices.SortedFunc(slices.Chunk(want, len(record.Types)), slices.Compare)...)
	case "valuesort":
		slices.Sort(want)
	}
	for i := range got {
		if got[i] != want[i] && (record.Types[i%len(record.Types)] != 'R' || !near(got[i], want[i])) {
			return false
		}
	}
	return true
}

func near(got, want string) bool {
	a, errGot := strconv.ParseFloat(got, 64)
	b, errWant := strconv.ParseFloat(want, 64)
	return errGot == nil && errWant == nil && (a == b || math.Abs(a-b) <= 1e-9*min(math.Abs(a), math.Abs(b)))
}

// plainText writes a cell as the project's own tests spell it.
func plainText(cell any) string {
	var text string
	switch cell := cell.(type) {
	case nil:
		text = "NULL"
	case []byte:
		text = string(cell)
	case time.Time:
		text = strings.TrimSuffix(cell.UTC().Format("2006-01-02 15:04:05.999999999"), " 00:00:00")
	case float64:
		text = fmt.Sprint(cell)
		if size := math.Abs(cell); size >= 1e-4 && size < 1e15 {
			text = strconv.FormatFloat(cell, 'f', -1, 64)
		}
	default:
		text = fmt.Sprint(cell)
	}
	if text == "" {
		return "(empty)"
	}
	return text
}

// corpusText writes a cell as SQLite's runner does: an I cell is cut to an integer, an R cell has
// three decimals, text that is no number counts as zero, and a byte that is not printable is @.
func corpusText(cell any, letter byte) string {
	text := plainText(cell)
	if truth, isBoolean := cell.(bool); isBoolean {
		text = "0"
		if truth {
			text = "1"
		}
	}
	switch {
	case cell == nil:
		return text
	case letter == 'T':
		printable := []byte(text)
		for i, b := range printable {
			if b < ' ' || b > '~' {
				printable[i] = '@'
			}
		}
		return string(printable)
	}
	number, _ := strconv.ParseFloat(text, 64)
	if letter == 'R' {
		return fmt.Sprintf("%.3f", number+0) // Adding zero turns -0 into 0.
	}
	if _, err := strconv.ParseInt(text, 10, 64); err == nil {
		return text
	}
	return strconv.FormatInt(int64(number), 10)
}
