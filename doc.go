// Package rellab builds relational algebra in Go or SQL, rewrites it, and runs it.
//
//	db, err := rellab.Open("data/library")
//	plan := db.Builder().Scan("book").Filter(rb.Col("publish_year").Gt(1830))
//	books, err := rellab.Collect[Book](ctx, db, plan)
//
// # The everyday calls
//
//   - [Open] opens files, folders and databases as tables.
//   - [DB.RegisterStructs] makes a table of a slice of structs, and [DB.RegisterRecords] of Arrow records.
//   - [DB.Builder] starts a plan in Go. Package relbuilder has its steps.
//   - [DB.SQL] makes a plan of a query's text, and [DB.Algebra] of σ π ⋈.
//   - [Collect] runs a plan, and returns its rows as structs.
//   - [DB.Run] runs a plan, and returns its rows as Arrow records.
//   - [DB.Exec] runs statements, such as CREATE TABLE, INSERT and SET.
//   - [DB.Explain] shows a plan, as written or as optimized.
//   - [DB.Derive] shows the rewrites that lead from one to the other.
//   - [RegisterFunction] adds a Go function to SQL and to the builder.
//
// # The rest
//
// To run your users' SQL, see [DB.Confined] and [DB.Prepare]; for streams, [DB.RegisterStream]; for another engine,
// [DB.Attach] and [DB.Translate]; to change the optimizer, [DB.SetOptimizer], [DB.RegisterEstimator] and [DB.SetOperatorCost].
//
// Importing the package registers the database/sql driver "rellab", whose data source name is what Open takes.
package rellab
