package nested

import (
	"errors"

	"github.com/rellab-db/rellab/function"
	"github.com/rellab-db/rellab/function/internal/library"
	"github.com/rellab-db/rellab/vector"
)

func bindComparesAny(args []function.Arg) (*function.Scalar, error) {
	word, _ := library.Word(args[2])
	for op := function.OpEq; op.IsComparison(); op++ {
		if op.String() == word {
			return searching(func(params ...vector.Type) *function.Scalar { return comparesAny(op, append(params, vector.Text)...) })(args)
		}
	}
	return nil, errors.New("the last argument of compares_any must be one of '=', '<>', '<', '<=', '>' and '>='")
}

// comparesAny is value op ANY (list). Any comparison but = holds for some element if it holds for the least or for the greatest.
func comparesAny(op function.Op, params ...vector.Type) *function.Scalar {
	if op == function.OpEq {
		return equalsAny(params...)
	}
	// holds is indexed by the sign of element - value, plus one.
	holds := [3]bool{
		op == function.OpNe || op == function.OpGt || op == function.OpGe,
		op == function.OpLe || op == function.OpGe,
		op == function.OpNe || op == function.OpLt || op == function.OpLe,
	}
	return library.Kernel(function.MakesNulls|function.Costly, func(out *vector.Vector, args []*vector.Vector, n int) error {
		function.Start(out, args[:1], n)
		elements, values := args[0].Children[0], args[1]
		extremesOf, order := extremesAmong(elements), vector.Comparer(elements, values)
		for row, span := range args[0].Spans() {
			out.Ints()[row] = 0
			if out.IsNull(row) || span.Len() == 0 {
				continue
			}
			switch e := extremesOf(span); {
			case values.IsNull(row):
				out.SetNull(row)
			case e.least >= 0 && (holds[order(e.least, row)+1] || holds[order(e.greatest, row)+1]):
				out.Ints()[row] = 1
			case e.hasNull:
				out.SetNull(row)
			}
		}
		return nil
	}, vector.Boolean, params...)
}

// extremes has the places of a list's least and greatest element, or -1 if all are NULL.
type extremes struct {
	least, greatest int
	hasNull         bool
}

// extremesAmong returns the function that finds the extremes of a list. It reads a long list once, however many rows share it.
func extremesAmong(elements *vector.Vector) func(vector.Span) extremes {
	order, known := vector.Comparer(elements, elements), make(map[vector.Span]extremes)
	return func(span vector.Span) extremes {
		if e, ok := known[span]; ok {
			return e
		}
		e := extremes{least: -1, greatest: -1}
		for i := span.Start(); i < span.End(); i++ {
			switch {
			case elements.IsNull(i):
				e.hasNull = true
			case e.least < 0:
				e.least, e.greatest = i, i
			case order(i, e.least) < 0:
				e.least = i
			case order(i, e.greatest) > 0:
				e.greatest = i
			}
		}
		if span.Len() >= longList {
			known[span] = e
		}
		return e
	}
}
