// Package columns has the rules that merge and move projections, and that drop the
// columns that nothing reads.
package columns
