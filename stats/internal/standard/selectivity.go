package standard

import (
	"math"
	"slices"

	"github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/function"
	"github.com/rellab-db/rellab/internal/eval"
	"github.com/rellab-db/rellab/internal/logical"
	"github.com/rellab-db/rellab/stats/internal/estimate"
	"github.com/rellab-db/rellab/stats/internal/profile"
)

// filterSelectivity evaluates a filter on the sample if it is directly over a scan, and otherwise uses formulas. The
// fewer rows of the sample pass, the more weight the formulas get.
func (e *Estimator) filterSelectivity(f *algebra.Filter) float64 {
	formula := func() float64 { return e.scope(f.Input).selectivity(f.Where) }
	scan, ok := f.Input.(*algebra.Scan)
	if !ok || !f.Props().Outer.IsEmpty() || f.Props().Traits.Has(function.Volatile) {
		return formula()
	}
	read, t := scan.Keep(f.Props().Uses), e.tables.Sampled(scan)
	sample, design := t.FullSample(read.Positions)
	if sample == nil || sample.Len == 0 {
		return formula()
	}
	rows, err := eval.Select(sample, read.Columns, f.Where)
	if err != nil {
		return formula()
	}
	e.hits[f] = rows
	const convincing = 32
	hits, selectivity := float64(len(rows)), design.Selectivity(rows)
	if hits >= convincing || design.Rate == 1 {
		return selectivity
	}
	n := float64(design.Uniform)
	if hits > 0 {
		n = hits / selectivity
	}
	// This is the mean of a beta distribution whose prior is the formula, with the weight of one passing row.
	return max((hits+1)/(n+1/formula()), (hits-math.Sqrt(hits))/n)
}

// selectivity returns the selectivity of a conjunction. It assumes that the conjuncts are independent, except for the
// two ends of a range or of a band.
func (s scope) selectivity(where algebra.Conjuncts) float64 {
	type columnRange struct {
		c        *algebra.Column
		from, to float64
	}
	var ranges []columnRange
	var others algebra.Conjuncts
	selectivity := 1.0
	for _, conjunct := range where {
		r, ok := algebra.AsRestriction(conjunct)
		if !ok || !r.Op.IsInequality() {
			others = append(others, conjunct)
			continue
		}
		i := slices.IndexFunc(ranges, func(other columnRange) bool { return other.c == r.Col })
		if i < 0 {
			i = len(ranges)
			ranges = append(ranges, columnRange{r.Col, 0, 1})
		}
		if cut := s.profileOf(r.Col).FractionBelow(r); r.Op <= function.OpLe {
			ranges[i].to = min(ranges[i].to, cut)
		} else {
			ranges[i].from = max(ranges[i].from, cut)
		}
	}
	for _, factor := range s.selectivities(others) {
		selectivity *= factor
	}
	for _, r := range ranges {
		p := s.profileOf(r.c)
		width := r.to - r.from
		if p.Summary == nil && !p.Span.Known && width <= 0 {
			width = estimate.InequalitySelectivity * estimate.InequalitySelectivity
		}
		selectivity *= max(width, 0.5/p.Distinct) * (1 - p.NullFraction)
	}
	return selectivity
}

// unscreened returns the predicate whose selectivity a conjunct has. A conjunct that may fail can have a screen, which
// is a copy that cannot fail and is pushed further down. A screen has the selectivity of its original, and the
// original then drops no more rows, so it counts as TRUE.
func (s scope) unscreened(conjunct algebra.Expr) algebra.Expr {
	if screened := logical.Screened(conjunct); screened != nil {
		return screened
	}
	if !algebra.CanFail(conjunct) {
		return conjunct
	}
	screen := logical.Screen(conjunct)
	for _, input := range s.inputs {
		algebra.Walk(input, func(r algebra.Rel) {
			algebra.VisitExprs(r, func(e algebra.Expr) {
				if algebra.Equal(e, screen) {
					conjunct = algebra.True
				}
			})
		})
	}
	return conjunct
}

// ofPredicate returns the selectivity of one predicate: the fraction of the rows for which it is TRUE.
func (s scope) ofPredicate(predicate algebra.Expr) float64 {
	call, ok := predicate.(*algebra.Call)
	if !ok {
		switch {
		case algebra.Equal(predicate, algebra.True):
			return 1
		case predicate.Cols().IsEmpty():
			return 0
		}
		return 0.5
	}
	switch call.Fn.Op {
	case function.OpAnd:
		return s.selectivity(call.Args)
	case function.OpOr:
		none := 1.0
		for _, term := range call.Args {
			none *= 1 - s.selectivity(algebra.Conjuncts{term})
		}
		return 1 - none
	case function.OpNot:
		return max(1-s.ofPredicate(call.Args[0]), 0.01)
	case function.OpIsNull:
		return s.profileOf(call.Args[0]).NullFraction
	case function.OpIsNotNull:
		return 1 - s.profileOf(call.Args[0]).NullFraction
	case function.OpEq, function.OpSame, function.OpIn:
		return s.ofEquality(call)
	case function.OpNe:
		return max(1-s.ofEquality(call), 0.01)
	case function.OpLt, function.OpLe, function.OpGt, function.OpGe:
		return estimate.InequalitySelectivity
	}
	return estimate.DefaultSelectivity
}

// ofEquality returns the selectivity of an equality or of an IN list.
func (s scope) ofEquality(call *algebra.Call) float64 {
	p := s.profileOf(call.Args[0])
	if r, ok := algebra.AsRestriction(call); ok && p.Summary != nil {
		selectivity := 0.0
		for _, value := range r.Values {
			selectivity += p.Summary.SelectivityEqual(value, p.Domain)
		}
		return min(selectivity, 1)
	}
	if call.Fn.Op == function.OpIn {
		return min(1, estimate.DistinctValues(call.Fn.Constants)/p.Distinct) * (1 - p.NullFraction)
	}
	q := s.profileOf(call.Args[1])
	if call.Args[1].Cols().IsEmpty() {
		return (1 - p.NullFraction) / p.Distinct
	}
	return (1 - p.NullFraction) * (1 - q.NullFraction) / profile.CommonDomain(p, q)
}
