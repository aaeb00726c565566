// Package sqllogictest reads sqllogictest files and runs them through database/sql.
//
// It reads SQLite's form (https://sqlite.org/sqllogictest), in which a result has one value a line
// or is a hash, and the shorter form of the project's own tests:
//
//	statement ok
//	CREATE TABLE t (a INTEGER, b TEXT)
//
//	statement error no column "c"
//	SELECT c FROM t
//
//	query IT rowsort
//	SELECT * FROM (VALUES (1, 'one'), (2, NULL)) v
//	----
//	1	one
//	2	NULL
//
//	query error division by zero
//	SELECT 1 / 0
//
// There a row is a line, with a tab between cells. The empty text is (empty), a boolean is true or
// false, and a timestamp at midnight is its date alone. An R cell may have any number of digits, and
// must be right to nine of them. What follows "error", on its line or under a "----", is a part of the
// message or a regular expression that matches it.
package sqllogictest
