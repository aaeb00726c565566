package engine

import (
	"cmp"
	"context"
	"reflect"

	"github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/cost"
	"github.com/rellab-db/rellab/function"
	"github.com/rellab-db/rellab/internal/streaming"
)

// Rule is one law of the algebra, read from left to right.
type Rule struct {
	Name string
	// Law is the equation, and its side condition.
	Law   string
	Match Pattern
	// Unmet says what is lacking where the rule changes nothing, and returns no [Refusal] of its own.
	Unmet Refusal
	// Repeats is set for a rule that applies to its own result, as R ⨯ S → S ⨯ R does. No optimizer runs such a rule to a fixpoint.
	Repeats bool
	// Grows is set for a rule whose result may have more operators than it matched. It could fill a memo without end,
	// so a search tries it just once at each operator, and only where there is much to gain.
	Grows bool
	// MakesJoins is set for a rule that leaves it to the search to order the joins in its result.
	MakesJoins bool
	// SparesInputs is set for a growing rule whose result need not compute the inputs of the operator that it matched.
	SparesInputs bool
	// Physical is set for a rule that chooses how an operator runs. A search applies it last, and tells it what is
	// [Required]. Its result asks for an input in order by having a Sort there, which the search skips if it can.
	Physical bool
	// Needs has the properties without which the rule gains nothing. A search does not try it where they are lacking.
	Needs Property
}

// At returns the rule with just the part of its law that applies to r, if its pattern can tell which that is.
func (rule Rule) At(c *Context, r algebra.Rel) Rule {
	if rule.Match.laws != nil {
		rule.Law = cmp.Or(rule.Match.laws.Equation(c, r), rule.Law)
	}
	return rule
}

// Context is what a rule may need beyond the operators that it matched.
type Context struct {
	context.Context
	// IDs makes new columns.
	IDs *algebra.IDs
	// Costs estimates the rows and costs of plans.
	Costs *cost.Model
	// Required is set for a physical rule.
	Required Required
	// Choices is [Options.Choices].
	Choices func(Choice)
	// Views is [Options.Views].
	Views Views
	// WantsReason is set if someone will read the [Refusal]. Otherwise a rule need not spend time on one.
	WantsReason bool
}

// Apply returns what the rule makes of r, or nil if it does not apply at the root of r.
func (rule Rule) Apply(c *Context, r algebra.Rel) algebra.Rel { return rule.Match.result(c, r) }

func (p *Pattern) result(c *Context, r algebra.Rel) algebra.Rel {
	if result := p.apply(c, r); isResult(r, result) {
		return result
	}
	return nil
}

// isResult reports whether what a rule has returned for r can take its place.
func isResult(r, result algebra.Rel) bool {
	return result != nil && result != r && !algebra.Is[Refusal](result) && keepsTime(r, result) == ""
}

// Try is Apply, and also returns the rule's reason for a nil, if it gives one.
func (rule Rule) Try(c *Context, r algebra.Rel) (algebra.Rel, Refusal) {
	if c != nil {
		c = new(*c)
		c.WantsReason = true
	}
	result := rule.Match.apply(c, r)
	if reason, refused := result.(Refusal); refused {
		return nil, reason
	} else if result == nil && rule.Match.laws != nil {
		return nil, rule.Match.laws.Refusal(c, r)
	} else if result == nil || result == r {
		return nil, cmp.Or(rule.Match.refusalOfShape(r), rule.Match.refusalOfCalls(r), rule.Unmet)
	} else if reason := keepsTime(r, result); reason != "" {
		return nil, reason
	}
	return result, ""
}

// keepsTime refuses the result of any rule, a user's too, that a stream cannot run as it ran the plan before.
func keepsTime(before, after algebra.Rel) Refusal {
	if after == nil || !before.Props().Streams {
		return ""
	}
	if err := streaming.CheckRewrite(before, after); err != nil {
		return Refusal(err.Error())
	}
	return ""
}

// Pattern says where a rule applies, and what it makes there.
type Pattern struct {
	// Root and Input are the types of the operator and of its first input. Nil stands for any.
	Root, Input reflect.Type

	apply func(*Context, algebra.Rel) algebra.Rel
	// offers is set for an [Offering].
	offers func(c *Context, r algebra.Rel, yield func(algebra.Rel) bool)
	// ops and call are set for a pattern of expressions.
	ops  []function.Op
	call func(*algebra.Call) algebra.Expr
	// written is call as the rule gave it, with its refusals.
	written func(*algebra.Call) algebra.Expr
	laws    Equations
}

// Equations is a pattern that is made from the equations of a law.
type Equations interface {
	// Apply returns what the first equation that fits makes of r, or nil.
	Apply(c *Context, r algebra.Rel) algebra.Rel
	// Admits reports whether an equation may fit an operator of the type of root, whose first input has the type of input. That may be nil for any.
	Admits(root, input algebra.Rel) bool
	// Equation returns the equation that applies to r, and Refusal says why none does. Only people read these, so they may take their time.
	Equation(c *Context, r algebra.Rel) string
	Refusal(c *Context, r algebra.Rel) Refusal
}

// By returns the pattern of some equations. If they are between expressions, calls is the pattern that applies them.
func By(equations Equations, calls Pattern) Pattern {
	calls.laws = equations
	if calls.IsZero() {
		calls.apply = equations.Apply
	}
	return calls
}

// admits reports whether the pattern may match an operator of the type of root over one of the type of input, which may be nil for any.
func (p Pattern) admits(root, input algebra.Rel) bool {
	return (p.Root == nil || p.Root == reflect.TypeOf(root)) && (p.Input == nil || input == nil || p.Input == reflect.TypeOf(input)) &&
		(p.laws == nil || p.call != nil || p.laws.Admits(root, input))
}

// refusalOfShape says which operator the pattern needs, if r or its first input is another.
func (p Pattern) refusalOfShape(r algebra.Rel) Refusal {
	switch {
	case p.Root != nil && p.Root != reflect.TypeOf(r):
		return Refusal("The rule needs the operator " + p.Root.Elem().Name() + ".")
	case p.Input != nil && (len(r.Inputs()) == 0 || p.Input != reflect.TypeOf(r.Inputs()[0])):
		return Refusal("The rule needs an input whose operator is " + p.Input.Elem().Name() + ".")
	}
	return ""
}

// HasShape reports whether r and its first input are operators of the pattern's types.
func (p Pattern) HasShape(r algebra.Rel) bool { return p.refusalOfShape(r) == "" }

// IsLaw reports whether the pattern is made from equations.
func (p Pattern) IsLaw() bool { return p.laws != nil }

// IsZero reports whether the pattern was not made by [On] or one of its kin.
func (p Pattern) IsZero() bool { return p.apply == nil }

// On matches an operator of type T, or any operator if T is algebra.Rel.
func On[T algebra.Rel](rewrite func(T) algebra.Rel) Pattern {
	return OnWith(func(_ *Context, root T) algebra.Rel { return rewrite(root) })
}

// OnWith is [On] for a rule that needs the context.
func OnWith[T algebra.Rel](rewrite func(*Context, T) algebra.Rel) Pattern {
	return Pattern{Root: operatorType[T](), apply: func(c *Context, r algebra.Rel) algebra.Rel {
		if root, ok := r.(T); ok {
			return rewrite(c, root)
		}
		return nil
	}}
}

// Over matches an operator of type T whose first input is of type U.
func Over[T, U algebra.Rel](rewrite func(T, U) algebra.Rel) Pattern {
	return OverWith(func(_ *Context, root T, input U) algebra.Rel { return rewrite(root, input) })
}

// OverWith is [Over] for a rule that needs the context.
func OverWith[T, U algebra.Rel](rewrite func(*Context, T, U) algebra.Rel) Pattern {
	pattern := OnWith(func(c *Context, root T) algebra.Rel {
		if inputs := root.Inputs(); len(inputs) > 0 {
			if input, ok := inputs[0].(U); ok {
				return rewrite(c, root, input)
			}
		}
		return nil
	})
	pattern.Input = operatorType[U]()
	return pattern
}

func operatorType[T algebra.Rel]() reflect.Type {
	if t := reflect.TypeFor[T](); t.Kind() != reflect.Interface {
		return t
	}
	return nil
}

// OnCall matches the calls of the operators ops, or all calls if none is given, in
// the expressions of any operator. One firing rewrites them all, from the inside out.
// A result of another type than the call's is ignored.
func OnCall(rewrite func(*algebra.Call) algebra.Expr, ops ...function.Op) Pattern {
	pattern := Pattern{ops: ops, written: rewrite}
	pattern.call = func(call *algebra.Call) algebra.Expr {
		if !pattern.matches(call.Fn.Op) {
			return nil
		}
		result := rewrite(call)
		if _, refused := result.(Refusal); result != nil && !refused && result.Type() == call.Type() {
			return result
		}
		return nil
	}
	pattern.apply = func(_ *Context, r algebra.Rel) algebra.Rel { return rewriteCalls(r, pattern.call) }
	return pattern
}

func (p *Pattern) matches(op function.Op) bool {
	for _, matched := range p.ops {
		if matched == op {
			return true
		}
	}
	return len(p.ops) == 0
}

func rewriteCalls(r algebra.Rel, rewrite func(*algebra.Call) algebra.Expr) algebra.Rel {
	changed := false
	var visit func(algebra.Expr) algebra.Expr
	visit = func(e algebra.Expr) algebra.Expr {
		call, ok := e.(*algebra.Call)
		if !ok {
			return e
		}
		call = call.MapArgs(visit)
		if result := rewrite(call); result != nil {
			changed = true
			return result
		}
		return call
	}
	if result := r.Map(algebra.Mapping{Expr: visit}); changed {
		return result
	}
	return nil
}
