// Package generate makes seeded workloads for benchmarks.
//
// [Queries] writes joins on data of your own. [Joins] makes tables with skew and correlation, with chain, star, cycle and
// clique joins over them, and [Graph] makes a skewed graph with patterns to count in it.
package generate
