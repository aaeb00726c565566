// Package logical has the operations on plans that several parts of rellab need, and that a user's rule seldom does:
// fixing the clock, materializing a subplan, computing a mean from a sum and a count, and screening a predicate that may fail.
package logical
