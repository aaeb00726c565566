// Package workload reads the queries of a benchmark from files of SQL, as people save them.
package workload

import (
	"cmp"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/rellab-db/rellab/internal/textfile"
	"github.com/rellab-db/rellab/sqlfront/parser"
)

// Query is one statement of a workload.
type Query struct {
	// Name is unique in the workload.
	Name string
	SQL  string
	// Published is the number of rows that the file gives for the query's join, if it gives one.
	Published *float64
}

// Load reads a file, or the .sql files in a folder and below it, in the order of their names with numbers by their value.
// A query is named by its file, and by its number there if the file has several.
func Load(path string) ([]Query, error) { return LoadIn(parser.Dialect{}, path) }

// LoadIn is [Load] for queries of a dialect.
func LoadIn(dialect parser.Dialect, path string) (queries []Query, err error) {
	paths, err := filesIn(path)
	if err != nil {
		return nil, err
	}
	for _, file := range paths {
		text, err := textfile.ReadFile(file)
		if err != nil {
			return nil, err
		}
		name, _ := filepath.Rel(path, file) // The file is at or below the path.
		if name == "." {
			name = filepath.Base(file)
		}
		queries = append(queries, parse(dialect, strings.TrimSuffix(filepath.ToSlash(name), filepath.Ext(name)), text)...)
	}
	if len(queries) == 0 {
		return nil, fmt.Errorf("%s has no queries; give a file of SQL, or a folder of .sql files", path)
	}
	return queries, nil
}

func filesIn(path string) (paths []string, err error) {
	if info, err := os.Stat(path); err != nil || !info.IsDir() {
		return []string{path}, err
	}
	err = fs.WalkDir(os.DirFS(path), ".", func(name string, entry fs.DirEntry, err error) error {
		switch hidden := name != "." && strings.HasPrefix(filepath.Base(name), "."); {
		case err != nil:
			return err
		case hidden && entry.IsDir():
			return fs.SkipDir
		case !hidden && !entry.IsDir() && strings.EqualFold(filepath.Ext(name), ".sql"):
			paths = append(paths, filepath.Join(path, name))
		}
		return nil
	})
	padded := func(path string) string {
		return digits.ReplaceAllStringFunc(path, func(number string) string { return fmt.Sprintf("%020s", number) })
	}
	slices.SortStableFunc(paths, func(a, b string) int { return cmp.Compare(padded(a), padded(b)) })
	return paths, err
}

var (
	digits = regexp.MustCompile(`\d+`)
	// STATS-CEB and JOB-light give a query on one line, with its true count before it, or with the
	// number of the query that it is a part of and then the count after it.
	countBefore = regexp.MustCompile(`(?i)^\s*(\d+)\s*\|\|\s*((?:select|with)\b.*?)[;\s]*$`)
	countAfter  = regexp.MustCompile(`(?i)^\s*((?:select|with)\b.*?)(?:;\s*\|\|\s*\d+|;?\s*\|\|\s*\d+\s*\|\|\s*(\d+))\s*$`)
	beginsQuery = regexp.MustCompile(`(?i)^\s*select\b`)
)

// Parse returns the statements of one text. Semicolons separate them, or else line ends, if each line is a query.
func Parse(name, text string) []Query { return parse(parser.Dialect{}, name, text) }

func parse(dialect parser.Dialect, name, text string) (queries []Query) {
	var plain strings.Builder
	flush := func() {
		queries = append(queries, statements(dialect, plain.String())...)
		plain.Reset()
	}
	for line := range strings.Lines(textfile.WithLineFeeds(text)) {
		var sql, count string
		if match := countBefore.FindStringSubmatch(line); match != nil {
			sql, count = match[2], match[1]
		} else if match := countAfter.FindStringSubmatch(line); match != nil {
			sql, count = match[1], match[2]
		} else {
			plain.WriteString(line)
			continue
		}
		flush()
		query := Query{SQL: sql}
		if rows, err := strconv.ParseFloat(count, 64); err == nil {
			query.Published = &rows
		}
		queries = append(queries, query)
	}
	flush()
	for i := range queries {
		queries[i].Name = name
		if len(queries) > 1 {
			queries[i].Name = fmt.Sprintf("%s:%d", name, i+1)
		}
	}
	return queries
}

func statements(dialect parser.Dialect, text string) (queries []Query) {
	for _, span := range dialect.Split(text) {
		parts := []string{strings.TrimSpace(text[span.Start:span.End])}
		lines := slices.DeleteFunc(strings.Split(parts[0], "\n"), func(line string) bool { return len(dialect.Split(line)) == 0 })
		if _, err := dialect.Script(parser.File{Text: parts[0]}); err != nil && !slices.ContainsFunc(lines, func(line string) bool { return !beginsQuery.MatchString(line) }) {
			parts = lines
		}
		for _, sql := range parts {
			queries = append(queries, Query{SQL: sql})
		}
	}
	return queries
}
