package vecexec

import "github.com/rellab-db/rellab/vecexec/internal/pipeline"

// Features is a set of the executor's short cuts. None of them changes a result.
type Features = pipeline.Features

// The features.
const (
	// RuntimeFilters pass the keys of a join's build side to the scans below its probe side.
	RuntimeFilters = pipeline.RuntimeFilters
	// BlockSkipping leaves out the blocks of a table in memory whose bounds rule out all their rows.
	BlockSkipping = pipeline.BlockSkipping
)

// FeatureNamed has each feature under the name by which a benchmark switches it off.
var FeatureNamed = map[string]Features{"runtime-filters": RuntimeFilters, "block-skipping": BlockSkipping}
