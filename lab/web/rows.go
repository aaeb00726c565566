package web

import (
	"context"
	"time"

	"github.com/rellab-db/rellab"
	"github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/vector"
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
	Name    string `json:"name"`
	Type    string `json:"type"`
	Numeric bool   `json:"numeric"`
}

func newTableView(fields []vector.Field) *tableView {
	table := &tableView{Columns: []columnView{}, Rows: [][]*string{}}
	for _, field := range fields {
		table.Columns = append(table.Columns, columnView{field.Name, field.Type.String(), field.Type.IsNumeric()})
	}
	return table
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
	rows, err := s.start(ctx, at)
	if err != nil {
		return nil, err
	}
	table, err := read(rows, func() { time.AfterFunc(countingTime, cancel) })
	table.Partial = err != nil && ctx.Err() != nil && table.Count > 0
	if table.Partial {
		return table, nil
	}
	return table, err
}

func (s *server) start(ctx context.Context, at address) (*rellab.Rows, error) {
	plan, err := s.planAt(ctx, at)
	if err != nil {
		return nil, err
	}
	operator, err := operatorAt(plan, at.Node)
	if err != nil {
		return nil, err
	}
	if at.Orders { // Such a plan has its methods chosen, and no rule may rewrite it.
		return s.db.RunPlan(ctx, operator, rellab.Physical)
	}
	return s.db.RunPlan(ctx, operator, rellab.Logical)
}

func (s *server) planAt(ctx context.Context, at address) (algebra.Rel, error) {
	if at.Orders {
		plans, err := s.plans(ctx, at)
		if err != nil {
			return nil, err
		}
		return plans[at.stepAmong(len(plans))].Rel, nil
	}
	steps, err := s.steps(ctx, at)
	if err != nil {
		return nil, err
	}
	return steps[at.stepAmong(len(steps))].Plan, nil
}
