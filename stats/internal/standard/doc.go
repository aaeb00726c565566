// Package standard is the default cardinality estimator.
//
// It evaluates the predicates on a table against the table's sample, and falls back on histograms and most common values
// (selectivity.go). It carries a profile of each column up through the plan (profile.go). The selectivity of an equi-join
// comes from the distinct counts within the range that both keys cover (join.go), and package correction adjusts that
// for skew and correlation.
package standard
