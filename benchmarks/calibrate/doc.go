// Package calibrate fits the cost model's weights to the machine that it runs on.
//
// It makes tables, times small plans that each stress a few steps of the executor, and
// finds the non-negative weights under which costs, given true row counts, come closest
// to the times.
package calibrate
