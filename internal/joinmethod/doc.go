// Package joinmethod says in which ways the executor can run a join: as a range join, with either build side, or with a
// runtime filter. The cost model, join ordering and EXPLAIN ask it, since they may not import the executor.
package joinmethod
