// Package library is the shorthand in which the standard functions are declared.
package library

import (
	"math"
	"slices"
	"strings"

	"github.com/rellab-db/rellab/function"
	"github.com/rellab-db/rellab/vector"
)

// Section adds functions of one kind under one heading of the reference.
type Section[F function.Bound] struct {
	Family *function.Family[F]
	Topic  string
}

// Scalars is a section of scalar functions.
type Scalars = Section[*function.Scalar]

// Add adds overloads whose types are fixed. names has the name and any aliases, with spaces between.
func (s Section[F]) Add(names, doc string, overloads ...F) {
	for _, f := range overloads {
		definition := function.Define(f)
		definition.Names, definition.Topic, definition.Doc = strings.Fields(names), s.Topic, doc
		standardize(function.SignatureOf(f), definition.Names[0])
		s.Family.Add(definition)
	}
}

// Generic adds a function that bind makes for the arguments, of which there are fewest to most.
func (s Section[F]) Generic(names, usage, doc string, fewest, most int, bind func(args []function.Arg) (F, error)) {
	all := strings.Fields(names)
	s.Family.Add(function.Definition[F]{
		Names: all, Usage: usage, Topic: s.Topic, Doc: doc,
		Bind: func(args []function.Arg) (F, error) {
			if len(args) < fewest || len(args) > most {
				return nil, nil
			}
			f, err := bind(args)
			if f != nil && function.SignatureOf(f).Name == "" {
				standardize(function.SignatureOf(f), all[0])
			}
			return f, err
		},
	})
}

func standardize(s *function.Signature, name string) {
	s.Name, s.Traits = name, s.Traits|function.Standard
}

// Many stands for no limit on the number of arguments.
const Many = 1 << 30

// Typed gives a function other types, which are stored as those that it has.
func Typed(f *function.Scalar, result vector.Type, params ...vector.Type) *function.Scalar {
	f.Result, f.Params = result, params
	return f
}

// Having gives a checked function just these of the traits MayFail, MayOverflow and MakesNulls.
func Having(traits function.Traits, f *function.Scalar) *function.Scalar {
	f.Traits = f.Traits&^(function.Fails|function.MakesNulls) | traits
	return f
}

// Failing is Having for a function that may fail, and makes no NULLs.
func Failing(f *function.Scalar) *function.Scalar { return Having(function.MayFail, f) }

// Kernel returns a function with a kernel that keeps nothing.
func Kernel(traits function.Traits, kernel function.Kernel, result vector.Type, params ...vector.Type) *function.Scalar {
	return &function.Scalar{Signature: function.Signature{Params: params, Result: result, Traits: traits}, NewKernel: function.Stateless(kernel)}
}

// ByValue returns a function that computes on Values: slowly, but for any types. If it
// is Strict, compute is not called with NULLs.
func ByValue(traits function.Traits, compute func(args []vector.Value) (vector.Value, error), result vector.Type, params ...vector.Type) *function.Scalar {
	f := Kernel(traits|function.Costly, func(out *vector.Vector, args []*vector.Vector, n int) (err error) {
		results, size := make([]vector.Value, n), ResultSize(0)
		for row := 0; row < n && err == nil; row++ {
			values, skip := make([]vector.Value, len(args)), false
			for i, arg := range args {
				values[i], skip = arg.Value(row), skip || arg.IsNull(row) && traits.Has(function.Strict)
			}
			if !skip {
				results[row], err = compute(values)
			}
			if err := size.Add(results[row]); err != nil {
				return err
			}
		}
		out.SetValues(results)
		return err
	}, result, params...)
	f.Allocates = BoxedBytes
	return f
}

// CopiedBytes returns the bytes that a copy of vectors takes.
func CopiedBytes(args []*vector.Vector) (bytes int) {
	for _, arg := range args {
		bytes += arg.Footprint()
	}
	return bytes
}

// BoxedBytes returns about the bytes that vectors take as Values. The elements of a list take many times their size.
func BoxedBytes(args []*vector.Vector) (bytes int) {
	const boxing = 16
	for _, arg := range args {
		if arg.Type.IsNested() {
			bytes += boxing * arg.Footprint()
		} else {
			bytes += arg.Footprint()
		}
	}
	return bytes
}

// Growing marks a function that can make large values out of small ones. bytes gives about the size of the result for a row without NULLs.
func Growing(f *function.Scalar, bytes func(args []*vector.Vector, row int) float64) *function.Scalar {
	f.Allocates = func(args []*vector.Vector) int {
		total, hasNulls := 0.0, slices.ContainsFunc(args, func(arg *vector.Vector) bool { return arg.Nulls != nil })
		for row := range args[0].Len {
			if !hasNulls || !slices.ContainsFunc(args, func(arg *vector.Vector) bool { return arg.IsNull(row) }) {
				total += max(bytes(args, row), 0)
			}
		}
		return int(min(total, math.MaxInt32))
	}
	return f
}

// Types returns the arguments' types.
func Types(args []function.Arg) []vector.Type {
	types := make([]vector.Type, len(args))
	for i, arg := range args {
		types[i] = arg.Type
	}
	return types
}

// Word returns an argument in lower case, and whether it is a text literal.
func Word(arg function.Arg) (string, bool) {
	return strings.ToLower(arg.Value.Text()), arg.Literal && arg.Type == vector.Text && !arg.Value.IsNull()
}

// ResultSize counts the bytes of one batch's results, while they are values that have yet to be copied into a vector.
type ResultSize int

// Add refuses a result that is too long, by itself or with those before.
func (s *ResultSize) Add(result vector.Value) error {
	if max(len(result.Text()), len(result.Items())) > vector.MaxLength {
		return vector.ErrTooLong
	}
	*s += ResultSize(result.Footprint())
	if *s > vector.MaxBatchBytes/2 {
		return vector.ErrBatchTooLong
	}
	return nil
}
