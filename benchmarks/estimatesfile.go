package benchmarks

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"math"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/rellab-db/rellab/benchmarks/internal/joingraph"
	"github.com/rellab-db/rellab/benchmarks/results"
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
	return byQuery, nil
}

var (
	lineEnd = regexp.MustCompile(`\r\n?|\n`)
	// idAndRows allows for what a spreadsheet or a data frame puts around and between them.
	idAndRows = regexp.MustCompile(`^"?([0-9a-fA-F]{16})"?[\s,;|:]+"?([^"]*?)"?[\s,;]*$`)
	blank     = regexp.MustCompile(`^[\s,;]*$`)
)

func readEstimates(path string) (estimates, error) {
	content, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	text, err := textfile.Read(bytes.NewReader(content))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	lines, file := lineEnd.Split(text, -1), make(estimates)
	// Where lines have ids, those above the first are a title or a header.
	first := slices.IndexFunc(lines, func(line string) bool { id, _ := splitEstimate(line); return id != "" })
	for i := max(0, first); i < len(lines); i++ {
		if blank.MatchString(lines[i]) {
			continue
		}
		id, rows := splitEstimate(lines[i])
		number, err := strconv.ParseFloat(rows, 64)
		if first >= 0 && id == "" {
			return nil, fmt.Errorf("%s:%d: expected a sub-plan's id and its rows, but found %.40q", path, i+1, lines[i])
		} else if err != nil || !(number >= 0) || math.IsInf(number, 0) {
			return nil, fmt.Errorf("%s:%d: expected one number of rows that is not negative, but found %.40q", path, i+1, rows)
		}
		file[id] = append(file[id], number)
	}
	if len(file) == 0 {
		return nil, fmt.Errorf("%s has no estimates", path)
	}
	return file, nil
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
