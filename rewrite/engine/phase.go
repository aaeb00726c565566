package engine

import (
	"reflect"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/function"
)

// Phase is some rules that run together. At one operator the rules of expressions
// are tried first, and then the others in their order. A phase must not change after its first run.
type Phase struct {
	Name     string
	Strategy Strategy
	Rules    []Rule
	// Search, if set, applies the rules by cost, in place of the strategy.
	Search Search
	// Optional is set for a phase that does not always pay, and whose effects reach too far to be judged at one operator.
	// The rest of the phases then run both with it and without it, and the cheaper plan is kept.
	Optional bool
	// Then has phases that follow an optional one only if it has changed the plan.
	Then []*Phase
	// Composite, if set, may return one operator that stands for several at the root of a tree, or else nil. The phase then
	// goes on in the inputs of that one, whose Map must put the several together again.
	Composite func(*Context, algebra.Rel) algebra.Rel

	// byShape has the rules for each shape of operator, and byOp those for each kind of call.
	byShape atomic.Pointer[[]indexed]
	byOp    [][]*Rule
	indexed sync.Once
}

// Strategy says where and how often a phase tries its rules.
type Strategy uint8

// The strategies.
const (
	// TopDown runs to a fixpoint, and tries an operator before its inputs.
	TopDown Strategy = iota
	// BottomUp runs to a fixpoint, and tries an operator after its inputs.
	BottomUp
	// Once tries each rule once at each operator, after its inputs. It is for rules that could fire for ever.
	Once
	// WholePlan tries each rule once, at the root. Such a rule sees to the shared plans itself.
	WholePlan
)

// shape is the types of an operator and of its first input.
type shape struct{ root, input reflect.Type }

// rulesFor returns the rules of operators that may match r.
func (p *Phase) rulesFor(r algebra.Rel) []*Rule {
	var input algebra.Rel
	if inputs := r.Inputs(); len(inputs) > 0 && p.Strategy <= BottomUp {
		input = inputs[0] // With another strategy, one rule may change the input before the next is tried.
	}
	key, known := shape{reflect.TypeOf(r), reflect.TypeOf(input)}, []indexed(nil)
	if list := p.byShape.Load(); list != nil {
		known = *list
	}
	for i := range known {
		if known[i].shape == key {
			return known[i].rules
		}
	}
	var rules []*Rule
	for i, rule := range p.Rules {
		indexedByOp := rule.Match.call != nil && p.Strategy <= BottomUp
		if !indexedByOp && rule.Match.admits(r, input) {
			rules = append(rules, &p.Rules[i])
		}
	}
	// If two goroutines add at once, one entry is lost and is made again.
	p.byShape.Store(new(append(slices.Clip(known), indexed{key, rules})))
	return rules
}

type indexed struct {
	shape
	rules []*Rule
}

// callRules returns the rules of expressions by the operator that they match, or nil if there are none.
func (p *Phase) callRules() [][]*Rule {
	p.indexed.Do(func() {
		const ops = 1 << 8
		for i, rule := range p.Rules {
			if rule.Match.call == nil {
				continue
			}
			if p.byOp == nil {
				p.byOp = make([][]*Rule, ops)
			}
			for op := range ops {
				if rule.Match.matches(function.Op(op)) {
					p.byOp[op] = append(p.byOp[op], &p.Rules[i])
				}
			}
		}
	})
	return p.byOp
}
