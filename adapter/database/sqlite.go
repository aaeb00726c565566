package database

import (
	"context"
	"database/sql"
	"fmt"
	"slices"
	"strings"

	"github.com/rellab-db/rellab/catalog"
	"github.com/rellab-db/rellab/internal/slice"
	"github.com/rellab-db/rellab/vector"
)

// data_version counts the commits of other connections. The other two are for those of this one.
const sqliteVersion = "SELECT data_version || ' ' || schema_version || ' ' || total_changes() FROM pragma_data_version, pragma_schema_version"

const sqliteTables = `SELECT '', name FROM sqlite_schema WHERE type IN ('table', 'view') AND name NOT LIKE 'sqlite\_%' ESCAPE '\'`

// A view may read any table's collation, and any view that reads the clock.
const sqliteSchema = `SELECT encoding = 'UTF-8', EXISTS (SELECT 1 FROM sqlite_schema WHERE sql LIKE '%collate%'),
	EXISTS (SELECT 1 FROM sqlite_schema WHERE type = 'view' AND name = ?) AND EXISTS (SELECT 1 FROM sqlite_schema WHERE type = 'view'
		AND (sql LIKE '%''now''%' OR sql LIKE '%current\_%' ESCAPE '\' OR sql LIKE '%random%' OR sql LIKE '%()%'))
	FROM pragma_encoding`

// Columns that are hidden by 1 are those of a virtual table's machinery.
const sqliteColumns = `SELECT name, type, "notnull", pk FROM pragma_table_xinfo(?) WHERE hidden <> 1`

// reading is a way to read a column of SQLite, where any column may hold any value.
type reading struct {
	typ vector.Type
	// fits is the SQL that tells whether the value $1 allows it, and read the SQL that gives the value.
	fits, read string
}

// readings returns the ways to read a column as it was declared, the best first. The last always fits.
// A read that is an expression also keeps drivers from converting by the declared type.
func readings(c *column) []reading {
	declared, text := c.declaration, c.read
	var ways []reading
	switch typ, _ := typeNamed(declared); {
	case typ == vector.Boolean:
		ways = []reading{{typ, "typeof($1) = 'integer' AND $1 IN (0, 1)", ""}}
	case typ == vector.Date || typ.IsTimestamp():
		text = "(CAST($1 AS TEXT) COLLATE BINARY)"
		if typ == vector.Date {
			ways = []reading{{typ, "typeof($1) = 'text' AND $1 IS date($1, '+0 days')", ""}}
		}
		const iso = "typeof($1) = 'text' AND substr($1, 1, 10) IS date(substr($1, 1, 10), '+0 days') AND datetime($1) IS NOT NULL"
		for _, t := range []vector.Type{vector.Timestamp, vector.TimestampNano, vector.TimestampTZ, vector.TimestampTZNano} {
			fits := iso + " AND $1 NOT GLOB '*." + strings.Repeat("[0-9]", t.SecondDigits()+1) + "*'"
			if !isInstant(t) {
				fits += " AND substr($1, 11) NOT GLOB '*[-+Zz]*'"
			}
			ways = append(ways, reading{t, fits, text})
		}
	case typ.Kind == vector.KindDecimal:
		ways = []reading{{typ, fmt.Sprintf("typeof($1) IN ('integer', 'real') AND round($1, %d) = $1 AND abs($1 + 0.0) < 1e%d", typ.Scale, min(typ.Precision, 15)-min(typ.Scale, 15)), ""}}
	case typ == vector.Binary:
		ways = []reading{{typ, "typeof($1) = 'blob'", ""}}
	case typ.IsFloat():
		ways = []reading{{vector.Double, "typeof($1) = 'real'", ""}}
	case slices.ContainsFunc([]string{"CHAR", "TEXT", "CLOB"}, func(word string) bool { return strings.Contains(strings.ToUpper(declared), word) }):
		ways = []reading{{vector.Text, "typeof($1) = 'text'", text}}
	}
	// A column that prefers numbers would turn a text that it is compared with into one, unless it is cast.
	return append(ways,
		reading{vector.BigInt, "typeof($1) = 'integer'", ""},
		reading{vector.Double, "typeof($1) = 'real' OR typeof($1) = 'integer' AND $1 = CAST($1 AS REAL)", "CAST($1 AS REAL)"},
		reading{vector.Text, "typeof($1) <> 'blob'", "(CAST($1 AS TEXT) COLLATE BINARY)"},
		reading{vector.Binary, "TRUE", "CAST($1 AS BLOB)"})
}

func defineInSQLite(ctx context.Context, s *session, e *entry) (d definition, _ error) {
	var collates bool
	if err := s.ask(ctx, sqliteSchema, []any{e.remote.table}, &d.exact, &collates, &d.volatile); err != nil {
		return d, err
	}
	c := column{inferred: true}
	if collates {
		c.read = "($1 COLLATE BINARY)"
	}
	var place int
	var key []int
	err := s.each(ctx, sqliteColumns, []any{e.remote.table}, func() error {
		if place > 0 {
			key = append(key, len(d.declared))
		}
		d.declared = append(d.declared, c)
		return nil
	}, &c.Name, &c.declaration, &c.NotNull, &place)
	if len(key) > 0 {
		d.keys = []catalog.Key{{Columns: key}}
	}
	return d, err
}

// inferInSQLite reads the whole table, and gives each column the first type that keeps all its values.
func inferInSQLite(ctx context.Context, s *session, e *entry, columns []*column) error {
	const atOnce = 500 // It allows 2,000 results.
	for some := range slices.Chunk(columns, atOnce) {
		if err := chooseReadings(ctx, s, e, some); err != nil {
			return err
		}
	}
	return nil
}

// chooseReadings tries each column's readings in turn. Nearly all fit their first, so a pass is seldom followed by another.
func chooseReadings(ctx context.Context, s *session, e *entry, columns []*column) error {
	ways := slice.Map(columns, readings)
	for len(columns) > 0 {
		var tests []string
		var targets []any
		misfits, zeros := make([]sql.NullBool, len(columns)), make([]sql.NullBool, len(columns))
		for i, c := range columns {
			test := "max($1 IS NOT NULL AND NOT (" + ways[i][0].fits + "))"
			targets = append(targets, &misfits[i])
			if ways[i][0].typ == vector.Text { // SQLite's functions take a text to end at a zero byte.
				test, targets = test+", max(instr($1, char(0)) > 0)", append(targets, &zeros[i])
			}
			tests = append(tests, strings.ReplaceAll(test, "$1", e.dialect().Quote(c.Name)))
		}
		if err := e.scan(ctx, s, tests, targets); err != nil {
			return err
		}
		var open []*column
		var left [][]reading
		for i, c := range columns {
			// A cast may make two values one, as it does 1 and '1'.
			c.Type, c.read, c.merges, c.opaque = ways[i][0].typ, ways[i][0].read, strings.Contains(ways[i][0].read, "CAST"), zeros[i].Bool
			if misfits[i].Bool {
				open, left = append(open, c), append(left, ways[i][1:])
			}
		}
		columns, ways = open, left
	}
	return nil
}
