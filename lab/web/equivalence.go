package web

import (
	"context"
	"fmt"
	"maps"
	"strings"

	"github.com/rellab-db/rellab"
	"github.com/rellab-db/rellab/catalog"
	"github.com/rellab-db/rellab/internal/slice"
	"github.com/rellab-db/rellab/lab/equiv"
	rb "github.com/rellab-db/rellab/relbuilder"
	"github.com/rellab-db/rellab/vector"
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
	// OnlyDuplicates is set if the results there are equal as sets.
	OnlyDuplicates bool `json:"onlyDuplicates"`
}

type namedTable struct {
	Name string `json:"name"`
	tableView
}

func (s *server) equivalence(ctx context.Context, queries pair) (view reportView, err error) {
	relations := [2]rb.Rel{s.relation(ctx, "A", queries.A), s.relation(ctx, "B", queries.B)}
	view.Report, err = equiv.Check(ctx, relations[0], relations[1], equiv.DefaultTime)
	if err != nil || view.Verdict != equiv.Refuted {
		return view, err
	}
	for i, result := range view.Results {
		plan, err := relations[i].BuildContext(ctx)
		if err != nil {
			return view, err
		}
		view.Tables = append(view.Tables, tableOf(result))
		view.Tables[i].qualify(plan)
	}
	a, b := view.Results[0].Rows, view.Results[1].Rows
	view.OnlyDuplicates = view.Failure == nil && a.Len != b.Len && maps.Equal(distinctRows(a), distinctRows(b))
	view.Database, err = tablesAfter(ctx, view.Setup)
	return view, err
}

func distinctRows(chunk *vector.Chunk) map[string]bool {
	rows := make(map[string]bool)
	for i := range chunk.Len {
		rows[slice.Join(chunk.Columns, ",", func(column *vector.Vector) string {
			return fmt.Sprintf("%t %q", column.Value(i).IsNull(), column.Value(i).String())
		})] = true
	}
	return rows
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
