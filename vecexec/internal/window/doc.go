// Package window runs window functions, and assigns rows to windows of time.
//
// [Executor.Run] sorts the rows by PARTITION BY and ORDER BY, and has package frame compute the functions for whole
// partitions. [Executor.RunTimeWindow] runs TUMBLE, HOP, CUMULATE and SESSION.
package window
