// Package aggregates has the rules that make grouping cheaper.
package aggregates
