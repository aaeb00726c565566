// Package interval treats numbers and times as points on one line, so that an estimator can measure and intersect
// the ranges of columns without regard to their types.
package interval
