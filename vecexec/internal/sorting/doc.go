// Package sorting runs ORDER BY, with any LIMIT and OFFSET.
//
// [Executor.Run] sorts in memory if the rows fit, and otherwise by an external merge sort. Under a small limit, each
// worker keeps only its top N rows. The sort is stable on any number of threads. Package order has the radix sort.
package sorting
