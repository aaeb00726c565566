package web

import (
	"context"
	"strings"

	"github.com/rellab-db/rellab"
	"github.com/rellab-db/rellab/catalog"
	"github.com/rellab-db/rellab/lab/equiv"
)

type pair struct {
	A string `json:"a"`
	B string `json:"b"`
}

type reportView struct {
	*equiv.Report
	// Tables has what each query gives on the counter-example.
	Tables []*tableView `json:"tables"`
	// Database is the counter-example.
	Database []namedTable `json:"database"`
}

type namedTable struct {
	Name string `json:"name"`
	tableView
}

func (s *server) equivalence(ctx context.Context, queries pair) (view reportView, err error) {
	view.Report, err = equiv.Check(ctx, s.relation(ctx, "A", queries.A), s.relation(ctx, "B", queries.B), equiv.DefaultTime)
	if err != nil || view.Verdict != equiv.Refuted {
		return view, err
	}
	for _, result := range view.Results {
		table := newTableView(result.Fields)
		table.add(result.Rows)
		view.Tables = append(view.Tables, table)
	}
	view.Database, err = tablesAfter(ctx, view.Setup)
	return view, err
}

// tablesAfter returns the tables that some statements make in an empty DB.
func tablesAfter(ctx context.Context, setup []string) (tables []namedTable, err error) {
	db, err := rellab.Open()
	if err == nil {
		_, err = db.Exec(ctx, strings.Join(setup, "\n"))
	}
	if err != nil {
		return nil, err
	}
	for _, column := range ownColumns(ctx, db) {
		if column.OrdinalPosition > 1 {
			continue
		}
		name, path := column.TableName, []catalog.Name{{Text: column.TableName, Exact: true}}
		if schema := column.TableSchema; schema != nil {
			name, path = *schema+"."+name, []catalog.Name{{Text: *schema, Exact: true}, path[0]}
		}
		plan, err := db.Builder().ScanNamed(path...).BuildContext(ctx)
		if err != nil {
			continue // Its schema is nested, and the SQL has its rows.
		}
		rows, err := db.RunPlan(ctx, plan, rellab.Logical)
		if err != nil {
			return nil, err
		}
		table, err := read(rows, func() {})
		if err != nil {
			return nil, err
		}
		tables = append(tables, namedTable{name, *table})
	}
	return tables, nil
}
