// Package memory accounts for the memory that queries hold.
//
// A [Pool] has a limit, and several queries may share it. Each operator counts its state on an [Account] of the pool.
// [Account.Add] tells an operator when to spill, and [Account.Require] fails with an [Error] when state that cannot
// be spilled exceeds the limit. The package only counts: it allocates nothing, and Go's collector frees everything.
package memory
