package eval

import (
	"github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/function"
	"github.com/rellab-db/rellab/internal/selection"
	"github.com/rellab-db/rellab/vector"
)

// inSlices wraps the kernel of a function that makes texts or lists, or compares lists. A batch of large values is
// computed a few rows at a time, and refused once the results exceed the budget.
func (b *Batch) inSlices(fn *function.Scalar, kernel function.Kernel) function.Kernel {
	return func(out *vector.Vector, args []*vector.Vector, n int) error {
		size := 0
		if fn.Allocates != nil {
			size = fn.Allocates(args)
		} else { // It may copy its arguments, or only a little of them.
			for _, arg := range args {
				size += arg.Footprint()
			}
		}
		if size <= b.usage.Scratch {
			return kernel(out, args, n)
		}
		var parts []*vector.Vector
		some, step, copied := make([]*vector.Vector, len(args)), max(1, n/(size/b.usage.Scratch+1)), 0
		for from := 0; from < n; from += step {
			to := min(n, from+step)
			for i, arg := range args {
				some[i] = arg.Slice(from, to)
			}
			if fn.Allocates != nil {
				if err := b.check(copied + fn.Allocates(some)); err != nil {
					return err
				}
			}
			if err := kernel(out, some, to-from); err != nil || to-from == n {
				return err
			}
			part := out.Take(selection.All(to - from))
			if !part.Stable || part.Type.IsNested() {
				copied += part.Footprint()
				if err := b.check(copied); err != nil {
					return err
				}
				part = part.Compacted()
			}
			parts = append(parts, part)
		}
		out.View(vector.Concat(out.Type, parts), 0, n)
		return nil
	}
}

// comparesNested reports whether a call compares lists or structs, for which it writes each row out as a key.
func comparesNested(call *algebra.Call) bool {
	op := call.Fn.Op
	return (op.IsComparison() || op == function.OpSame || op == function.OpIn) && call.Args[0].Type().IsNested()
}
