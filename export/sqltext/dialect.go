package sqltext

import (
	"fmt"
	"strings"

	"github.com/rellab-db/rellab/vector"
)

// Dialect is the SQL of one engine.
type Dialect struct {
	name   string
	engine engines
	// quote encloses a name.
	quote string
	// nullsFirst tells where NULLs go if ORDER BY does not say: ascending, then descending.
	nullsFirst [2]bool
	// types has the names that are not rellab's own. An empty one is a type that the engine lacks.
	types map[vector.Kind]string
	// nestsJoins is set by [Dialect.NestingJoins].
	nestsJoins bool
}

// engines is a set of dialects.
type engines uint8

const (
	postgres engines = 1 << iota
	duckdb
	sqlite
	spark
	flink
	trino
	mysql
	all = postgres | duckdb | sqlite | spark | flink | trino | mysql
)

// The dialects.
var (
	Postgres = &Dialect{name: "postgres", engine: postgres, quote: `"`, nullsFirst: [2]bool{false, true}, types: map[vector.Kind]string{
		vector.KindTinyInt: "SMALLINT", vector.KindDouble: "DOUBLE PRECISION", vector.KindBinary: "BYTEA", vector.KindJSON: "JSONB",
	}}
	DuckDB = &Dialect{name: "duckdb", engine: duckdb, quote: `"`, types: map[vector.Kind]string{vector.KindBinary: "BLOB"}}
	// SQLite holds decimals as REAL, booleans as 0 and 1, and dates and timestamps as ISO text.
	SQLite = &Dialect{name: "sqlite", engine: sqlite, quote: `"`, nullsFirst: [2]bool{true, false}, types: map[vector.Kind]string{
		vector.KindBoolean: "INTEGER", vector.KindTinyInt: "INTEGER", vector.KindSmallInt: "INTEGER", vector.KindBigInt: "INTEGER",
		vector.KindDecimal: "REAL", vector.KindDouble: "REAL", vector.KindBinary: "BLOB", vector.KindDate: "TEXT", vector.KindTime: "TEXT",
		vector.KindTimestamp: "TEXT", vector.KindTimestampTZ: "", vector.KindInterval: "", vector.KindList: "",
	}}
	Spark = &Dialect{name: "spark", engine: spark, quote: "`", nullsFirst: [2]bool{true, false}, types: map[vector.Kind]string{
		vector.KindText: "STRING", vector.KindTimestamp: "TIMESTAMP_NTZ", vector.KindTimestampTZ: "TIMESTAMP_LTZ",
		vector.KindTime: "", vector.KindInterval: "",
	}}
	Flink = &Dialect{name: "flink", engine: flink, quote: "`", nullsFirst: [2]bool{true, false}, types: map[vector.Kind]string{
		vector.KindReal: "FLOAT", vector.KindText: "STRING", vector.KindBinary: "BYTES", vector.KindTimestamp: "TIMESTAMP(6)",
		vector.KindTimestampTZ: "TIMESTAMP_LTZ(6)", vector.KindTime: "", vector.KindInterval: "",
	}}
	Trino = &Dialect{name: "trino", engine: trino, quote: `"`, types: map[vector.Kind]string{
		vector.KindText: "VARCHAR", vector.KindBinary: "VARBINARY", vector.KindTime: "TIME(6)", vector.KindTimestamp: "TIMESTAMP(6)",
		vector.KindTimestampTZ: "TIMESTAMP(6) WITH TIME ZONE", vector.KindInterval: "",
	}}
	// MySQL holds booleans as 0 and 1, and an instant as its time in UTC.
	MySQL = &Dialect{name: "mysql", engine: mysql, quote: "`", nullsFirst: [2]bool{true, false}, types: map[vector.Kind]string{
		vector.KindReal: "FLOAT", vector.KindBinary: "BLOB", vector.KindTime: "TIME(6)", vector.KindTimestamp: "DATETIME(6)",
		vector.KindTimestampTZ: "DATETIME(6)", vector.KindInterval: "", vector.KindList: "",
	}}
)

// Dialects returns all dialects.
func Dialects() []*Dialect { return []*Dialect{Postgres, DuckDB, SQLite, Spark, Flink, Trino, MySQL} }

// DialectNamed returns the dialect whose String is name in any letter case, or nil.
func DialectNamed(name string) *Dialect {
	for _, d := range Dialects() {
		if strings.EqualFold(d.name, name) {
			return d
		}
	}
	return nil
}

// NestingJoins returns the same dialect, but one in which inner joins are written as the plan's tree, each with its left
// input first. An engine that is told to keep the written order then joins in the plan's.
func (d *Dialect) NestingJoins() *Dialect {
	nesting := *d
	nesting.nestsJoins = true
	return &nesting
}

// String returns "postgres", "duckdb", "sqlite", "spark", "flink", "trino" or "mysql".
func (d *Dialect) String() string { return d.name }

func (d *Dialect) is(some engines) bool { return d.engine&some != 0 }

// TypeName returns the engine's name for a type, or an [*UnsupportedError].
func (d *Dialect) TypeName(t vector.Type) (string, error) {
	name, differs := d.types[t.Kind]
	switch {
	case t.HasNanos() && d.is(trino|flink) && name != "":
		return strings.Replace(name, "(6)", "(9)", 1), nil
	case t == vector.TimestampNano && d.is(duckdb):
		return "TIMESTAMP_NS", nil
	case t.HasNanos() && !d.is(sqlite), differs && name == "", t.Kind == vector.KindStruct,
		t == vector.JSON && !d.is(postgres), t == vector.UUID && !d.is(hasUUIDs):
		return "", &UnsupportedError{d, "the type " + t.String()}
	case differs:
		return name, nil
	case t == vector.Null:
		return d.TypeName(vector.Integer)
	case t.Kind != vector.KindList:
		return t.String(), nil
	case t.Element().IsNested() && d.is(postgres): // its arrays of arrays are matrices
		return "", &UnsupportedError{d, "the type " + t.String()}
	}
	element, err := d.TypeName(t.Element())
	switch {
	case d.is(spark | flink):
		return "ARRAY<" + element + ">", err
	case d.is(trino):
		return "ARRAY(" + element + ")", err
	}
	return element + "[]", err
}

// UnsupportedError names something that a dialect cannot say with rellab's meaning.
type UnsupportedError struct {
	Dialect *Dialect
	Feature string
}

func (e *UnsupportedError) Error() string {
	return fmt.Sprintf("cannot translate %s to %v", e.Feature, e.Dialect)
}
