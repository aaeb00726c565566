package join

import (
	"errors"

	"github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/internal/eval"
	"github.com/rellab-db/rellab/vecexec/internal/pipeline"
)

var errRowFound = errors.New("the input has a row")

// buildError returns the error of a join's build side, unless the probe side is empty and the build side is not
// preserved. So a subquery that no row reaches does not fail the query, although it runs first.
func (e *Executor) buildError(j *algebra.Join, build algebra.Side, failure error) error {
	if j.Kind.Preserves(build) {
		return failure
	}
	stop := func(*pipeline.Worker, *eval.Batch) pipeline.Push { return func() error { return errRowFound } }
	if e.Inputs.Run(j.Input(build.Other()), pipeline.Demand{}, pipeline.NewOutput(stop, nil)) != nil {
		return failure
	}
	return nil
}
