// Package rafront reads relational algebra, and lowers it through the builder.
//
// It reads the notations of two teaching tools, RelaX and radb, and extends the
// first with what any plan needs in order to be printed and read back. Relations
// are sets, unless the text begins with "bags;". docs/algebra.md has the grammar.
package rafront
