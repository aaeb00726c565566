package web

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/rellab-db/rellab"
	"github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/vector"
	"github.com/rellab-db/rellab/verify"
)

const (
	mostRows  = 200
	mostCells = 20_000
	// countingTime is how long rows are counted, from when the first has come.
	countingTime = 3 * time.Second
)

// tableView is the first rows of a result. A nil cell is NULL.
type tableView struct {
	Columns []columnView `json:"columns"`
	Rows    [][]*string  `json:"rows"`
	// Count is the number of all rows, or if Partial, of those seen before the time ran out.
	Count   int  `json:"count"`
	Partial bool `json:"partial"`
}

type columnView struct {
	// Table is set if another column has the same name.
	Table   string `json:"table,omitempty"`
	Name    string `json:"name"`
	Type    string `json:"type"`
	Numeric bool   `json:"numeric"`
}

func newTableView(fields []vector.Field) *tableView {
	table := &tableView{Columns: []columnView{}, Rows: [][]*string{}}
	for _, field := range fields {
		table.Columns = append(table.Columns, columnView{Name: field.Name, Type: field.Type.String(), Numeric: field.Type.IsNumeric()})
	}
	return table
}

func tableOf(result verify.Result) *tableView {
	table := newTableView(result.Fields)
	table.add(result.Rows)
	return table
}

// qualify gives the columns that share a name their tables, which it takes from the plan whose rows these are.
func (t *tableView) qualify(plan algebra.Rel) {
	output, counts := plan.Props().Output, make(map[string]int)
	for _, column := range output {
		counts[strings.ToLower(column.Name)]++
	}
	for i, column := range output {
		if counts[strings.ToLower(column.Name)] > 1 {
			t.Columns[i].Table = column.Table
		}
	}
}

func (t *tableView) add(chunk *vector.Chunk) {
	t.Count += chunk.Len
	for i := 0; i < chunk.Len && len(t.Rows) < mostRows && len(t.Rows)*len(t.Columns) < mostCells; i++ {
		row := make([]*string, len(t.Columns))
		for j := range row {
			if value := chunk.Columns[j].Value(i); !value.IsNull() {
				row[j] = new(clipped(value.String()))
			}
		}
		t.Rows = append(t.Rows, row)
	}
}

// read takes in all rows. It calls begun when the first have come.
func read(rows *rellab.Rows, begun func()) (*tableView, error) {
	table := newTableView(rows.Fields)
	return table, rows.Each(func(chunk *vector.Chunk) error {
		if table.Count == 0 {
			begun()
		}
		table.add(chunk)
		return nil
	})
}

func (s *server) rows(ctx context.Context, at address) (*tableView, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	plan, err := s.planAt(ctx, at)
	if err != nil {
		return nil, err
	}
	operator, err := operatorAt(plan, at.Node)
	if err != nil {
		return nil, err
	}
	if at.Sets {
		operator = asSet(operator, plan)
	}
	stage := rellab.Logical
	if at.Orders { // Such a plan has its methods chosen, and no rule may rewrite it.
		stage = rellab.Physical
	}
	rows, err := s.db.RunPlan(ctx, operator, stage)
	if err != nil {
		return nil, err
	}
	table, err := read(rows, func() { time.AfterFunc(countingTime, cancel) })
	table.qualify(operator)
	table.Partial = err != nil && ctx.Err() != nil && table.Count > 0
	if table.Partial {
		return table, nil
	}
	return table, err
}

func (s *server) planAt(ctx context.Context, at address) (algebra.Rel, error) {
	if at.Orders {
		found, err := s.joinOrders(ctx, at)
		if err != nil {
			return nil, err
		}
		return found.orders[among(at.Step, len(found.orders))].Plan, nil
	}
	steps, err := s.steps(ctx, at)
	if err != nil {
		return nil, err
	}
	return steps[among(at.Step, len(steps))].Plan, nil
}

func clipped(text string) string {
	if short := fmt.Sprintf("%.500s", text); len(short) < len(text) {
		return short + "…"
	}
	return text
}
