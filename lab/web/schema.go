package web

import (
	"context"
	"slices"

	"github.com/rellab-db/rellab"
)

type schemaView struct {
	Columns   []schemaColumn `json:"columns"`
	Functions []string       `json:"functions"`
	Example   string         `json:"example"`
}

// schemaColumn is a column of a table or view. Schema is nil at the top.
type schemaColumn struct {
	Schema   *string `json:"schema"`
	Relation string  `json:"relation"`
	Name     string  `json:"name"`
	Type     string  `json:"type"`
	Nullable bool    `json:"nullable"`
}

func (s *server) schema(ctx context.Context, _ struct{}) (view schemaView, err error) {
	functions := s.db.Functions()
	view.Functions = slices.Concat(functions.Scalars.Names(), functions.Aggregates.Names(), functions.Windows.Names())
	view.Example = s.example
	for _, c := range ownColumns(ctx, s.db) {
		view.Columns = append(view.Columns, schemaColumn{c.TableSchema, c.TableName, c.ColumnName, c.DataType, c.IsNullable})
	}
	return view, ctx.Err()
}

// ownColumns leaves out the tables that describe the catalog.
func ownColumns(ctx context.Context, db *rellab.DB) []rellab.ColumnInfo {
	return slices.DeleteFunc(db.Columns(ctx), func(c rellab.ColumnInfo) bool { return c.TableSchema != nil && *c.TableSchema == "metadata" })
}
