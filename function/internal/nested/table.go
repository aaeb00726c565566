package nested

import (
	"errors"
	"iter"

	"github.com/rellab-db/rellab/function"
	"github.com/rellab-db/rellab/function/internal/library"
	"github.com/rellab-db/rellab/function/native"
	"github.com/rellab-db/rellab/vector"
)

func addTables(s library.Section[*function.Table]) {
	s.Generic("unnest", "(T[], …)", "A row for each element. Several lists stand side by side, and the shorter ones are padded with NULLs.", 1, library.Many, bindUnnest)
	s.Generic("generate_series", "(integer, integer [, integer])", "The numbers from the first to the second, by 1 or a step.", 2, 3, bindSeries("generate_series", true))
	s.Generic("range", "([integer,] integer [, integer])", "As generate_series without the last number, and from 0 if there is one argument.", 1, 3, bindSeries("range", false))
}

func bindUnnest(args []function.Arg) (*function.Table, error) {
	f := &function.Table{Signature: function.Signature{Params: library.Types(args)}, Run: unnest}
	for _, arg := range args {
		if arg.Type.Kind != vector.KindList {
			return nil, nil
		}
		f.Columns = append(f.Columns, vector.Field{Name: "unnest", Type: arg.Type.Element()})
	}
	return f, nil
}

func unnest(lists []*vector.Vector, n int, emit func([]int32, []*vector.Vector) error) error {
	var origins []int32
	elements, columns := make([][]int32, len(lists)), make([]*vector.Vector, len(lists))
	flush := func() error {
		for i, list := range lists {
			columns[i] = &vector.Vector{Type: list.Type.Element()}
			columns[i].GatherOrNull(list.Children[0], elements[i])
			elements[i] = elements[i][:0]
		}
		rows := origins
		origins = origins[:0]
		return emit(rows, columns)
	}
	for row := range n {
		longest := 0
		for _, list := range lists {
			longest = max(longest, lengthOf(list, row))
		}
		for position := range longest {
			for i, list := range lists {
				element := int32(list.Spans()[row].Start() + position)
				if position >= lengthOf(list, row) {
					element = -1
				}
				elements[i] = append(elements[i], element)
			}
			origins = append(origins, int32(row))
			if len(origins) == vector.BatchSize {
				if err := flush(); err != nil {
					return err
				}
			}
		}
	}
	return flush()
}

func lengthOf(list *vector.Vector, row int) int {
	return list.Spans()[row].Len() * int(vector.Bit(!list.IsNull(row)))
}

func bindSeries(name string, withEnd bool) func([]function.Arg) (*function.Table, error) {
	count := func(from, to, step int64) iter.Seq[int64] {
		return func(yield func(int64) bool) {
			for x := from; (x < to) == (step > 0) && x != to || withEnd && x == to; x += step {
				if !yield(x) || (x+step < x) != (step < 0) {
					return
				}
			}
		}
	}
	return func(args []function.Arg) (f *function.Table, _ error) {
		defer func() { f.Traits |= function.Standard }()
		switch len(args) {
		case 1:
			return native.Table1(name, func(to int64) iter.Seq[int64] { return count(0, to, 1) }), nil
		case 2:
			return native.Table2(name, func(from, to int64) iter.Seq[int64] { return count(from, to, 1) }), nil
		}
		f = native.Table3(name, count)
		run := f.Run
		f.Traits |= function.MayFail
		f.Run = func(args []*vector.Vector, n int, emit func([]int32, []*vector.Vector) error) error {
			for row, step := range args[2].Ints() {
				if step == 0 && !args[2].IsNull(row) {
					return errors.New(name + ": the step must not be 0")
				}
			}
			return run(args, n, emit)
		}
		return f, nil
	}
}
