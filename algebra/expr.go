package algebra

import (
	"slices"

	"github.com/rellab-db/rellab/function"
	"github.com/rellab-db/rellab/internal/hashing"
	"github.com/rellab-db/rellab/vector"
)

// Expr is a value computed for each row: a *Column, a *Literal or a *Call.
type Expr interface {
	Type() vector.Type
	// Cols returns the columns that the expression reads.
	Cols() ColSet
	// Traits returns those of Volatile, MayFail, MayOverflow, Costly and ReadsClock that hold anywhere in it.
	Traits() function.Traits
	// Hash is the same for Equal expressions.
	Hash() uint64
	String() string
}

// Literal is a constant.
type Literal struct{ Value vector.Value }

// Call applies a function or an operator.
type Call struct {
	Fn   *function.Scalar
	Args []Expr

	cols   ColSet
	traits function.Traits
	hash   uint64
}

// inherited are the traits that an expression has if any part of it has them.
const inherited = function.Volatile | function.Fails | function.Costly | function.ReadsClock

// NewCall returns a call. The arguments' types must be alike to the function's parameters.
func NewCall(fn *function.Scalar, args ...Expr) *Call {
	c := &Call{Fn: fn, Args: args, traits: fn.Traits & inherited}
	c.hash = hashing.Mix(hashing.Text(fn.Name), uint64(fn.Result.Kind))
	for _, constant := range fn.Constants[:min(len(fn.Constants), 8)] {
		c.hash = hashing.Mix(c.hash, constant.Hash())
	}
	if dividesSafely(fn, args) {
		c.traits &^= function.Fails
	}
	for _, arg := range args {
		c.cols = c.cols.Union(arg.Cols())
		c.traits |= arg.Traits()
		c.hash = hashing.Mix(c.hash, arg.Hash())
	}
	if fn.Op == function.OpTry {
		c.traits &^= function.Fails
	}
	return c
}

// dividesSafely reports whether the call divides by a positive constant, which cannot fail.
func dividesSafely(fn *function.Scalar, args []Expr) bool {
	if fn.Op != function.OpDivide && fn.Op != function.OpModulo || !fn.Result.IsNumeric() {
		return false
	}
	divisor, ok := args[1].(*Literal)
	return ok && !divisor.Value.IsNull() && divisor.Value.Float() > 0
}

// Traits implements Expr.
func (c *Column) Traits() function.Traits { return 0 }

// Hash implements Expr.
func (c *Column) Hash() uint64 { return hashing.Mix(1, uint64(c.ID)) }

// Type implements Expr.
func (l *Literal) Type() vector.Type { return l.Value.Type }

// Cols implements Expr.
func (l *Literal) Cols() ColSet { return ColSet{} }

// Traits implements Expr.
func (l *Literal) Traits() function.Traits { return 0 }

// Hash implements Expr.
func (l *Literal) Hash() uint64 { return l.Value.Hash() }

func (l *Literal) String() string { return l.Value.SQL() }

// Type implements Expr.
func (c *Call) Type() vector.Type { return c.Fn.Result }

// Cols implements Expr.
func (c *Call) Cols() ColSet { return c.cols }

// Traits implements Expr.
func (c *Call) Traits() function.Traits { return c.traits }

// Hash implements Expr.
func (c *Call) Hash() uint64 { return c.hash }

func (c *Call) String() string { return new(Names).Expr(c) }

// As returns e as a call of the operator op, or nil.
func As(e Expr, op function.Op) *Call {
	if call, ok := e.(*Call); ok && call.Fn.Op == op {
		return call
	}
	return nil
}

// Equal reports whether two expressions are the same tree.
func Equal(a, b Expr) bool {
	if a == b {
		return true
	}
	switch a := a.(type) {
	case *Column:
		b, ok := b.(*Column)
		return ok && a.ID == b.ID
	case *Literal:
		b, ok := b.(*Literal)
		return ok && a.Value.Identical(b.Value)
	case *Call:
		b, ok := b.(*Call)
		return ok && a.hash == b.hash && a.Fn.Same(b.Fn) && slices.EqualFunc(a.Args, b.Args, Equal)
	}
	return false
}

// MapArgs returns the call with f applied to each argument; c itself if none changes.
func (c *Call) MapArgs(f func(Expr) Expr) *Call {
	if args, changed := mapSlice(c.Args, f); changed {
		return NewCall(c.Fn, args...)
	}
	return c
}

// mapSlice applies f to each item, and copies the slice only if one changes.
func mapSlice[T comparable](items []T, f func(T) T) (mapped []T, changed bool) {
	mapped = items
	for i, item := range items {
		if result := f(item); result != item {
			if !changed {
				mapped, changed = slices.Clone(items), true
			}
			mapped[i] = result
		}
	}
	return mapped, changed
}

// Substitute returns e with each column replaced by what f gives for it.
func Substitute(e Expr, f func(*Column) Expr) Expr {
	switch e := e.(type) {
	case *Column:
		return f(e)
	case *Call:
		if !e.cols.IsEmpty() {
			return keepingGuards(e, e.MapArgs(func(arg Expr) Expr { return Substitute(arg, f) }))
		}
	}
	return e
}

// keepingGuards returns mapped, which is call with other arguments. If it is an AND or
// an OR, and a term that could not fail now can, that term is still evaluated first.
func keepingGuards(call, mapped *Call) *Call {
	if mapped == call || call.Fn.Op != function.OpAnd && call.Fn.Op != function.OpOr || !CanFail(call) {
		return mapped
	}
	var guards, guarded []Expr
	for i, arg := range mapped.Args {
		if CanFail(call.Args[i]) {
			guarded = append(guarded, arg)
		} else {
			guards = append(guards, arg)
		}
	}
	if !slices.ContainsFunc(guards, CanFail) {
		return mapped
	}
	return NewCall(call.Fn, append(guards, guarded...)...)
}

// VisitColumns calls f for each use of a column in e.
func VisitColumns(e Expr, f func(*Column)) {
	Substitute(e, func(c *Column) Expr {
		f(c)
		return c
	})
}

// Exprs returns columns as expressions.
func Exprs(columns []*Column) []Expr {
	exprs := make([]Expr, len(columns))
	for i, c := range columns {
		exprs[i] = c
	}
	return exprs
}
