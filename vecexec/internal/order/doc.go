// Package order sorts rows by normalized keys, without comparing values.
//
// [Sort] turns each key into 64-bit words that order as the key does, and radix sorts those. It computes the next
// word only for rows that tie. [Prefixes] gives just a first word, which is enough to prune rows for a top-N.
package order
