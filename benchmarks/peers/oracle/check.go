package oracle

import (
	"context"
	"database/sql"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// Check returns an error unless got is a right answer to the query, to which duck answered want.
// When the two differ, it asks duck which rows the query leaves tied.
func Check(ctx context.Context, duck *sql.DB, query string, want, got Result) error {
	if len(got.Columns) != len(want.Columns) {
		return fmt.Errorf("%d columns, want %d", len(got.Columns), len(want.Columns))
	}
	if len(got.Rows) != len(want.Rows) {
		return fmt.Errorf("%d rows, want %d", len(got.Rows), len(want.Rows))
	}
	columns := precisions(want, got)
	if slices.EqualFunc(normalize(got, columns), normalize(want, columns), row.matches) {
		return nil
	}
	shape := shapeOf(query)
	all, ends, err := shape.ties(ctx, duck, want)
	if err != nil {
		return fmt.Errorf("the rows differ, and looking for ties failed: %w", err)
	}
	columns = precisions(all, got)
	allRows, gotRows := normalize(all, columns), normalize(got, columns)
	start := 0
	for _, end := range ends {
		from := min(max(start-shape.offset, 0), len(gotRows))
		to := min(max(end-shape.offset, 0), len(gotRows))
		if wrong, found := surplus(gotRows[from:to], allRows[start:end]); found {
			missing, _ := surplus(allRows[start:end], gotRows[from:to])
			return fmt.Errorf("rows %d to %d have %v, and lack %v", from+1, to, wrong, missing)
		}
		start = end
	}
	return nil
}

// A shape is what the outermost clauses of a query say about its order.
type shape struct {
	unlimited string // the query without LIMIT and OFFSET
	ordered   bool
	limited   bool
	offset    int
}

var (
	limitClause = regexp.MustCompile(`(?i)(\s+LIMIT\s+\d+)?(?:\s+OFFSET\s+(\d+))?[\s;]*$`)
	orderTokens = regexp.MustCompile(`(?i)'[^']*'|"[^"]*"|--.*|[()]|\bORDER\s+BY\b`)
)

func shapeOf(query string) shape {
	limit := limitClause.FindStringSubmatch(query)
	s := shape{unlimited: strings.TrimSuffix(query, limit[0]), limited: limit[1]+limit[2] != ""}
	s.offset, _ = strconv.Atoi(limit[2])
	depth := 0
	for _, token := range orderTokens.FindAllString(query, -1) {
		switch token[0] {
		case '(':
			depth++
		case ')':
			depth--
		case 'O', 'o':
			s.ordered = s.ordered || depth == 0
		}
	}
	return s
}

// ties returns the rows of the query without its limit, and where each run of tied rows ends.
// It breaks the ties once upwards and once downwards: a run ends wherever both answers have
// given the same rows so far. This needs no knowledge of the sort keys, which may be hidden.
func (s shape) ties(ctx context.Context, duck *sql.DB, want Result) (all Result, ends []int, err error) {
	if !s.ordered {
		if s.limited {
			want, err = Fetch(ctx, duck, s.unlimited)
		}
		return want, []int{len(want.Rows)}, err
	}
	upwards, downwards := s.unlimited+"\n", s.unlimited+"\n"
	for i := range want.Columns {
		upwards += fmt.Sprintf(", %d ASC NULLS LAST", i+1)
		downwards += fmt.Sprintf(", %d DESC NULLS FIRST", i+1)
	}
	if all, err = Fetch(ctx, duck, upwards); err != nil {
		return all, nil, err
	}
	reversed, err := Fetch(ctx, duck, downwards)
	if err != nil {
		return all, nil, err
	}
	if len(reversed.Rows) != len(all.Rows) {
		return all, nil, fmt.Errorf("DuckDB gave %d rows, then %d", len(all.Rows), len(reversed.Rows))
	}
	balance := map[string]int{}
	count := func(r row, change int) {
		key := fmt.Sprintf("%s%.7g", r.exact, r.doubles)
		balance[key] += change
		if balance[key] == 0 {
			delete(balance, key)
		}
	}
	down := normalize(reversed, precisions(all))
	for i, up := range normalize(all, precisions(all)) {
		count(up, 1)
		count(down[i], -1)
		if len(balance) == 0 || i == len(down)-1 {
			ends = append(ends, i+1)
		}
	}
	return all, ends, nil
}
