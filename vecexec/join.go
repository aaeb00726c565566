package vecexec

import (
	"github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/internal/joinmethod"
	"github.com/rellab-db/rellab/vecexec/internal/multiway"
	"github.com/rellab-db/rellab/vecexec/internal/pipeline"
)

// join applies what cannot be pushed below a join, and then runs it.
func (e *executor) join(r *algebra.Join, d pipeline.Demand, out pipeline.Output) error {
	var passable algebra.ColSet
	for _, side := range [...]algebra.Side{algebra.Left, algebra.Right} {
		if !r.Kind.Pads(side) && (side == algebra.Left || !r.IsDependent()) {
			passable = passable.Union(r.Input(side).Props().Cols)
		}
	}
	d, out = e.runtime.ApplyHere(d, passable, out)
	if r.IsDependent() {
		return e.dependentJoin(r, d, out)
	}
	// Only binary joins have the rows that a profile counts.
	if m := joinmethod.MultiwayOf(r); m != nil && !e.profile.countsAllRows() {
		if hasRun, err := (multiway.Executor{Runtime: e.runtime, Spills: e.spills, Inputs: e}).Run(m, d, out); hasRun || err != nil {
			return err
		}
	}
	return e.joins.Run(r, d, out)
}

// dependentJoin follows the definition: for each left row, it substitutes that row's values into the right input, and
// runs it. It is slow, and the optimizer leaves no such joins.
func (e *executor) dependentJoin(j *algebra.Join, d pipeline.Demand, out pipeline.Output) error {
	account := e.runtime.NewAccount("a dependent join")
	defer account.Release()
	columns := d.Cols.Union(j.Props().Uses).Union(j.Right.Props().Outer).Pick(j.Left.Props().Output)
	left, err := e.spills.Materialize(account, e, j.Left, columns, d.Filters)
	if err != nil {
		return err
	}
	// Each row has a plan of its own, so nothing that is built for one serves another.
	defer e.joins.SuspendCache()()
	d.Filters = nil
	spec := j.JoinSpec
	spec.Build = algebra.Right
	for row := range left.Len {
		values := make([]algebra.Expr, len(left.Schema))
		for i, v := range left.Columns {
			values[i] = &algebra.Literal{Value: v.Value(row)}
		}
		right := algebra.Bind(j.Right, j.Left.Props().Cols, func(c *algebra.Column) algebra.Expr { return values[pipeline.IndexOf(left.Schema, c)] })
		e.profile.attribute(right, j.Right)
		one := algebra.NewValues(left.Schema, [][]algebra.Expr{values})
		if err := e.join(algebra.NewJoin(spec, one, right), d, out); err != nil {
			return err
		}
	}
	return nil
}
