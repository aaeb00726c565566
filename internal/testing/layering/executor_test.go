package layering

import (
	"slices"
	"strings"
	"testing"
)

// executorLayers is the table under "Executor" in docs/architecture.md. A package may import only those on earlier lines.
var executorLayers = [][]string{
	{"parallel", "memory"},
	{"keys", "order"},
	{"grouping"},
	{"frame"},
	{"pipeline"},
	{"spill"},
	{"join", "aggregation", "sorting", "window"},
	{"stream"},
}

func TestTheExecutorsPackagesAreInOrder(t *testing.T) {
	const internal = "vecexec/internal/"
	lineOf := func(folder string) int {
		return slices.IndexFunc(executorLayers, func(line []string) bool { return slices.Contains(line, strings.TrimPrefix(folder, internal)) })
	}
	for folder, imported := range imports(t) {
		if !strings.HasPrefix(folder, internal) {
			continue
		}
		if lineOf(folder) < 0 {
			t.Errorf("%s has no place among the executor's layers", folder)
		}
		for _, other := range imported {
			if other == "vecexec" || strings.HasPrefix(other, internal) && lineOf(other) >= lineOf(folder) {
				t.Errorf("%s may not import %s", folder, other)
			}
		}
	}
}
