// Package aggregation runs GROUP BY.
//
// [Executor.Run] has each worker pre-aggregate its rows in a hash table of its own, and then merges the tables. Once
// the tables fill the memory, or reduce the rows too little, the remaining rows are buffered as they are, and are
// aggregated partition by partition. Input that is sorted by the keys needs no hash table. [Incremental] is for
// streams, which keep the groups of each open window themselves. Package grouping has the hash tables.
package aggregation
