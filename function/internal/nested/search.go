package nested

import (
	"github.com/rellab-db/rellab/function"
	"github.com/rellab-db/rellab/function/internal/library"
	"github.com/rellab-db/rellab/vector"
)

// searching binds a function that looks for a value in a list. Neither is cast if = could compare them as they are.
func searching(bind func(params ...vector.Type) *function.Scalar) binder {
	return func(args []function.Arg) (*function.Scalar, error) {
		if args[0].Type.Kind != vector.KindList {
			return nil, nil
		}
		element, value, ok := function.Comparable(function.Arg{Type: args[0].Type.Element()}, args[1])
		if !ok {
			return nil, nil
		}
		return bind(vector.List(element), value), nil
	}
}

// finding is where a row's value, NULL or not, first stands in its list, from 1. That is 0 if nowhere, and then hasNull tells of the whole list.
type finding struct {
	place   int
	hasNull bool
}

// longList is the length from which it pays to read a list once for all the rows that share it.
const longList = 64

// search looks for each row's value in its list. A join can give many rows the same long list, which is then read once for all of them.
func search(args []*vector.Vector) []finding {
	const many = 16
	lists, elements, values := args[0], args[0].Children[0], args[1]
	found, order, sharing := make([]finding, lists.Len), vector.Comparer(elements, values), make(map[vector.Span][]int)
	scan := func(span vector.Span, row int) (f finding) {
		seeksNull := values.IsNull(row)
		for i := span.Start(); i < span.End() && f.place == 0; i++ {
			isNull := elements.IsNull(i)
			f.hasNull = f.hasNull || isNull
			if isNull == seeksNull && (isNull || order(i, row) == 0) {
				f.place = i - span.Start() + 1
			}
		}
		return f
	}
	for row, span := range lists.Spans() {
		switch {
		case lists.IsNull(row):
		case span.Len() < longList:
			found[row] = scan(span, row)
		default:
			sharing[span] = append(sharing[span], row)
		}
	}
	for span, rows := range sharing {
		if len(rows) >= many {
			searchTogether(found, elements, values, span, rows)
			continue
		}
		for _, row := range rows {
			found[row] = scan(span, row)
		}
	}
	return found
}

// searchTogether looks each element of one list up among the values of some rows.
func searchTogether(found []finding, elements, values *vector.Vector, span vector.Span, rows []int) {
	var key []byte
	waiting, hasNull := make(map[string][]int, len(rows)), false
	for _, row := range rows {
		key = values.AppendKey(key[:0], row)
		waiting[string(key)] = append(waiting[string(key)], row)
	}
	for i := span.Start(); i < span.End() && len(waiting) > 0; i++ {
		key, hasNull = elements.AppendKey(key[:0], i), hasNull || elements.IsNull(i)
		if equal := waiting[string(key)]; equal != nil {
			for _, row := range equal {
				found[row].place = i - span.Start() + 1
			}
			delete(waiting, string(key))
		}
	}
	for _, row := range rows {
		found[row].hasNull = hasNull
	}
}

func positionIn(params ...vector.Type) *function.Scalar {
	return library.Kernel(function.MakesNulls|function.Costly, func(out *vector.Vector, args []*vector.Vector, n int) error {
		function.Start(out, nil, n)
		for row, f := range search(args) {
			out.Ints()[row] = int64(f.place)
			if f.place == 0 {
				out.SetNull(row)
			}
		}
		return nil
	}, vector.BigInt, params...)
}

func contains(params ...vector.Type) *function.Scalar {
	return library.Kernel(function.Strict|function.Costly, func(out *vector.Vector, args []*vector.Vector, n int) error {
		function.Start(out, args, n)
		for row, f := range search(args) {
			out.Ints()[row] = vector.Bit(f.place > 0)
		}
		return nil
	}, vector.Boolean, params...)
}

func equalsAny(params ...vector.Type) *function.Scalar {
	return library.Kernel(function.MakesNulls|function.Costly, func(out *vector.Vector, args []*vector.Vector, n int) error {
		function.Start(out, args[:1], n)
		for row, f := range search(args) {
			out.Ints()[row] = vector.Bit(f.place > 0)
			if args[0].Spans()[row].Len() > 0 && (args[1].IsNull(row) || f.place == 0 && f.hasNull) {
				out.SetNull(row)
			}
		}
		return nil
	}, vector.Boolean, params...)
}
