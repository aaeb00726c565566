// Package generate makes a seeded workload for benchmarks. [Joins] describes tables with skew and correlation, and
// chain, star, cycle and clique joins over them. Start from [DefaultJoins], and call [Joins.Create].
package generate
