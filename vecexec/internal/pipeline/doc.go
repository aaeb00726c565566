// Package pipeline is the push-based, morsel-driven runtime on which all operators are built. See Leis and others,
// "Morsel-Driven Parallelism".
//
// An operator is given a [Demand], which says what its parent needs, and an [Output], which is where its rows go. A
// streaming operator puts a [Stage] in front of the output, and runs its input. A pipeline breaker, such as a sort,
// runs its input into a sink of its own ([NewOutput]), and then starts a new pipeline with [Runtime.Scan] or
// [Runtime.Drive]. Stages and sinks are compiled once for each [Worker] into a [Push], which is called for each batch.
//
// Operators run their inputs through a [Runner], and so do not know each other.
package pipeline
