package stats

import (
	"github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/function"
	"github.com/rellab-db/rellab/internal/civil"
	"github.com/rellab-db/rellab/vector"
)

// lead is a limit on how far one column is ahead of another.
type lead struct{ ahead, behind *algebra.Column }

// shares returns the share of the rows that pass each conjunct. Two that keep a column within a band around
// another, as in x BETWEEN y - 5 AND y + 5, are far from independent: the first has the share of both.
func (s scope) shares(where algebra.Conjuncts) []float64 {
	type limit struct {
		at   int
		most float64
	}
	shares, open := make([]float64, len(where)), make(map[lead]limit)
	for i, conjunct := range where {
		conjunct = s.unscreened(conjunct)
		shares[i] = s.share(conjunct)
		l, most, ok := asLead(conjunct)
		if !ok {
			continue
		}
		other, closes := open[lead{l.behind, l.ahead}]
		if !closes {
			open[l] = limit{i, most}
			continue
		}
		delete(open, lead{l.behind, l.ahead})
		p, q := s.profileOf(l.ahead), s.profileOf(l.behind)
		if reach := max(p.span.width(), q.span.width()); reach > 0 {
			within := min(1, max(0, most+other.most)/reach+1/commonDomain(p, q))
			shares[other.at], shares[i] = within*(1-p.nullShare)*(1-q.nullShare), 1
		}
	}
	return shares
}

// asLead reads an inequality as ahead - behind ≤ most.
func asLead(conjunct algebra.Expr) (l lead, most float64, ok bool) {
	call, ok := conjunct.(*algebra.Call)
	if !ok || !call.Fn.Op.IsInequality() {
		return l, 0, false
	}
	lesser, greater := call.Args[0], call.Args[1]
	if call.Fn.Op >= function.OpGt {
		lesser, greater = greater, lesser
	}
	a, aShift := asShifted(lesser)
	b, bShift := asShifted(greater)
	return lead{a, b}, bShift - aShift, a != nil && b != nil && a != b && (a.Type() == vector.Date) == (b.Type() == vector.Date)
}

// asShifted reads e as a column plus a constant, in the units of [pointAt]. The column is nil if it is not that.
func asShifted(e algebra.Expr) (c *algebra.Column, shift float64) {
	call, ok := e.(*algebra.Call)
	if !ok {
		c, _ = e.(*algebra.Column)
		return c, 0
	}
	if call.Fn.Op == function.OpCast && call.Fn.Traits.Has(function.Lossless|function.Monotonic) {
		return asShifted(call.Args[0])
	} else if call.Fn.Op != function.OpAdd && call.Fn.Op != function.OpSubtract {
		return nil, 0
	}
	literal, ok := call.Args[1].(*algebra.Literal)
	if c, shift = asShifted(call.Args[0]); !ok || c == nil || literal.Value.IsNull() {
		return nil, 0
	}
	step, isInterval := stepOf(literal.Value), literal.Type() == vector.Interval
	if isInterval && c.Type() == vector.Date {
		step /= civil.MicrosPerDay
	} else if isInterval && c.Type().HasNanos() {
		step *= civil.NanosPerMicro
	} else if !isInterval && !literal.Type().IsNumeric() {
		return nil, 0
	}
	if call.Fn.Op == function.OpSubtract {
		step = -step
	}
	return c, shift + step
}
