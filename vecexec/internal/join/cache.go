package join

import (
	"github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/function"
)

// CacheBuildSides makes joins keep their build sides until done is called. It is for a plan that runs many times, as
// in a recursion or over a stream.
func (e *Executor) CacheBuildSides() (done func()) {
	outer := e.builds
	e.builds = make(map[*algebra.Join]*buildSide)
	return func() { e.builds = outer }
}

// isLoopInvariant reports whether a plan has the same rows in every round of a recursion.
func isLoopInvariant(r algebra.Rel) bool {
	return r.Props().IsClosed() && !r.Props().Traits.Has(function.Volatile)
}

// SuspendCache turns the cache of build sides off until resume is called.
func (e *Executor) SuspendCache() (resume func()) {
	outer := e.builds
	e.builds = nil
	return func() { e.builds = outer }
}
