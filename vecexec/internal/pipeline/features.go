package pipeline

// Features is a set of the executor's short cuts, which a benchmark can switch off.
type Features uint8

// The features.
const (
	// RuntimeFilters pass the keys of a join's build side to the scans below its probe side.
	RuntimeFilters Features = 1 << iota
	// BlockSkipping leaves out the blocks of a table in memory whose bounds rule out all their rows.
	BlockSkipping
)

// SwitchOff must be called before any pipeline has started.
func (rt *Runtime) SwitchOff(features Features) { rt.without = features }

// Uses reports whether a feature is on.
func (rt *Runtime) Uses(feature Features) bool { return rt.without&feature == 0 }
