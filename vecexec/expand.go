package vecexec

import (
	"github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/internal/eval"
	"github.com/rellab-db/rellab/vecexec/internal/pipeline"
	"github.com/rellab-db/rellab/vector"
)

func (e *executor) expand(x *algebra.Expand, d pipeline.Demand, out pipeline.Output) error {
	d, out = e.runtime.ApplyHere(d, x.Input.Props().Cols, out)
	d.Cols = d.Cols.Union(x.Props().Uses)
	return e.Run(x.Input, d, out.After(func(w *pipeline.Worker, in *eval.Batch, next pipeline.Consumer) pipeline.Push {
		args, expanded := in.CompileList(x.Args), eval.NewBatch(in)
		var columns []*eval.Column
		for _, c := range x.Columns {
			columns = append(columns, expanded.Add(c, nil))
		}
		ordinals := &vector.Vector{Type: vector.BigInt}
		if x.Ordinality != nil {
			expanded.Add(x.Ordinality, ordinals)
		}
		pass := next(w, expanded)
		var last int32
		var ordinal int64
		emit := func(origins []int32, vectors []*vector.Vector) error {
			if err := e.runtime.Team().Context.Err(); err != nil || len(origins) == 0 {
				return err
			}
			for i, column := range columns {
				column.Source = vectors[i]
			}
			if x.Ordinality != nil {
				ordinals.Reset(vector.Ints, len(origins))
				for i, origin := range origins {
					last, ordinal = origin, ordinal*vector.Bit(origin == last)+1
					ordinals.Ints()[i] = ordinal
				}
			}
			expanded.Pick(origins)
			return pass()
		}
		return func() error {
			vectors, err := args.Plain()
			if err != nil {
				return err
			}
			last = -1
			return x.Fn.Run(vectors, in.Len, emit)
		}
	}))
}
