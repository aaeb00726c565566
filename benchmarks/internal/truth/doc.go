// Package truth finds the true cardinalities of sub-plans, without producing their rows.
//
// A [Counter] counts an acyclic join by passing counts along its join tree: each subtree sends its parent
// the number of its rows for each value of the key that links them. A message is computed once, and serves every sub-plan
// that has that subtree. A cyclic join is counted by eliminating its keys one after another, as in Abo Khamis, Ngo and Rudra,
// "FAQ: Questions Asked Frequently". Sub-plans with other predicates go to the optimizer and the executor.
// A [Cache] keeps the counts between runs.
package truth
