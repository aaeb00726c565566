// Package parallel runs numbered tasks on the threads of a query, and turns their panics into errors.
package parallel
