// Package join runs joins of every kind.
//
// [Executor.Run] collects the build side, indexes it, and pushes the probe side through the index. The index is a
// [Matcher]: a hash table on the equalities of the condition, or a cursor for a merge join. Without equalities all
// rows have the same key, which makes a nested-loop join. Inequalities narrow a key's rows by binary search (range.go),
// and each term of an OR may have its own hash table (disjunction.go). The rest of the condition, the residual
// predicate, is tested on each candidate pair. A build side that does not fit in memory leads to a Grace hash join.
package join
