package vecexec

import (
	"github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/internal/eval"
	"github.com/rellab-db/rellab/vector"
)

func (e *executor) project(p *algebra.Project, d demand, out output) error {
	return e.projectItems(p.Input, p.Items, d, out)
}

// projectItems computes only the items that are read.
func (e *executor) projectItems(input algebra.Rel, items []algebra.Item, d demand, out output) error {
	origins := make(map[algebra.ID]*algebra.Column)
	var copied algebra.ColSet
	for _, item := range items {
		if origin, ok := item.Expr.(*algebra.Column); ok && len(d.filters) > 0 {
			origins[item.Col.ID], copied = origin, copied.With(item.Col.ID)
		}
	}
	d, out = e.applyHere(d, copied, out)
	below := demand{filters: moveFilters(d.filters, func(c *algebra.Column) *algebra.Column { return origins[c.ID] })}
	var added []algebra.Item
	for _, item := range items {
		if d.cols.Has(item.Col.ID) {
			below.cols = below.cols.Union(item.Expr.Cols())
			if !item.Passes() {
				added = append(added, item)
			}
		}
	}
	if len(added) > 0 {
		out = out.after(e.extending(added))
	}
	return e.run(input, below, out)
}

// extending returns the stage that adds columns.
func (e *executor) extending(items []algebra.Item) stage {
	return func(w *worker, in *eval.Batch, next consumer) push {
		extended := eval.NewBatch(in)
		var exprs []algebra.Expr
		var columns []*eval.Column
		for _, item := range items {
			if origin, ok := item.Expr.(*algebra.Column); ok {
				extended.Alias(item.Col, origin)
			} else {
				exprs, columns = append(exprs, item.Expr), append(columns, extended.Add(item.Col, nil))
			}
		}
		list, pass := in.CompileList(exprs), next(w, extended)
		extend := func(rows []int32, vectors []*vector.Vector) error {
			for i, column := range columns {
				column.Source = vectors[i]
			}
			extended.Pick(rows)
			return pass()
		}
		compile := func(part *eval.Batch) func() ([]*vector.Vector, error) { return part.CompileList(exprs).Eval }
		return func() error {
			vectors, err := list.Eval()
			if err != nil {
				return retryInParts(e, in, err, compile, extend)
			}
			return extend(nil, vectors)
		}
	}
}
