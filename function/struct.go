package function

import (
	"github.com/rellab-db/rellab/internal/selection"
	"github.com/rellab-db/rellab/vector"
)

// MakeStruct returns the function that makes a struct of type t from its fields.
func MakeStruct(t vector.Type) *Scalar {
	f := &Scalar{Signature: Signature{Name: "row", Result: t, Traits: NeverNull}}
	for _, field := range t.Fields() {
		f.Params = append(f.Params, field.Type)
	}
	return withKernel(f, func(out *vector.Vector, args []*vector.Vector, n int) error {
		out.Reset(vector.Fields, n)
		for i, arg := range args {
			out.Children[i].Gather(arg, selection.All(n))
		}
		return nil
	})
}

// StructField returns the function that reads the field at a position of a struct of type t.
func StructField(t vector.Type, position int) *Scalar {
	field := t.Fields()[position]
	f := &Scalar{
		Signature: Signature{Name: "struct_extract", Params: []vector.Type{t}, Result: field.Type, Traits: Strict | MakesNulls},
		Constants: []vector.Value{vector.TextValue(field.Name)},
	}
	f.NewKernel = func() Kernel {
		var scratch vector.Vector
		return func(out *vector.Vector, args []*vector.Vector, n int) error {
			out.Gather(args[0].Children[position].Slice(0, n).Plain(&scratch), selection.All(n))
			out.AddNulls(args[0].Nulls)
			return nil
		}
	}
	return f
}
