package stats

import (
	"math"
	"slices"

	"github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/function"
	"github.com/rellab-db/rellab/internal/eval"
	"github.com/rellab-db/rellab/vector"
)

// The guesses for predicates that no statistic speaks of. The first is System R's.
const (
	inequalityShare = 1.0 / 3
	otherShare      = 0.25
)

// filterSelectivity evaluates a filter on the sample if it is over a scan. The fewer
// rows of the sample pass, the more the formulas count.
func (e *estimator) filterSelectivity(f *algebra.Filter) float64 {
	formula := func() float64 { return e.scope(f.Input).selectivity(f.Where) }
	scan, ok := f.Input.(*algebra.Scan)
	if !ok || !f.Props().Outer.IsEmpty() || f.Props().Traits.Has(function.Volatile) {
		return formula()
	}
	read, t := scan.Keep(f.Props().Uses), e.sampled(scan)
	sample, design := t.designedSample(read.Positions)
	if sample == nil || sample.Len == 0 {
		return formula()
	}
	rows, err := eval.Select(sample, read.Columns, f.Where)
	if err != nil {
		return formula()
	}
	e.hits[f] = rows
	const convincing = 32
	hits, share := float64(len(rows)), design.share(rows)
	if hits >= convincing || design.rate == 1 {
		return share
	}
	n := float64(design.uniform)
	if hits > 0 {
		n = hits / share
	}
	// The mean of a beta distribution, with one hit's weight on the formulas.
	return max((hits+1)/(n+1/formula()), (hits-math.Sqrt(hits))/n)
}

// selectivity takes conjuncts to be independent, but for the two ends of a range or a band.
func (s scope) selectivity(where algebra.Conjuncts) float64 {
	type columnRange struct {
		c        *algebra.Column
		from, to float64
	}
	var ranges []columnRange
	var others algebra.Conjuncts
	share := 1.0
	for _, conjunct := range where {
		r, ok := algebra.AsRestriction(conjunct)
		if !ok || !r.Op.IsInequality() {
			others = append(others, conjunct)
			continue
		}
		i := slices.IndexFunc(ranges, func(other columnRange) bool { return other.c == r.Col })
		if i < 0 {
			i, ranges = len(ranges), append(ranges, columnRange{r.Col, 0, 1})
		}
		if cut := s.profileOf(r.Col).cut(r); r.Op <= function.OpLe {
			ranges[i].to = min(ranges[i].to, cut)
		} else {
			ranges[i].from = max(ranges[i].from, cut)
		}
	}
	for _, factor := range s.shares(others) {
		share *= factor
	}
	for _, r := range ranges {
		p := s.profileOf(r.c)
		width := r.to - r.from
		if p.summary == nil && !p.span.known && width <= 0 {
			width = inequalityShare * inequalityShare
		}
		share *= max(width, 0.5/p.distinct) * (1 - p.nullShare)
	}
	return share
}

// cut returns the share of the values that lie below the end of a range.
func (p profile) cut(r algebra.Restriction) float64 {
	value, equal := r.Values[0], 0.0
	if r.Op == function.OpLe || r.Op == function.OpGt {
		equal = 1 / p.distinct
	}
	switch at := pointAt(value); {
	case p.summary != nil && len(p.summary.Histogram) > 1 && p.summary.NullShare < 1:
		return min(1, p.summary.ShareBelow(value)/(1-p.summary.NullShare)+equal)
	case p.span.known && at.known && at.low <= p.span.low:
		return equal
	case p.span.known && at.known:
		return min(1, p.span.shareIn(interval{p.span.low, at.low, true})*(1-1/p.distinct)+equal)
	case r.Op <= function.OpLe:
		return inequalityShare
	}
	return 1 - inequalityShare
}

// restricted returns the part of a range that a restriction leaves.
func (a interval) restricted(r algebra.Restriction) interval {
	var values interval
	for _, value := range r.Values {
		values = values.hull(pointAt(value))
	}
	if !a.known || !values.known || r.Op == function.OpNe {
		return a
	}
	if r.Op != function.OpGt && r.Op != function.OpGe {
		a.high = max(a.low, min(a.high, values.high))
	}
	if r.Op != function.OpLt && r.Op != function.OpLe {
		a.low = min(a.high, max(a.low, values.low))
	}
	return a
}

// unscreened returns what a conjunct tests, or TRUE if an input has been screened by it already.
func (s scope) unscreened(conjunct algebra.Expr) algebra.Expr {
	if screened := algebra.Screened(conjunct); screened != nil {
		return screened
	}
	if !algebra.CanFail(conjunct) {
		return conjunct
	}
	screen := algebra.Screen(conjunct)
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

// share returns the share of the rows for which a predicate is TRUE.
func (s scope) share(predicate algebra.Expr) float64 {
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
		return max(1-s.share(call.Args[0]), 0.01)
	case function.OpIsNull:
		return s.profileOf(call.Args[0]).nullShare
	case function.OpIsNotNull:
		return 1 - s.profileOf(call.Args[0]).nullShare
	case function.OpEq, function.OpSame, function.OpIn:
		return s.shareEqual(call)
	case function.OpNe:
		return max(1-s.shareEqual(call), 0.01)
	case function.OpLt, function.OpLe, function.OpGt, function.OpGe:
		return inequalityShare
	}
	return otherShare
}

func (s scope) shareEqual(call *algebra.Call) float64 {
	p := s.profileOf(call.Args[0])
	if r, ok := algebra.AsRestriction(call); ok && p.summary != nil {
		share := 0.0
		for _, value := range r.Values {
			share += p.summary.ShareEqual(value, p.domain)
		}
		return min(share, 1)
	}
	if call.Fn.Op == function.OpIn {
		return min(1, distinctValues(call.Fn.Constants)/p.distinct) * (1 - p.nullShare)
	}
	q := s.profileOf(call.Args[1])
	if call.Args[1].Cols().IsEmpty() {
		return (1 - p.nullShare) / p.distinct
	}
	return (1 - p.nullShare) * (1 - q.nullShare) / commonDomain(p, q)
}

// distinctValues returns how many different values of an IN list can match a row.
func distinctValues(list []vector.Value) float64 {
	hashes := make(map[uint64]bool, len(list))
	for _, value := range list {
		if !value.IsNull() {
			hashes[value.Hash()] = true
		}
	}
	return float64(len(hashes))
}
