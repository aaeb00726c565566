// Package limits has the rules that make a top-N of a sort and a limit, and move it down.
package limits
