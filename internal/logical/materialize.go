package logical

import "github.com/rellab-db/rellab/algebra"

// Materialize returns a scan, with the columns of r, of a new shared copy of r, which is closed.
func Materialize(name string, r algebra.Rel, ids *algebra.IDs) *algebra.SharedScan {
	plan := algebra.Copy(r, ids)
	return algebra.NewSharedScan(&algebra.Shared{Name: name, Plan: plan}, r.Props().Output, plan.Props().Output)
}

// CanMaterialize reports whether a rule may put the inputs of r behind [Materialize]: r is closed, is of no stream, and
// reads nothing of another engine, which might run it whole.
func CanMaterialize(r algebra.Rel) bool {
	return r.Props().IsClosed() && !r.Props().Streams && !algebra.Contains(r, func(r algebra.Rel) bool { return algebra.RunnerOf(r) != nil })
}
