package refute

import (
	"context"
	"errors"

	"github.com/rellab-db/rellab/verify/smalldb"
)

// Failure is a database on which one plan fails, and the other does not.
type Failure struct {
	// Plan is the position of the one that fails.
	Plan  int
	Err   error
	Setup []string
}

// noteFailure looks into the first few databases on which a plan fails.
func (s *Search) noteFailure(ctx context.Context, d smalldb.Database, plan int) {
	const mostLooks = 100
	s.failures++
	if s.Failure != nil || s.failures > mostLooks {
		return
	}
	var fault error
	failsAlone := func(d smalldb.Database) bool {
		if s.schema.Load(d) != nil {
			return false
		} else if _, err := smalldb.Run(ctx, s.Plans[1-plan], nil); err != nil {
			return false
		}
		// The optimized plan is the one that a user's query would run.
		_, err := smalldb.Run(ctx, s.Optimized[plan], nil)
		if err == nil || ctx.Err() != nil || errors.Is(err, smalldb.ErrTooManyRows) {
			return false
		}
		fault = err
		return true
	}
	if failsAlone(d) {
		d = s.schema.Shrink(d, failsAlone)
		s.Failure = &Failure{plan, fault, s.schema.Statements(d)}
	}
}
