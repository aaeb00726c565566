// Package relbuilder builds relational algebra by chained calls. It is usually
// imported as rb.
//
//	plan := b.Scan("book").As("b").
//		Join(rb.Left, b.Scan("author").As("a"), rb.Col("b.author_id").Eq(rb.Col("a.id"))).
//		Filter(rb.Col("publish_year").Gt(1830)).
//		Project(rb.Cols("title", "lname")...)
//
// # The everyday calls
//
//   - [Builder.Scan] reads a table, and [Rel.As] gives it an alias.
//   - [Col] is a column. Its methods make predicates and arithmetic: [Expr.Eq], [Expr.Gt], [Expr.In], [Expr.Add].
//   - [Rel.Filter] keeps the rows for which a predicate holds: σ, or WHERE.
//   - [Rel.Project] picks and computes columns: π, or SELECT. [Rel.Extend] adds some.
//   - [Rel.Join] joins with another relation: ⋈, with [Inner], [Left], [Semi] or another kind.
//   - [Rel.Aggregate] groups rows: γ, or GROUP BY, with [Count], [Sum], [Avg], [Min] and [Max].
//   - [Rel.Sort] orders rows by [Expr.Asc] and [Expr.Desc], and [Rel.Limit] keeps the first.
//   - [Rel.Union], [Rel.Intersect], [Rel.Except] and [Rel.Distinct] treat rows as sets.
//   - [Call] calls any function, and [Expr.Over] makes it a window function.
//   - [Exists] and [Scalar] use a relation as a subquery.
//
// A chain starts at the Builder of a rellab.DB, which also runs it.
//
// # How a plan is built
//
// A [Rel] and an [Expr] are values: each method returns a new one, and any may be
// used again, in the same plan or another. A Go string is always a text value,
// and a column is always [Col].
//
// Names and types are resolved by [Rel.Build], against the catalog as it is
// then, and the first fault comes out there as an [Error]. That is also why a
// subquery needs no ceremony to be correlated: a name that it lacks is looked up
// in the query around it.
//
// All name resolution, typing and coercion of rellab live here, and SQL is
// lowered through this package. It rewrites nothing: the plan is what was
// written, with each subquery as a join.
package relbuilder
