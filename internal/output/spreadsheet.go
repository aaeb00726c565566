package output

import "strings"

// AsText puts an apostrophe before each cell that a spreadsheet would take for a formula, and returns the cells.
func AsText(cells ...string) []string {
	for i, cell := range cells {
		if strings.IndexAny(cell, "=+-@\t\r") == 0 {
			cells[i] = "'" + cell
		}
	}
	return cells
}
