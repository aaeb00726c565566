package smt

import (
	"math/rand/v2"
	"testing"
)

// A formula that some small numbers satisfy is never called contradictory, and nearly all others are.
func TestAgainstTrialOfAllNumbers(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	contradictory, found := 0, 0
	for range 300 {
		s := New()
		unknowns := [...]Number{{}, s.Number(), s.Number(), s.Number()}
		const span = 15
		failing := map[int]bool{}
		for range 4 + random.IntN(12) {
			var clause []Formula
			holding := map[int]bool{}
			for range 1 + random.IntN(2) {
				x, y, k, equal, negated := random.IntN(4), random.IntN(4), random.IntN(3)-1, random.IntN(2) == 0, random.IntN(2) == 0
				right := Number{unknowns[y].Unknown, int64(k)}
				f := s.Less(unknowns[x], right)
				if equal {
					f = s.Equal(unknowns[x], right)
				}
				if negated {
					f = f.Not()
				}
				clause = append(clause, f)
				for i := range span * span * span {
					at := [...]int{span / 2, i % span, i / span % span, i / span / span}
					holding[i] = holding[i] || (equal && at[x] == at[y]+k || !equal && at[x] < at[y]+k) != negated
				}
			}
			s.Assert(clause...)
			for i, holds := range holding {
				if !holds {
					failing[i] = true
				}
			}
		}
		model, err := s.Solve(t.Context())
		satisfiable := len(failing) < span*span*span
		if err != nil || satisfiable && model == nil {
			t.Fatalf("a satisfiable formula has no model: %v", err)
		}
		if !satisfiable {
			contradictory++
			if model == nil {
				found++
			}
		}
	}
	if contradictory < 50 || found < contradictory*95/100 {
		t.Errorf("found %d of %d contradictions", found, contradictory)
	}
}
