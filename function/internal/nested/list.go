// Package nested has the functions on lists. Positions count from 1.
package nested

import (
	"slices"
	"strings"

	"github.com/rellab-db/rellab/function"
	"github.com/rellab-db/rellab/function/internal/library"
	"github.com/rellab-db/rellab/vector"
)

// Add adds the functions to a registry.
func Add(r *function.Registry) {
	addTables(library.Section[*function.Table]{Family: &r.Tables, Topic: "Table functions"})
	s := library.Scalars{Family: &r.Scalars, Topic: "Lists"}
	s.Generic("list_value", "(T, …) → T[]", "ARRAY[…]: the list of its arguments.", 0, library.Many, bindList)
	s.Generic("cardinality array_length len length", "(T[]) → bigint", "The number of elements.", 1, 1, onList(func(list vector.Type) *function.Scalar {
		return library.Kernel(function.Strict, cardinality, vector.BigInt, list)
	}))
	s.Generic("array_length", "(T[], 1) → bigint", "The number of elements, but NULL for an empty list.", 2, 2, onList(func(list vector.Type) *function.Scalar {
		return library.Kernel(function.Strict|function.MakesNulls|function.Costly, dimensionLength, vector.BigInt, list, vector.BigInt)
	}))
	s.Generic("list_extract list_element", "(T[], bigint) → T", "list[n]: the element at a position, or NULL.", 2, 2, onList(func(list vector.Type) *function.Scalar {
		return library.Kernel(function.Strict|function.MakesNulls, element, list.Element(), list, vector.BigInt)
	}))
	s.Generic("list_slice", "(T[], bigint, bigint) → T[]", "list[from:to]: the elements between two positions.", 3, 3, onList(func(list vector.Type) *function.Scalar {
		return library.Kernel(function.Strict, slice, list, list, vector.BigInt, vector.BigInt)
	}))
	s.Generic("array_position list_position", "(T[], T) → bigint", "Where a value first stands, or NULL.", 2, 2,
		searching(positionIn))
	s.Generic("list_contains array_contains", "(T[], T) → boolean", "Whether a value stands in the list.", 2, 2, searching(contains))
	s.Generic("equals_any", "(T[], T) → boolean", "value = ANY (list): as list_contains, but NULL where a NULL might be the value, and FALSE for an empty list.", 2, 2, searching(equalsAny))
	s.Generic("compares_any", "(T[], T, text) → boolean", "value < ANY (list), or another comparison: the last argument is one of '=', '<>', '<', '<=', '>' and '>='.", 3, 3, bindComparesAny)
	s.Generic("array_append list_append ||", "(T[], T) → T[]", "With a value at the end.", 2, 2, editing(0,
		func(list, value vector.Value) vector.Value {
			return vector.NestedValue(list.Type, append(list.Items(), value)...)
		}))
	s.Generic("array_prepend list_prepend ||", "(T, T[]) → T[]", "With a value at the start.", 2, 2, editing(1,
		func(list, value vector.Value) vector.Value {
			return vector.NestedValue(list.Type, slices.Insert(list.Items(), 0, value)...)
		}))
	s.Generic("array_remove", "(T[], T) → T[]", "Without the elements that equal a value.", 2, 2, editing(0, remove))
	s.Generic("array_cat list_concat ||", "(T[], T[]) → T[]", "One list after the other.", 2, 2, bindConcatenation)
	s.Generic("array_to_string", "(T[], text) → text", "The elements that are not NULL, with a separator between.", 2, 2, onList(func(list vector.Type) *function.Scalar {
		f := library.ByValue(function.Strict, join, vector.Text, list, vector.Text)
		f.Allocates = joinedBytes
		return f
	}))
	s.Add("string_to_array string_split", "The texts between a delimiter.",
		library.Growing(library.Kernel(function.Strict|function.Costly, split, vector.List(vector.Text), vector.Text, vector.Text), splitBytes))
}

type binder = func([]function.Arg) (*function.Scalar, error)

func onList(bind func(list vector.Type) *function.Scalar) binder {
	return func(args []function.Arg) (*function.Scalar, error) {
		if args[0].Type.Kind != vector.KindList {
			return nil, nil
		}
		return bind(args[0].Type), nil
	}
}

// editing binds a function that makes another list of the one at a position, and of a value that could be in it.
func editing(position int, edit func(list, value vector.Value) vector.Value) binder {
	return func(args []function.Arg) (*function.Scalar, error) {
		if args[position].Type.Kind != vector.KindList {
			return nil, nil
		}
		element, ok := function.Common(function.Arg{Type: args[position].Type.Element()}, args[1-position])
		if !ok {
			return nil, nil
		}
		params := []vector.Type{element, element}
		params[position] = vector.List(element)
		return library.ByValue(0, func(args []vector.Value) (vector.Value, error) { return edit(args[position], args[1-position]), nil }, params[position], params...), nil
	}
}

func remove(list, value vector.Value) vector.Value {
	if list.IsNull() {
		return list
	}
	return vector.NestedValue(list.Type, slices.DeleteFunc(list.Items(), func(item vector.Value) bool { return item.Compare(value) == 0 })...)
}

func bindList(args []function.Arg) (*function.Scalar, error) {
	element, ok := function.Common(args...)
	if !ok {
		return nil, nil
	}
	f := library.Kernel(function.NeverNull|function.Costly, listOf, vector.List(element), slices.Repeat([]vector.Type{element}, len(args))...)
	f.Allocates = library.CopiedBytes
	return f, nil
}

func listOf(out *vector.Vector, args []*vector.Vector, n int) error {
	function.Start(out, nil, n)
	rows := make([]int32, 0, n*len(args))
	for row := range n {
		out.Spans()[row] = vector.NewSpan(len(rows), len(args))
		for i := range args {
			rows = append(rows, int32(i*n+row))
		}
	}
	out.Children = []*vector.Vector{vector.Concat(out.Type.Element(), args).Take(rows)}
	return nil
}

func bindConcatenation(args []function.Arg) (*function.Scalar, error) {
	list, ok := function.Common(args...)
	if !ok || list.Kind != vector.KindList {
		return nil, nil
	}
	return library.ByValue(0, func(args []vector.Value) (vector.Value, error) {
		if args[0].IsNull() {
			return args[1], nil
		}
		return vector.NestedValue(list, slices.Concat(args[0].Items(), args[1].Items())...), nil
	}, list, list, list), nil
}

func cardinality(out *vector.Vector, args []*vector.Vector, n int) error {
	function.Start(out, args, n)
	for row, span := range args[0].Spans() {
		out.Ints()[row] = int64(span.Len())
	}
	return nil
}

func dimensionLength(out *vector.Vector, args []*vector.Vector, n int) error {
	function.Start(out, args, n)
	for row, span := range args[0].Spans() {
		out.Ints()[row] = int64(span.Len())
		if span.Len() == 0 || args[1].Ints()[row] != 1 {
			out.SetNull(row)
		}
	}
	return nil
}

func element(out *vector.Vector, args []*vector.Vector, n int) error {
	rows := make([]int32, n)
	for row, span := range args[0].Spans() {
		rows[row] = -1
		if position := args[1].Ints()[row]; 1 <= position && position <= int64(span.Len()) && !args[0].IsNull(row) && !args[1].IsNull(row) {
			rows[row] = int32(span.Start() + int(position) - 1)
		}
	}
	out.GatherOrNull(args[0].Children[0], rows)
	return nil
}

func slice(out *vector.Vector, args []*vector.Vector, n int) error {
	function.Start(out, args, n)
	out.Children = args[0].Children
	for row, span := range args[0].Spans() {
		length := int64(span.Len())
		from := min(max(args[1].Ints()[row], 1)-1, length)
		out.Spans()[row] = vector.NewSpan(span.Start()+int(from), int(min(max(args[2].Ints()[row], from), length)-from))
	}
	return nil
}

func join(args []vector.Value) (vector.Value, error) {
	var texts []string
	for _, item := range args[0].Items() {
		if !item.IsNull() {
			texts = append(texts, item.String())
		}
	}
	return vector.TextValue(strings.Join(texts, args[1].Text())), nil
}

func joinedBytes(args []*vector.Vector) int {
	bytes := library.BoxedBytes(args)
	for row, list := range args[0].Spans() {
		bytes += list.Len() * args[1].Spans()[row].Len()
	}
	return bytes
}

// splitBytes counts a span for each part, or for each byte of a short text. The parts' texts are not copied.
func splitBytes(args []*vector.Vector, row int) float64 {
	const short = 256
	parts := args[0].Spans()[row].Len()
	if parts > short && args[1].Text(row) != "" {
		parts = strings.Count(args[0].Text(row), args[1].Text(row))
	}
	return float64(vector.Spans.Size() * parts)
}

func split(out *vector.Vector, args []*vector.Vector, n int) error {
	function.Start(out, args, n)
	var parts []vector.Span
	for row, text := range args[0].Spans() {
		first := len(parts)
		if start, delimiter := text.Start(), args[1].Text(row); text.Len() > 0 && !out.IsNull(row) && delimiter == "" {
			parts = append(parts, text)
		} else if text.Len() > 0 && !out.IsNull(row) {
			for part := range strings.SplitSeq(text.In(args[0].Heap), delimiter) {
				parts, start = append(parts, vector.NewSpan(start, len(part))), start+len(part)+len(delimiter)
			}
		}
		if len(parts)-first > vector.MaxLength {
			return vector.ErrTooLong
		}
		out.Spans()[row] = vector.NewSpan(first, len(parts)-first)
	}
	elements := vector.Wrap(vector.Text, vector.Spans, parts)
	elements.Heap, elements.Stable = args[0].Heap, args[0].Stable
	out.Children = []*vector.Vector{elements}
	return nil
}
