package benchmarks

import (
	"context"
	"encoding/csv"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/rellab-db/rellab/benchmarks/internal/joingraph"
	"github.com/rellab-db/rellab/benchmarks/results"
	"github.com/rellab-db/rellab/internal/slice"
	"github.com/rellab-db/rellab/internal/textfile"
	"github.com/rellab-db/rellab/stats"
)

// FromFile returns the estimator whose numbers are in a file. Each line has a sub-plan's id and its rows, in any order of
// lines. Or each has only the rows, in the order of [WriteSubPlans]. The default estimator is asked about everything else.
func FromFile(name, path string) Estimator {
	unknown := func(*session) (ms, bytes results.Number) { return results.None(), results.None() }
	return Estimator{Name: name, statistics: unknown, open: func(s *session) (stats.Factory, error) {
		file, err := readEstimates(path)
		if err != nil {
			return nil, err
		}
		s.inputs = append(s.inputs, joingraph.KeyOf(fmt.Sprint(file)))
		byQuery, err := s.match(file)
		if err != nil {
			return nil, fmt.Errorf("%s %w; rellab bench subplans --ids lists them", path, err)
		} else if file[""] != nil {
			s.notes = append(s.notes, fmt.Sprintf("The estimates of %s have no ids, so nothing shows that they are for these queries.", name))
		}
		return s.factoryOf(func(context.Context) joingraph.Func {
			return func(p joingraph.SubPlan) (float64, bool) {
				rows, known := byQuery[s.current][p.Key()]
				return rows, known
			}
		}), nil
	}}
}

// estimates has the numbers of a file by their ids, which are empty in a file that has none. A sub-plan that two queries
// have may have two estimates.
type estimates map[string][]float64

// match gives each sub-plan of the workload its estimate.
func (s *session) match(file estimates) (map[*query]map[joingraph.Key]float64, error) {
	byQuery, used := make(map[*query]map[joingraph.Key]float64), make(map[string]int)
	for _, q := range s.queries {
		byQuery[q] = make(map[joingraph.Key]float64)
		for _, p := range q.subPlans() {
			var description joingraph.Description
			if file[""] == nil {
				description, _ = p.Describe() // One with no SQL has an id that no file has.
			}
			numbers := file[description.ID]
			if numbers == nil {
				return nil, fmt.Errorf("has no estimate for the sub-plan %s of %s, whose id is %s. Is it for other queries? It needs one for each sub-plan", p, q.Name, description.ID)
			}
			byQuery[q][p.Key()] = numbers[min(used[description.ID], len(numbers)-1)]
			used[description.ID]++
		}
	}
	if len(file[""]) != used[""] {
		return nil, fmt.Errorf("has %d numbers, but the workload has %d sub-plans", len(file[""]), used[""])
	}
	for _, id := range slices.Sorted(maps.Keys(used)) {
		if numbers := file[id]; len(numbers) != used[id] && slices.Min(numbers) != slices.Max(numbers) {
			return nil, fmt.Errorf("has %d estimates that differ for the id %s, and needs %d", len(numbers), id, used[id])
		}
	}
	return byQuery, nil
}

func readEstimates(path string) (estimates, error) {
	text, err := textfile.ReadFile(path)
	if err != nil {
		return nil, err
	}
	entries, hasIDs, err := entriesOf(text)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	file := make(estimates)
	for _, e := range entries {
		number, err := strconv.ParseFloat(e.rows, 64)
		if hasIDs && e.id == "" {
			return nil, fmt.Errorf("%s:%d: expected a sub-plan's id and its rows, but found %.40q", path, e.line, e.rows)
		} else if err != nil || !(number >= 0) || math.IsInf(number, 0) {
			return nil, fmt.Errorf("%s:%d: expected one number of rows that is not negative, but found %.40q", path, e.line, e.rows)
		}
		file[e.id] = append(file[e.id], number)
	}
	if len(file) == 0 {
		return nil, fmt.Errorf("%s has no estimates", path)
	}
	return file, nil
}

// entry is one estimate as it is written.
type entry struct {
	line     int
	id, rows string
}

var (
	// idAndRows allows for what a spreadsheet or a data frame puts around and between them.
	idAndRows = regexp.MustCompile(`^"?([0-9a-fA-F]{16})"?[\s,;|:]+"?([^"]*?)"?[\s,;]*$`)
	blank     = regexp.MustCompile(`^[\s,;]*$`)
)

// entriesOf reads a list of JSON objects, a table whose header names the column id, or else lines with no other columns.
func entriesOf(text string) (entries []entry, hasIDs bool, _ error) {
	var list []json.RawMessage
	lines := strings.Split(textfile.WithLineFeeds(text), "\n")
	if json.Unmarshal([]byte(text), &list) == nil {
		lines = slice.Map(list, func(object json.RawMessage) string { return string(object) })
	}
	for i, line := range lines {
		id, rows := splitEstimate(line)
		if header := headerOf(line); header != nil && !hasIDs {
			entries, err := header.entriesBelow(lines[i+1:], i+1)
			return entries, true, err
		} else if id != "" && !hasIDs {
			entries, hasIDs = nil, true // The lines above the first id are a title.
		}
		if !blank.MatchString(line) {
			entries = append(entries, entry{i + 1, id, rows})
		}
	}
	return entries, hasIDs, nil
}

// estimatesHeader has the names of a table's columns in lower case.
type estimatesHeader struct {
	names     []string
	separator rune
}

// headerOf returns nil unless a line has the name id among others.
func headerOf(line string) *estimatesHeader {
	for _, separator := range ",;\t" {
		names := slice.Map(strings.Split(strings.ToLower(line), string(separator)), func(name string) string { return strings.Trim(name, `" `) })
		if len(names) > 1 && slices.Contains(names, "id") {
			return &estimatesHeader{names, separator}
		}
	}
	return nil
}

// entriesBelow reads the column rows, or else the only other one that has a name. The index that pandas writes has none.
func (h *estimatesHeader) entriesBelow(lines []string, headerLine int) (entries []entry, _ error) {
	id, rows := slices.Index(h.names, "id"), slices.Index(h.names, "rows")
	if others := slices.DeleteFunc(slices.Clone(h.names), func(name string) bool { return name == "" || name == "id" }); len(others) == 1 {
		rows = slices.Index(h.names, others[0])
	} else if rows < 0 {
		return nil, fmt.Errorf("line %d has the columns %q; name the one with the estimates rows", headerLine, h.names)
	}
	reader := csv.NewReader(strings.NewReader(strings.Repeat("\n", headerLine) + strings.Join(lines, "\n")))
	reader.Comma, reader.FieldsPerRecord, reader.LazyQuotes, reader.TrimLeadingSpace = h.separator, -1, true, h.separator != '\t'
	for {
		cells, err := reader.Read()
		if errors.Is(err, io.EOF) {
			return entries, nil
		} else if err != nil {
			return nil, err
		} else if blank.MatchString(strings.Join(cells, "")) {
			continue
		}
		line, _ := reader.FieldPos(0)
		if len(cells) <= max(id, rows) || strings.Join(cells[min(len(cells), len(h.names)):], "") != "" {
			return nil, fmt.Errorf("the header has %d cells, but line %d has %d", len(h.names), line, len(cells))
		}
		entries = append(entries, entry{line, strings.ToLower(strings.TrimSpace(cells[id])), strings.TrimSpace(cells[rows])})
	}
}

// splitEstimate takes a line apart. It may be JSON with "id" and "rows".
func splitEstimate(line string) (id, rows string) {
	var object struct {
		ID   string
		Rows json.RawMessage
	}
	if line = strings.TrimSpace(line); strings.HasPrefix(line, "{") && json.Unmarshal([]byte(line), &object) == nil {
		return object.ID, string(object.Rows)
	} else if match := idAndRows.FindStringSubmatch(line); match != nil {
		return strings.ToLower(match[1]), match[2]
	}
	return "", line
}
