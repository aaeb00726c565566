// Package benchmarks compares cardinality estimators, join enumerators, cost models and rule sets on a workload.
// It is the Go API of rellab bench. [Run] is the place to start, and docs/benchmarking.md the manual.
//
// For each query it counts every connected sub-plan, compares each estimator with those counts, plans
// the query in every way that was asked for, costs each plan by the true counts, and times it.
//
// Its parts:
//
//   - workload reads files of queries, and generate makes queries and data.
//   - subplan has what an estimator of your own is asked about.
//   - results has the measures and their files, and compares two runs.
//   - calibrate fits the weights of the cost model to this machine.
package benchmarks
