// Package filters has the rules that move predicates towards the scans, and that
// derive new ones.
//
// A predicate that can fail never moves to where it would see more rows, and a
// volatile one does not move. A predicate with an outer reference stays as high as
// it is, where the rules for subqueries can take it.
package filters
