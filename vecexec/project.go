package vecexec

import (
	"github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/internal/eval"
	"github.com/rellab-db/rellab/vecexec/internal/pipeline"
	"github.com/rellab-db/rellab/vector"
)

func (e *executor) project(p *algebra.Project, d pipeline.Demand, out pipeline.Output) error {
	return e.projectItems(p.Input, p.Items, d, out)
}

// projectItems computes only the items that are read.
func (e *executor) projectItems(input algebra.Rel, items []algebra.Item, d pipeline.Demand, out pipeline.Output) error {
	origins := make(map[algebra.ID]*algebra.Column)
	var copied algebra.ColSet
	for _, item := range items {
		if origin, ok := item.Expr.(*algebra.Column); ok && len(d.Filters) > 0 {
			origins[item.Col.ID], copied = origin, copied.With(item.Col.ID)
		}
	}
	d, out = e.runtime.ApplyHere(d, copied, out)
	below := pipeline.Demand{Filters: pipeline.MoveFilters(d.Filters, func(c *algebra.Column) *algebra.Column { return origins[c.ID] })}
	var added []algebra.Item
	for _, item := range items {
		if d.Cols.Has(item.Col.ID) {
			below.Cols = below.Cols.Union(item.Expr.Cols())
			if !item.Passes() {
				added = append(added, item)
			}
		}
	}
	if len(added) > 0 {
		out = out.After(e.extending(added))
	}
	return e.Run(input, below, out)
}

// extending returns the stage that adds columns.
func (e *executor) extending(items []algebra.Item) pipeline.Stage {
	return func(w *pipeline.Worker, in *eval.Batch, next pipeline.Consumer) pipeline.Push {
		extended := eval.NewBatch(in)
		var exprs []algebra.Expr
		var columns []*eval.Column
		for _, item := range items {
			if origin, ok := item.Expr.(*algebra.Column); ok {
				extended.Alias(item.Col, origin)
			} else {
				exprs = append(exprs, item.Expr)
				columns = append(columns, extended.Add(item.Col, nil))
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
				return pipeline.RetryInParts(e.runtime, in, err, compile, extend)
			}
			return extend(nil, vectors)
		}
	}
}
