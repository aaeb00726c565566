// Package correction adjusts the estimate of an inner join where the data breaks the assumptions of the formula: that the
// values of a key are equally frequent, and that columns are independent. There are five corrections, one a file:
//
//	trend.go          Rows crowd into ranges of a key. It uses samples.
//	skew.go           Single values of an integer key are very common. It uses sketches.
//	commonvalues.go   The same, for a key that has no sketches. It uses the most common values.
//	narrowedrange.go  A range on one column of a table implies a range on another.
//	compositekey.go   The columns of a composite key are correlated.
//
// The table in finder.go says in which order they are tried, and which gives way to which.
package correction
