// Package system puts a benchmark's tables into PostgreSQL or DuckDB, asks that system for its estimates and its join
// orders, and runs plans on it in their own order. [Postgres] and [DuckDB] each return a [System].
package system
