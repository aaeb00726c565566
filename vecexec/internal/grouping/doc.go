// Package grouping holds the state of an aggregation. Each thread aggregates into
// [Groups] of its own, and [Combine] merges those, partition by partition.
package grouping
