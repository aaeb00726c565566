package layering

// executorLayers is the table under "Executor" in docs/architecture.md. A package may import only those on earlier lines.
var executorLayers = [][]string{
	{"parallel", "memory"},
	{"keys", "order"},
	{"grouping"},
	{"frame"},
	{"pipeline"},
	{"spill"},
	{"join", "multiway", "aggregation", "sorting", "window"},
	{"custom", "stream"},
	{"exectest"},
}
