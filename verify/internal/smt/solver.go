// Package smt decides formulas of propositions and of comparisons between numbers.
//
// A SAT solver proposes truth values. Of those, only the ones that the assertions need
// are held against arithmetic, and each contradiction goes back to it as a clause.
package smt

import (
	"context"
	"time"

	"github.com/go-air/gini"
	"github.com/go-air/gini/logic"
	"github.com/go-air/gini/z"
)

// Formula is a proposition, or an AND or NOT of formulas. Those built alike are ==.
type Formula = z.Lit

// Solver holds assertions. Its circuit makes formulas.
type Solver struct {
	*logic.C
	sat         *gini.Gini
	assertions  []Formula
	asserted    map[Formula]bool
	encoded     map[z.Var]bool
	comparisons map[comparison]Formula
	meanings    map[z.Var]comparison
	unknowns    Unknown
}

// New returns a solver with no assertions.
func New() *Solver {
	s := &Solver{
		C: logic.NewC(), sat: gini.New(), asserted: map[Formula]bool{}, encoded: map[z.Var]bool{},
		comparisons: map[comparison]Formula{}, meanings: map[z.Var]comparison{},
	}
	s.Assert(s.T)
	return s
}

// Assert says that one of some formulas holds.
func (s *Solver) Assert(alternatives ...Formula) {
	if f := s.Ors(alternatives...); !s.asserted[f] {
		s.asserted[f], s.assertions = true, append(s.assertions, f)
		s.encode(f)
		s.clause(f)
	}
}

// Assertions counts the different assertions.
func (s *Solver) Assertions() int { return len(s.assertions) }

func (s *Solver) clause(alternatives ...Formula) {
	for _, f := range alternatives {
		s.sat.Add(f)
	}
	s.sat.Add(z.LitNull)
}

// encode gives the SAT solver the definition of each AND in f.
func (s *Solver) encode(f Formula) {
	gate := f.Var().Pos()
	if a, b := s.Ins(gate); a != z.LitNull && !s.encoded[f.Var()] {
		s.encoded[f.Var()] = true
		s.encode(a)
		s.encode(b)
		s.clause(gate.Not(), a)
		s.clause(gate.Not(), b)
		s.clause(gate, a.Not(), b.Not())
	}
}

// Model is a way for all assertions to hold.
type Model struct {
	// Needs has the formulas that it needs to be true. It leaves the others open.
	Needs map[Formula]bool
	// Compares has the unknowns of the comparisons among them.
	Compares map[Unknown]bool
	// comparisons are those comparisons, some of them negated.
	comparisons []Formula
}

// Solve returns a model, or nil if the assertions contradict each other. Nil is always right.
// A model may be wrong where several ≠ leave no whole number. The error is the context's.
func (s *Solver) Solve(ctx context.Context) (*Model, error) {
	for ctx.Err() == nil {
		switch s.sat.Try(50 * time.Millisecond) {
		case -1:
			return nil, nil
		case 1:
			model := &Model{Needs: map[Formula]bool{}, Compares: map[Unknown]bool{}}
			for _, f := range s.assertions {
				s.justify(model, f)
			}
			contradictions := s.contradictions(model.comparisons)
			if len(contradictions) == 0 {
				return model, nil
			}
			for _, facts := range contradictions {
				for i := range facts {
					facts[i] = facts[i].Not()
				}
				s.clause(facts...)
			}
		}
	}
	return nil, ctx.Err()
}

// justify adds to a model what makes f true.
func (s *Solver) justify(model *Model, f Formula) {
	if model.Needs[f] {
		return
	}
	model.Needs[f] = true
	switch a, b := s.Ins(f.Var().Pos()); {
	case a == z.LitNull:
		if c, ok := s.meanings[f.Var()]; ok {
			model.comparisons = append(model.comparisons, f)
			model.Compares[c.x], model.Compares[c.y] = true, true
		}
	case f.IsPos():
		s.justify(model, a)
		s.justify(model, b)
	case s.sat.Value(a) || model.Needs[b.Not()]:
		s.justify(model, b.Not())
	default:
		s.justify(model, a.Not())
	}
}
