// Package frame computes window functions over rows that are already sorted.
//
// [Compute] finds each row's partition, peers and frame. A ranking or navigation function then reads those. An
// aggregate uses running totals, a segment tree, or a tree of counts that slides with the frame; see Leis and
// others, "Efficient Processing of Window Functions in Analytical SQL Queries".
package frame
