package datafile

import (
	"fmt"

	"github.com/rellab-db/rellab/vector"
)

// DistinctNames numbers the repeats of a name, since a reader would keep only one of two equal keys or columns.
func DistinctNames(fields []vector.Field) []string {
	taken, uses := make(map[string]bool), make(map[string]int)
	for _, field := range fields {
		taken[field.Name] = true
	}
	names := make([]string, len(fields))
	for i, field := range fields {
		names[i] = field.Name
		for uses[field.Name]++; uses[field.Name] > 1; uses[field.Name]++ {
			names[i] = fmt.Sprint(field.Name, "_", uses[field.Name])
			if !taken[names[i]] {
				break
			}
		}
		taken[names[i]] = true
	}
	return names
}
