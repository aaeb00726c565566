//go:build !js

package site

import (
	"bytes"
	"context"
	"fmt"
	"strings"

	"github.com/rellab-db/rellab"
	"github.com/rellab-db/rellab/adapter/database"
	"github.com/rellab-db/rellab/catalog"
	"github.com/rellab-db/rellab/internal/slice"
	"github.com/rellab-db/rellab/sqlfront/dialect"
	"github.com/rellab-db/rellab/vector"
)

// snapshot returns a script with the tables, keys and rows of a database, which a browser could not reach. The script has nothing of its address.
// It ends by setting a dialect, for the scripts after it.
func snapshot(ctx context.Context, address database.Address, path string, after dialect.Dialect) ([]byte, error) {
	db, err := rellab.OpenWith(ctx, rellab.Options{}, path)
	if err != nil {
		return nil, err
	}
	script := bytes.NewBufferString("SET dialect = postgres;\n")
	for _, column := range db.Columns(ctx) {
		if column.OrdinalPosition > 1 || column.TableSchema == nil || *column.TableSchema == "metadata" {
			continue
		}
		found, err := db.Builder().Find("table", catalog.Name{Text: *column.TableSchema, Exact: true}, catalog.Name{Text: column.TableName, Exact: true})
		if err != nil {
			return nil, err
		}
		table, err := found.Load(ctx)
		if err == nil {
			err = writeTable(ctx, script, db, *column.TableSchema, table)
		}
		if err != nil {
			return nil, fmt.Errorf("the table %s of %s: %w", column.TableName, address.Name, err)
		}
	}
	fmt.Fprintf(script, "SET dialect = %s;\n", after)
	return script.Bytes(), nil
}

func quoted(name string) string { return `"` + strings.ReplaceAll(name, `"`, `""`) + `"` }

func writeTable(ctx context.Context, script *bytes.Buffer, db *rellab.DB, schema string, table *catalog.Table) error {
	parts := slice.Map(table.Columns, func(column catalog.Column) string {
		return quoted(column.Name) + " " + column.Type.String() + map[bool]string{true: " NOT NULL"}[column.NotNull]
	})
	for _, key := range table.Keys {
		names := slice.Map(key.Columns, func(position int) string { return quoted(table.Columns[position].Name) })
		parts = append(parts, map[bool]string{true: "PRIMARY KEY", false: "UNIQUE"}[key.Primary]+" ("+strings.Join(names, ", ")+")")
	}
	fmt.Fprintf(script, "CREATE TABLE %s (%s);\n", quoted(table.Name), strings.Join(parts, ", "))
	plan, err := db.SQL("TABLE " + quoted(schema) + "." + quoted(table.Name)).BuildContext(ctx)
	if err != nil {
		return err
	}
	rows, err := db.RunPlan(ctx, plan, rellab.Logical)
	if err != nil {
		return err
	}
	return rows.Each(func(chunk *vector.Chunk) error {
		for row := range chunk.Len {
			values := slice.Map(chunk.Columns, func(column *vector.Vector) string { return column.Value(row).SQL() })
			fmt.Fprintf(script, "INSERT INTO %s VALUES (%s);\n", quoted(table.Name), strings.Join(values, ", "))
		}
		if script.Len() > mostCourseBytes {
			return fmt.Errorf("with it the data passes %d MiB, which is more than a site can have", mostCourseBytes>>20)
		}
		return nil
	})
}
