package database

import (
	"context"
	"database/sql"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/rellab-db/rellab/catalog"
	"github.com/rellab-db/rellab/export/sqltext"
	"github.com/rellab-db/rellab/vector"
)

// questions are how to ask one kind of database about itself.
type questions struct {
	// schema gives the current schema, and tables the schema and name of each table and view.
	schema, tables string
	// version, if there is one, gives a text that is different after each commit.
	version string
	// define looks up a table's columns and keys, and infer gives types to those columns that are inferred.
	define func(context.Context, *session, *entry) (definition, error)
	infer  func(context.Context, *session, *entry, []*column) error
}

const standardTables = `SELECT table_schema, table_name FROM information_schema.tables
	WHERE lower(table_schema) NOT IN ('information_schema', 'pg_catalog', 'mysql', 'performance_schema', 'sys')`

var catalogs = map[*sqltext.Dialect]questions{
	nil:              {tables: standardTables, define: defineByDriver},
	sqltext.Postgres: {"SELECT current_schema()", postgresTables, postgresVersion, defineInPostgres, inferInPostgres},
	sqltext.SQLite:   {"", sqliteTables, sqliteVersion, defineInSQLite, inferInSQLite},
	sqltext.Trino:    {schema: "SELECT current_schema", tables: standardTables, define: defineByDriver},
	sqltext.DuckDB:   {schema: "SELECT current_schema()", tables: standardTables + " AND table_catalog = current_database()", define: defineInDuckDB},
}

// duckDBIsExact tells whether texts compare by their bytes, and NULLs sort last.
const duckDBIsExact = `SELECT current_setting('default_collation') = '' AND lower(current_setting('default_null_order')) = 'nulls_last'
	AND lower(current_setting('default_order')) IN ('asc', 'ascending')
	AND NOT EXISTS (SELECT sql FROM duckdb_tables() WHERE sql ILIKE '%collate%' UNION ALL SELECT sql FROM duckdb_views() WHERE sql ILIKE '%collate%' AND NOT internal)`

func defineInDuckDB(ctx context.Context, s *session, e *entry) (definition, error) {
	d, err := defineByDriver(ctx, s, e)
	if err == nil {
		err = s.ask(ctx, duckDBIsExact, nil, &d.exact)
	}
	return d, err
}

// defineByDriver takes the columns from a query with no rows.
func defineByDriver(ctx context.Context, s *session, e *entry) (definition, error) {
	d := definition{exact: e.Dialect != nil}
	err := s.query(ctx, "SELECT * FROM "+e.quoted()+" WHERE 1 = 0", nil, func(rows *sql.Rows) error {
		types, err := rows.ColumnTypes()
		if err != nil {
			return s.failure(ctx, err)
		}
		for _, t := range types {
			c := column{Column: catalog.Column{Name: t.Name()}, declaration: t.DatabaseTypeName()}
			if precision, scale, known := t.DecimalSize(); known && !strings.Contains(c.declaration, "(") {
				c.declaration += fmt.Sprintf("(%d,%d)", precision, scale)
			}
			var known bool
			if c.Type, known = typeNamed(c.declaration); !known && e.Dialect != nil {
				c.read = "CAST($1 AS VARCHAR)"
			}
			if c.Type == vector.Real && e.Dialect == nil { // FLOAT and REAL are doubles in some databases.
				c.Type = vector.Double
			}
			d.declared = append(d.declared, c)
		}
		return nil
	})
	return d, err
}

var typeArguments = regexp.MustCompile(`\s*\(\s*(\d+)\s*(?:,\s*(\d+)\s*)?\)`)

// typeNamed returns the type that holds every value of a database's type, and whether the two
// behave alike. For one that is not known it is TEXT.
func typeNamed(name string) (vector.Type, bool) {
	// withClock gives a time the unit that holds its digits of a second.
	withClock := func(t vector.Type) (vector.Type, bool) {
		digits := 0
		if arguments := typeArguments.FindStringSubmatch(name); arguments != nil {
			digits, _ = strconv.Atoi(arguments[1])
		}
		if digits > t.InNanos().SecondDigits() {
			return vector.Text, false
		}
		return t.WithSecondDigits(digits).Unmodified(), true
	}
	switch strings.ToLower(typeArguments.ReplaceAllString(name, "")) {
	case "boolean", "bool":
		return vector.Boolean, true
	case "tinyint":
		return vector.TinyInt, true
	case "smallint", "int2":
		return vector.SmallInt, true
	case "integer", "int", "int4", "mediumint":
		return vector.Integer, true
	case "bigint", "int8", "utinyint", "usmallint", "uinteger", "unsigned tinyint", "unsigned smallint", "unsigned int":
		return vector.BigInt, true
	case "ubigint", "unsigned bigint", "hugeint":
		return vector.Decimal(vector.MaxPrecision, 0), true
	case "real", "float4", "float":
		return vector.Real, true
	case "double", "double precision", "float8":
		return vector.Double, true
	case "text", "varchar", "character varying", "string":
		return vector.Text, true
	case "bytea", "blob", "varbinary", "binary":
		return vector.Binary, true
	case "date":
		return vector.Date, true
	case "time", "time without time zone":
		return withClock(vector.Time)
	case "timestamp", "datetime", "timestamp without time zone":
		return withClock(vector.Timestamp)
	case "timestamp_ns":
		return vector.TimestampNano, true
	case "timestamptz", "timestamp with time zone":
		return withClock(vector.TimestampTZ)
	case "decimal", "numeric":
		if digits := typeArguments.FindStringSubmatch(name); digits != nil {
			precision, _ := strconv.Atoi(digits[1])
			scale, _ := strconv.Atoi(digits[2]) // It is 0 if left out.
			if 0 < precision && precision <= vector.MaxPrecision && scale <= precision {
				return vector.Decimal(precision, scale), true
			}
		}
	}
	return vector.Text, false
}
