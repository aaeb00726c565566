package native

import (
	"errors"
	"slices"

	"github.com/rellab-db/rellab/function"
	"github.com/rellab-db/rellab/vector"
)

// Func0 returns a function of no arguments, which is taken to be volatile.
func Func0[R Value](name string, f func() R) *function.Scalar {
	return scalar(name, function.Volatile, nil, func() loop[R] {
		return func(out *vector.Vector, results []R, _ []*vector.Vector) error {
			return eachRow(out, results, func(int) (R, error) { return f(), nil })
		}
	})
}

// Func1 returns a function of one argument.
func Func1[A, R Value](name string, f func(A) R) *function.Scalar {
	return scalar(name, 0, []vector.Type{TypeOf[A]()}, func() loop[R] {
		var first column[A]
		return func(out *vector.Vector, results []R, args []*vector.Vector) error {
			for i, a := range first.read(args[0]) {
				if !out.IsNull(i) {
					results[i] = f(a)
				}
			}
			return nil
		}
	})
}

// Func2 returns a function of two arguments.
func Func2[A, B, R Value](name string, f func(A, B) R) *function.Scalar {
	return scalar(name, 0, []vector.Type{TypeOf[A](), TypeOf[B]()}, func() loop[R] {
		var first column[A]
		var second column[B]
		return func(out *vector.Vector, results []R, args []*vector.Vector) error {
			a, b := first.read(args[0]), second.read(args[1])
			for i := range results {
				if !out.IsNull(i) {
					results[i] = f(a[i], b[i])
				}
			}
			return nil
		}
	})
}

// Func3 returns a function of three arguments.
func Func3[A, B, C, R Value](name string, f func(A, B, C) R) *function.Scalar {
	return infallible(Checked3(name, func(a A, b B, c C) (R, error) { return f(a, b, c), nil }))
}

// ErrNull is the error with which a checked function makes its result NULL.
var ErrNull = errors.New("the result is NULL")

const checked = function.MayFail | function.MakesNulls

func infallible(f *function.Scalar) *function.Scalar {
	f.Traits &^= checked
	return f
}

// Checked1 returns a function of one argument that may fail. The optimizer never
// moves it to where it would see more rows.
func Checked1[A, R Value](name string, f func(A) (R, error)) *function.Scalar {
	return scalar(name, checked, []vector.Type{TypeOf[A]()}, func() loop[R] {
		var first column[A]
		return func(out *vector.Vector, results []R, args []*vector.Vector) error {
			a := first.read(args[0])
			return eachRow(out, results, func(i int) (R, error) { return f(a[i]) })
		}
	})
}

// Checked2 is Checked1 for two arguments.
func Checked2[A, B, R Value](name string, f func(A, B) (R, error)) *function.Scalar {
	return scalar(name, checked, []vector.Type{TypeOf[A](), TypeOf[B]()}, func() loop[R] {
		var first column[A]
		var second column[B]
		return func(out *vector.Vector, results []R, args []*vector.Vector) error {
			a, b := first.read(args[0]), second.read(args[1])
			return eachRow(out, results, func(i int) (R, error) { return f(a[i], b[i]) })
		}
	})
}

// Checked3 is Checked1 for three arguments.
func Checked3[A, B, C, R Value](name string, f func(A, B, C) (R, error)) *function.Scalar {
	return scalar(name, checked, []vector.Type{TypeOf[A](), TypeOf[B](), TypeOf[C]()}, func() loop[R] {
		var first column[A]
		var second column[B]
		var third column[C]
		return func(out *vector.Vector, results []R, args []*vector.Vector) error {
			a, b, c := first.read(args[0]), second.read(args[1]), third.read(args[2])
			return eachRow(out, results, func(i int) (R, error) { return f(a[i], b[i], c[i]) })
		}
	})
}

// Checked4 is Checked1 for four arguments.
func Checked4[A, B, C, D, R Value](name string, f func(A, B, C, D) (R, error)) *function.Scalar {
	return scalar(name, checked, []vector.Type{TypeOf[A](), TypeOf[B](), TypeOf[C](), TypeOf[D]()}, func() loop[R] {
		var first column[A]
		var second column[B]
		var third column[C]
		var fourth column[D]
		return func(out *vector.Vector, results []R, args []*vector.Vector) error {
			a, b, c, d := first.read(args[0]), second.read(args[1]), third.read(args[2]), fourth.read(args[3])
			return eachRow(out, results, func(i int) (R, error) { return f(a[i], b[i], c[i], d[i]) })
		}
	})
}

// Vector1 returns a function that computes a batch at a time, which saves a call
// for each row. f sets every result and must not write to its arguments. What a
// NULL row holds is arbitrary, and its result is ignored.
func Vector1[A, R Value](name string, f func(results []R, a []A)) *function.Scalar {
	return scalar(name, 0, []vector.Type{TypeOf[A]()}, func() loop[R] {
		var first column[A]
		return func(_ *vector.Vector, results []R, args []*vector.Vector) error {
			f(results, first.read(args[0]))
			return nil
		}
	})
}

// Vector2 is Vector1 for two arguments.
func Vector2[A, B, R Value](name string, f func(results []R, a []A, b []B)) *function.Scalar {
	return scalar(name, 0, []vector.Type{TypeOf[A](), TypeOf[B]()}, func() loop[R] {
		var first column[A]
		var second column[B]
		return func(_ *vector.Vector, results []R, args []*vector.Vector) error {
			f(results, first.read(args[0]), second.read(args[1]))
			return nil
		}
	})
}

// loop fills results, which will become out.
type loop[R Value] func(out *vector.Vector, results []R, args []*vector.Vector) error

func scalar[R Value](name string, traits function.Traits, params []vector.Type, newLoop func() loop[R]) *function.Scalar {
	if slices.Contains(params, vector.Timestamp) {
		traits |= function.TakesNanos
	}
	return &function.Scalar{
		Signature: function.Signature{Name: name, Params: params, Result: TypeOf[R](), Traits: traits | function.Strict | function.Costly},
		NewKernel: func() function.Kernel {
			var results column[R]
			fill := newLoop()
			return func(out *vector.Vector, args []*vector.Vector, n int) error {
				function.Start(out, args, n)
				if err := fill(out, results.blank(out), args); err != nil {
					return err
				}
				return results.store(out)
			}
		},
	}
}

func eachRow[R Value](out *vector.Vector, results []R, compute func(row int) (R, error)) (err error) {
	for i := range results {
		if out.IsNull(i) {
			continue
		}
		if results[i], err = compute(i); err != nil {
			if !errors.Is(err, ErrNull) {
				return err
			}
			out.SetNull(i)
		}
	}
	return nil
}
