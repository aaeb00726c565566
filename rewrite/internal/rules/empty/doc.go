// Package empty has the rules for operators whose inputs have no rows.
package empty
