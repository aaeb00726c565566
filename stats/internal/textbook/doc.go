// Package textbook is the cardinality estimator of System R (Selinger and others, "Access Path Selection in a Relational
// Database Management System"), and is the place to start reading about estimation.
//
// It knows the cardinality of each table, and the minimum, the maximum and the distinct count V of each column. It assumes
// that values are uniformly distributed and that columns are independent. It keeps the arithmetic of each estimate for EXPLAIN.
package textbook
