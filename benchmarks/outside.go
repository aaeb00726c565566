package benchmarks

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"regexp"
	"strconv"
	"strings"

	"github.com/rellab-db/rellab"
	"github.com/rellab-db/rellab/benchmarks/internal/joingraph"
	"github.com/rellab-db/rellab/benchmarks/results"
	"github.com/rellab-db/rellab/internal/textfile"
	"github.com/rellab-db/rellab/stats"
)

// WriteSubPlans writes the connected sub-plans of each query as SQL that counts their rows, one a line.
func WriteSubPlans(ctx context.Context, db *rellab.DB, config Config, w io.Writer) error {
	return writeLines(ctx, db, config, w, func(_ *session, p joingraph.SubPlan) (string, error) {
		sql, err := p.SQL()
		return sql + ";", err
	})
}

// WriteCounts writes the true count for each line that [WriteSubPlans] writes.
func WriteCounts(ctx context.Context, db *rellab.DB, config Config, w io.Writer) error {
	return writeLines(ctx, db, config, w, func(s *session, p joingraph.SubPlan) (string, error) {
		rows, err := s.counter.Count(ctx, p)
		return results.Number(rows).Exact(), err
	})
}

func writeLines(ctx context.Context, db *rellab.DB, config Config, w io.Writer, line func(*session, joingraph.SubPlan) (string, error)) (err error) {
	s, err := open(ctx, db, config)
	if err != nil {
		return err
	}
	out := bufio.NewWriter(w)
	defer func() { err = errors.Join(err, out.Flush(), s.counter.Cache.Save()) }()
	for _, q := range s.queries {
		if q.err != nil {
			return q.err
		}
	}
	for _, q := range s.queries {
		for _, p := range q.subPlans() {
			text, err := line(s, p)
			if err != nil {
				return fmt.Errorf("%s, sub-plan %s: %w", q.Name, p, err)
			}
			if _, err := fmt.Fprintln(out, text); err != nil {
				return err
			}
		}
	}
	return nil
}

// FromFile returns the estimator whose numbers are in a file, one a line, for the lines that [WriteSubPlans] writes.
// The default estimator is asked about everything else.
func FromFile(name, path string) Estimator {
	return Estimator{Name: name, open: func(s *session) (stats.Factory, error) {
		numbers, err := readNumbers(path)
		if err != nil {
			return nil, err
		}
		s.inputs = append(s.inputs, joingraph.KeyOf(fmt.Sprint(numbers)))
		// A sub-plan that two queries have may have two estimates.
		byQuery, lines := make(map[*query]map[joingraph.Key]float64), 0
		for _, q := range s.queries {
			byQuery[q] = make(map[joingraph.Key]float64)
			for _, p := range q.subPlans() {
				lines++
				if lines <= len(numbers) {
					byQuery[q][p.Key()] = numbers[lines-1]
				}
			}
		}
		if lines != len(numbers) {
			return nil, fmt.Errorf("%s has %d numbers, but the workload has %d sub-plans; rellab bench subplans lists them", path, len(numbers), lines)
		}
		return s.factoryOf(func(context.Context) joingraph.Func {
			return func(p joingraph.SubPlan) (float64, bool) {
				rows, known := byQuery[s.current][p.Key()]
				return rows, known
			}
		}), nil
	}}
}

var lineEnd = regexp.MustCompile(`\r\n?|\n`)

func readNumbers(path string) (numbers []float64, err error) {
	content, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	text, err := textfile.Read(bytes.NewReader(content))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	for i, line := range lineEnd.Split(text, -1) {
		line = strings.TrimSpace(line)
		if line == "" {
			continue
		}
		number, err := strconv.ParseFloat(line, 64)
		if err != nil || !(number >= 0) || math.IsInf(number, 0) {
			return nil, fmt.Errorf("%s:%d: expected one number of rows that is not negative, but found %.40q", path, i+1, line)
		}
		numbers = append(numbers, number)
	}
	return numbers, nil
}
