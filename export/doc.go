// Package export writes a plan in another notation: as algebra that package rafront
// reads back, as LaTeX, as a Go program that builds it, or as a picture.
//
// A plan knows its columns by id, and these notations by name, so each column first gets a
// label of its own. One walk over the plan then serves all notations, each of which says how it writes an operator.
package export
