package builtin

import (
	"github.com/rellab-db/rellab/function"
	"github.com/rellab-db/rellab/vector"
)

type scalar = function.Definition[*function.Scalar]

func addOperators(r *function.Registry) {
	for op := function.OpEq; op <= function.OpSame; op++ {
		r.Scalars.Add(scalar{
			Names: []string{op.String()}, Usage: "(T, T) → boolean", Topic: "Operators",
			Doc: "Compares two values.", Bind: bindComparison(op),
		})
	}
	for op, doc := range map[function.Op]string{
		function.OpAdd:      "Adds.",
		function.OpSubtract: "Subtracts.",
		function.OpMultiply: "Multiplies.",
		function.OpDivide:   "Divides. Integers truncate, and decimals give a double.",
		function.OpModulo:   "The remainder, with the sign of the dividend.",
	} {
		r.Scalars.Add(scalar{
			Names: []string{op.String()}, Usage: "(number, number) → number", Topic: "Operators",
			Doc: doc, Bind: bindArithmetic(op),
		})
	}
	r.Scalars.Add(scalar{
		Names: []string{"-"}, Usage: "(number) → number", Topic: "Operators", Doc: "Negates.", Bind: bindNegate,
	})
}

func bindComparison(op function.Op) func([]function.Arg) (*function.Scalar, error) {
	return func(args []function.Arg) (*function.Scalar, error) {
		if len(args) == 2 {
			if left, right, ok := function.Comparable(args[0], args[1]); ok {
				return function.Compare(op, left, right), nil
			}
		}
		return nil, nil
	}
}

func bindArithmetic(op function.Op) func([]function.Arg) (*function.Scalar, error) {
	return func(args []function.Arg) (*function.Scalar, error) {
		if len(args) != 2 {
			return nil, nil
		}
		a, b := args[0].Type, args[1].Type
		switch {
		case a == vector.Null && b == vector.Null:
			a, b = vector.Integer, vector.Integer
		case (a == vector.Null || args[0].SpellsNumber()) && (b == vector.Null || args[1].SpellsNumber()):
			a, b = args[0].TypeBeside(vector.Decimal(vector.MaxPrecision, 0)), args[1].TypeBeside(vector.Decimal(vector.MaxPrecision, 0))
		case args[0].IsUntyped() || args[1].IsUntyped():
			a, b = args[0].TypeBeside(b), args[1].TypeBeside(a)
		}
		if !a.IsNumeric() || !b.IsNumeric() {
			return nil, nil
		}
		return function.Arithmetic(op, a, b)
	}
}

func bindNegate(args []function.Arg) (*function.Scalar, error) {
	switch {
	case len(args) == 1 && args[0].Type == vector.Null:
		return function.Negate(vector.Integer), nil
	case len(args) == 1 && args[0].Type.IsNumeric():
		return function.Negate(args[0].Type), nil
	}
	return nil, nil
}
