// Package vecexec runs plans. It runs any valid plan, optimized or not.
//
// [Run] passes a plan's rows to a function, and [Start] returns a [Result] to read them from. [Options] sets the
// threads, the [Memory] limit and a [Profile]. Most programs use the root package instead, which calls this one.
//
// Rows are pushed through pipelines in batches. A pipeline starts at a table or at a finished result, whose rows are
// handed out in morsels to one worker per thread. It passes through filters, projections and the probes of joins,
// and ends in a sink, such as a join's build side, an aggregation, a sort, or the caller.
//
// Pipelines run one after another, in the order in which a walk of the plan meets them. So a join's build side is
// complete before its probe side starts, and a runtime filter on its keys is an argument that goes down to the scans.
//
// Morsels are numbered, and sinks put them back in order: the rows of a plan without joins or groups come in the
// order of the table, on any number of threads.
//
// This package dispatches on operators, and runs the small ones itself. Each of the others has a package under
// internal/, which sees the executor only through a small interface for running its inputs:
//
//	pipeline       batches, morsels, scans and runtime filters
//	memory, spill  memory accounting, and rows in temporary files
//	join           hash, merge, range and nested-loop joins
//	aggregation    GROUP BY
//	sorting        ORDER BY and top-N
//	window         window functions, and windows of time
//	stream         plans over streams, and the state that waits for watermarks
package vecexec
