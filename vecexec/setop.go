package vecexec

import (
	"github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/function"
	"github.com/rellab-db/rellab/function/aggregate"
	"github.com/rellab-db/rellab/vecexec/internal/pipeline"
	"github.com/rellab-db/rellab/vector"
)

func (e *executor) setOp(s *algebra.SetOp, d pipeline.Demand, out pipeline.Output) error {
	d, out = e.runtime.ApplyHere(d, s.Props().Cols, out)
	switch {
	case s.Kind != algebra.Union:
		plan, err := counted(s)
		if err != nil {
			return err
		}
		return e.Run(plan, d, out)
	case !s.All:
		return e.Run(algebra.Distinct(algebra.NewSetOp(algebra.Union, true, s.Columns, s.Branches...)), d, out)
	}
	for _, branch := range s.Branches {
		if err := e.projectItems(branch.Input, algebra.Assign(s.Columns, branch.Columns), d, out); err != nil {
			return err
		}
	}
	return nil
}

// counted rewrites INTERSECT or EXCEPT as a plan that counts how often each input has a row, and then repeats the row
// as often as the result should have it.
func counted(s *algebra.SetOp) (algebra.Rel, error) {
	ids := algebra.IDsAfter(s)
	number := func(x int64) algebra.Expr { return &algebra.Literal{Value: vector.IntValue(vector.BigInt, x)} }
	side := ids.New("", "side", vector.BigInt)
	spec := algebra.AggregateSpec{Keys: s.Columns}
	var branches []algebra.Branch
	for i, branch := range s.Branches {
		tag := ids.Like(side)
		tagged := algebra.Extend(branch.Input, algebra.Item{Col: tag, Expr: number(int64(i))})
		branches = append(branches, algebra.Branch{Input: tagged, Columns: append([]*algebra.Column{tag}, branch.Columns...)})
		spec.Calls = append(spec.Calls, algebra.AggregateCall{
			Col: ids.New("", "count", vector.BigInt), Fn: aggregate.Count(),
			Where: algebra.Conjuncts{algebra.Compare(function.OpEq, side, number(int64(i)))},
		})
	}
	both := algebra.NewSetOp(algebra.Union, true, append([]*algebra.Column{side}, s.Columns...), branches...)
	counts, left, right := algebra.NewAggregate(spec, both), spec.Calls[0].Col, spec.Calls[1].Col
	if !s.All {
		op := function.OpGt
		if s.Kind == algebra.Except {
			op = function.OpEq
		}
		where := algebra.Conjuncts{algebra.Compare(function.OpGt, left, number(0)), algebra.Compare(op, right, number(0))}
		return algebra.NewFilter(counts, where), nil
	}
	times := algebra.If(algebra.Compare(function.OpLt, left, right), left, right)
	if s.Kind == algebra.Except {
		subtract, err := function.Arithmetic(function.OpSubtract, vector.BigInt, vector.BigInt)
		if err != nil {
			return nil, err
		}
		times = algebra.NewCall(subtract, left, right)
	}
	return algebra.NewExpand(counts, repeat, []algebra.Expr{times}, nil, nil), nil
}

// repeat yields as many rows, of no columns, as its argument says.
var repeat = &function.Table{
	Signature: function.Signature{Name: "repeat", Params: []vector.Type{vector.BigInt}},
	Run: func(args []*vector.Vector, _ int, emit func([]int32, []*vector.Vector) error) error {
		var origins []int32
		for row, times := range args[0].Ints() {
			for range times {
				origins = append(origins, int32(row))
				if len(origins) == vector.BatchSize {
					if err := emit(origins, nil); err != nil {
						return err
					}
					origins = origins[:0]
				}
			}
		}
		return emit(origins, nil)
	},
}
