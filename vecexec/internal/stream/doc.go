// Package stream runs plans over streams.
//
// [Run] cuts the plan at each [algebra.Timed]. What lies between two cuts is a route: it keeps no state, and the
// [Host] runs it as an ordinary plan on each chunk that arrives. Each Timed becomes an operator with state, such as
// the open windows of an aggregation, which emits its rows once the watermark has passed them.
//
//	feed ─▶ route ─▶ inlet ─▶ operator ─▶ route ─▶ … ─▶ result
//
// A feed reads one source and computes its watermark. An inlet is one input of an operator, and drops late rows.
// A bound is how far an inlet's event time is complete. A row's floor is the bound at the moment when it arrived.
package stream
