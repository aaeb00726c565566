// Package smalldb makes, shrinks and prints the small databases on which plans are compared.
//
// A [Schema] gives plans stand-ins for their tables, and fills those with rows that keep the
// keys, foreign keys and CHECK constraints, out of values that the plans' constants suggest.
package smalldb
