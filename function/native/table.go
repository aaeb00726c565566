package native

import (
	"iter"
	"slices"

	"github.com/rellab-db/rellab/function"
	"github.com/rellab-db/rellab/vector"
)

// Table1 returns a table function of one argument. It has one column, named as the function is.
func Table1[A, R Value](name string, f func(A) iter.Seq[R]) *function.Table {
	return table(name, []vector.Type{TypeOf[A]()}, func(args []*vector.Vector) func(int) iter.Seq[R] {
		a := new(column[A]).read(args[0])
		return func(row int) iter.Seq[R] { return f(a[row]) }
	})
}

// Table2 is Table1 for two arguments.
func Table2[A, B, R Value](name string, f func(A, B) iter.Seq[R]) *function.Table {
	return table(name, []vector.Type{TypeOf[A](), TypeOf[B]()}, func(args []*vector.Vector) func(int) iter.Seq[R] {
		a, b := new(column[A]).read(args[0]), new(column[B]).read(args[1])
		return func(row int) iter.Seq[R] { return f(a[row], b[row]) }
	})
}

// Table3 is Table1 for three arguments.
func Table3[A, B, C, R Value](name string, f func(A, B, C) iter.Seq[R]) *function.Table {
	return table(name, []vector.Type{TypeOf[A](), TypeOf[B](), TypeOf[C]()}, func(args []*vector.Vector) func(int) iter.Seq[R] {
		a, b, c := new(column[A]).read(args[0]), new(column[B]).read(args[1]), new(column[C]).read(args[2])
		return func(row int) iter.Seq[R] { return f(a[row], b[row], c[row]) }
	})
}

// Pairs returns a table function of one argument with two columns, such as a key and a value.
func Pairs[A, K, V Value](name, first, second string, f func(A) iter.Seq2[K, V]) *function.Table {
	t := newTable(name, []vector.Type{TypeOf[A]()}, vector.Field{Name: first, Type: TypeOf[K]()}, vector.Field{Name: second, Type: TypeOf[V]()})
	t.Run = func(args []*vector.Vector, n int, emit func([]int32, []*vector.Vector) error) error {
		a, keys, values := new(column[A]).read(args[0]), newPending[K](), newPending[V]()
		return expand(t, args, n, emit, []flusher{keys, values}, func(row int, added func() bool) {
			for key, value := range f(a[row]) {
				keys.add(key)
				values.add(value)
				if !added() {
					return
				}
			}
		})
	}
	return t
}

func newTable(name string, params []vector.Type, columns ...vector.Field) *function.Table {
	return &function.Table{Signature: function.Signature{Name: name, Params: params, Traits: function.Strict}, Columns: columns}
}

func table[R Value](name string, params []vector.Type, read func([]*vector.Vector) func(row int) iter.Seq[R]) *function.Table {
	t := newTable(name, params, vector.Field{Name: name, Type: TypeOf[R]()})
	t.Run = func(args []*vector.Vector, n int, emit func([]int32, []*vector.Vector) error) error {
		sequence, values := read(args), newPending[R]()
		return expand(t, args, n, emit, []flusher{values}, func(row int, added func() bool) {
			for value := range sequence(row) {
				values.add(value)
				if !added() {
					return
				}
			}
		})
	}
	return t
}

type flusher interface {
	flush() (*vector.Vector, error)
}

// pending is the values of one column that are not emitted yet.
type pending[T Value] struct {
	values []T
	// copies is set for texts and bytes, whose memory an iterator may use again once it has yielded them.
	copies bool
}

func newPending[T Value]() *pending[T] { return &pending[T]{copies: TypeOf[T]().IsBytes()} }

func (p *pending[T]) add(x T) {
	if p.copies {
		x = keep(x)
	}
	p.values = append(p.values, x)
}

func (p *pending[T]) flush() (*vector.Vector, error) {
	values := p.values
	p.values = values[:0]
	return vectorOf(values)
}

// expand calls produce for each row without a NULL. produce calls added after each row that it adds to columns, and stops on false.
func expand(t *function.Table, args []*vector.Vector, n int, emit func([]int32, []*vector.Vector) error, columns []flusher, produce func(row int, added func() bool)) (err error) {
	var origins []int32
	flush := func() {
		vectors := make([]*vector.Vector, len(columns))
		for i := 0; i < len(columns) && err == nil; i++ {
			vectors[i], err = columns[i].flush()
			vectors[i].Type = t.Columns[i].Type
		}
		if err == nil {
			err = emit(origins, vectors)
		}
		origins = origins[:0]
	}
	for row := 0; row < n && err == nil; row++ {
		if !slices.ContainsFunc(args, func(arg *vector.Vector) bool { return arg.IsNull(row) }) {
			produce(row, func() bool {
				origins = append(origins, int32(row))
				if len(origins) == vector.BatchSize {
					flush()
				}
				return err == nil
			})
		}
	}
	flush()
	return err
}
