package algebra

import (
	"github.com/rellab-db/rellab/function"
	"github.com/rellab-db/rellab/vector"
)

// The truth values.
var (
	True  = &Literal{vector.BoolValue(true)}
	False = &Literal{vector.BoolValue(false)}
)

// Null returns the NULL of a type.
func Null(t vector.Type) *Literal { return &Literal{vector.NullOf(t)} }

// Compare returns a comparison, or OpSame, of two expressions of alike types.
func Compare(op function.Op, a, b Expr) *Call {
	return NewCall(function.Compare(op, a.Type(), b.Type()), a, b)
}

// Not returns NOT e.
func Not(e Expr) *Call { return NewCall(function.Not, e) }

// IsNull returns e IS NULL.
func IsNull(e Expr) *Call { return NewCall(function.NullTest(function.OpIsNull, e.Type()), e) }

// IsNotNull returns e IS NOT NULL.
func IsNotNull(e Expr) *Call { return NewCall(function.NullTest(function.OpIsNotNull, e.Type()), e) }

// And returns the conjunction of terms, with nested ANDs flattened.
func And(terms ...Expr) Expr { return connect(function.OpAnd, function.And, True, terms) }

// Or returns the disjunction of terms, with nested ORs flattened.
func Or(terms ...Expr) Expr { return connect(function.OpOr, function.Or, False, terms) }

func connect(op function.Op, connective func(int) *function.Scalar, none Expr, terms []Expr) Expr {
	terms = Terms(op, terms...)
	switch len(terms) {
	case 0:
		return none
	case 1:
		return terms[0]
	}
	return NewCall(connective(len(terms)), terms...)
}

// Terms returns a new list of exprs, in which calls of op are replaced by their arguments.
func Terms(op function.Op, exprs ...Expr) []Expr {
	return appendTerms(make([]Expr, 0, len(exprs)), op, exprs)
}

func appendTerms(terms []Expr, op function.Op, exprs []Expr) []Expr {
	for _, e := range exprs {
		if call := As(e, op); call != nil {
			terms = appendTerms(terms, op, call.Args)
		} else {
			terms = append(terms, e)
		}
	}
	return terms
}

// If returns CASE WHEN condition THEN then ELSE otherwise END. The two results have one type.
func If(condition, then, otherwise Expr) *Call {
	return NewCall(function.Case(then.Type(), 1), condition, then, otherwise)
}

// Coalesce returns the first of some expressions of one type that is not NULL.
func Coalesce(exprs ...Expr) *Call {
	return NewCall(function.Coalesce(exprs[0].Type(), len(exprs)), exprs...)
}

// Try returns e, but NULL for the rows where e fails.
func Try(e Expr) *Call { return NewCall(function.Try(e.Type()), e) }

// Cast returns e as a value of type t: e itself if it has that type.
func Cast(e Expr, t vector.Type) (Expr, error) {
	if e.Type() == t {
		return e, nil
	}
	fn, err := function.Cast(e.Type(), t)
	if err != nil {
		return nil, err
	}
	if fn.Result == e.Type() && fn.Traits.Has(function.Lossless) {
		return e, nil
	}
	return NewCall(fn, e), nil
}
