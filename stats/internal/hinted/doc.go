// Package hinted is an estimator that overrides another with the cardinalities in a query's hints. A larger join that
// contains a hinted one is scaled by the same factor.
package hinted
