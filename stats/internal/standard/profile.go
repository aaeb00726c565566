package standard

import (
	"slices"

	"github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/function"
	"github.com/rellab-db/rellab/stats/internal/estimate"
	"github.com/rellab-db/rellab/stats/internal/interval"
	"github.com/rellab-db/rellab/stats/internal/profile"
)

// profile returns the profile of a column of r, which it derives from the scan upwards. Only the columns that an
// estimate depends on are ever asked for, so only their summaries are built.
func (e *Estimator) profile(r algebra.Rel, c *algebra.Column) profile.Column {
	key := profile.Key{Rel: r, ID: c.ID}
	p, ok := e.profiles[key]
	if !ok {
		p = e.derive(r, c)
		rows := max(1, e.Rows(r))
		p.Distinct, p.TableRows = max(1, min(p.Distinct, rows)), min(p.TableRows, rows)
		e.profiles[key] = p
	}
	return p
}

func (e *Estimator) derive(r algebra.Rel, c *algebra.Column) profile.Column {
	switch r := r.(type) {
	case *algebra.Scan:
		return profile.OfScan(&e.tables, r, r.Positions[slices.Index(r.Columns, c)])
	case *algebra.SharedScan:
		return e.profile(r.Shared.Plan, r.Sources[slices.Index(r.Columns, c)])
	case *algebra.Project:
		i := slices.IndexFunc(r.Items, func(item algebra.Item) bool { return item.Col == c })
		return e.computed(r.Input, r.Items[i].Expr)
	case *algebra.Filter:
		return e.filtered(r, c)
	case *algebra.Join:
		return e.joined(r, c)
	case *algebra.Aggregate:
		if i := slices.IndexFunc(r.Calls, func(call algebra.AggregateCall) bool { return call.Col == c }); i >= 0 {
			return e.aggregated(r.Input, r.Calls[i], e.Rows(r))
		}
	case *algebra.Window:
		if i := slices.IndexFunc(r.Calls, func(call algebra.WindowCall) bool { return call.Col == c }); i >= 0 {
			return e.windowed(r, r.Calls[i])
		}
	case *algebra.SetOp:
		return e.combined(r, slices.Index(r.Columns, c))
	}
	if inputs := r.Inputs(); len(inputs) == 1 && inputs[0].Props().Cols.Has(c.ID) {
		return e.profile(inputs[0], c)
	}
	return profile.Unknown(e.Rows(r))
}

func (e *Estimator) filtered(f *algebra.Filter, c *algebra.Column) profile.Column {
	rows, left := e.Rows(f.Input), e.Rows(f)
	p := e.profile(f.Input, c)
	own, _ := f.Where.Partition(func(conjunct algebra.Expr) bool {
		return conjunct.Cols().Has(c.ID) && conjunct.Cols().Len() == 1 && algebra.As(conjunct, function.OpIsNotNull) == nil
	})
	if len(own) > 0 {
		selectivity := left / max(1, rows)
		if len(own) < len(f.Where) {
			selectivity = max(selectivity, e.scope(f.Input).selectivity(own))
		}
		p, rows = p.Restricted(own, selectivity), rows*selectivity
	}
	p = p.Thinned(rows, left)
	if f.Props().NotNull.Has(c.ID) {
		p.NullFraction = 0
	}
	// A predicate on a correlated column can leave this one a narrow range, as year = 2020 does to a date.
	const enoughHits, manyHits = 4, 256
	if hits, sampled := e.hits[f]; sampled && len(hits) < manyHits && p.Span.Known {
		p.Remaining = interval.Range{}
		if sample, _ := e.tables.Table(p.Scan).FullSample([]int{p.Position}); sample != nil && (len(hits) == 0 || int(hits[len(hits)-1]) < sample.Len) {
			for _, row := range hits {
				p.Remaining = p.Remaining.Hull(interval.At(sample.Columns[0].Value(int(row))))
			}
		}
		if len(hits) >= enoughHits {
			p.Distinct = min(p.Distinct, 1+p.Domain*p.Span.FractionIn(p.Remaining)*(1+2/float64(len(hits))))
		}
	}
	return p
}

func (e *Estimator) joined(j *algebra.Join, c *algebra.Column) profile.Column {
	if c == j.Mark {
		return profile.Unknown(2)
	}
	side := estimate.SideOf(j, c)
	own, other := j.Input(side), j.Input(side.Other())
	p := e.profile(own, c)
	if j.Kind.Pads(side) {
		padded := max(estimate.MinUnmatched, (e.Rows(other)-e.matched(j, side.Other(), estimate.MaxRows))/max(1, e.Rows(j)))
		p.NullFraction, p.Summary = min(1, padded+(1-padded)*p.NullFraction), nil
	}
	if j.Kind.Preserves(side) {
		return p.Thinned(e.Rows(own), e.Rows(j))
	}
	p = p.Thinned(e.Rows(own), e.matched(j, side, e.Rows(j)))
	if j.Kind.Pads(side) || !j.Props().Uses.Has(c.ID) {
		return p
	}
	for _, conjunct := range j.On {
		if equality, ok := algebra.AsEquality(conjunct, own.Props().Cols, other.Props().Cols); ok && equality.Left == algebra.Expr(c) {
			partner := e.scope(other).profileOf(equality.Right)
			p.Distinct, p.NullFraction = min(p.Distinct, partner.Distinct), 0
			if partner.Remaining.Known && partner.Remaining.Width() < p.Remaining.Width() {
				p.Remaining = partner.Remaining
			}
		}
	}
	return p
}

// combined returns the profile of a set operation's column. Branches that read tables are assumed to draw from one
// domain. Other branches, such as constants, each add values of their own.
func (e *Estimator) combined(s *algebra.SetOp, index int) profile.Column {
	p := e.profile(s.Branches[0].Input, s.Branches[0].Columns[index])
	if s.Kind != algebra.Union {
		return p
	}
	for _, branch := range s.Branches[1:] {
		q := e.profile(branch.Input, branch.Columns[index])
		if p.Scan == nil && q.Scan == nil {
			p.Domain += q.Domain
		}
		p.Domain = max(p.Domain, q.Domain)
		p.Span = p.Span.Hull(q.Span)
		p.Remaining = p.Remaining.Hull(q.Remaining)
		p.Distinct = min(p.Domain, p.Distinct+q.Distinct)
		p.TableRows += q.TableRows
	}
	return p
}

// scope estimates expressions over the columns of some inputs.
type scope struct {
	*Estimator
	inputs []algebra.Rel
}

func (e *Estimator) scope(inputs ...algebra.Rel) scope { return scope{e, inputs} }

// profileOf returns the profile of an expression. A function of columns is assumed to have the highest distinct count
// among them.
func (s scope) profileOf(expr algebra.Expr) profile.Column {
	c, ok := expr.(*algebra.Column)
	if !ok {
		p := profile.Unknown(1)
		algebra.VisitColumns(expr, func(c *algebra.Column) {
			if q := s.profileOf(c); q.Distinct >= p.Distinct {
				p = profile.Column{Distinct: q.Distinct, Domain: max(q.Distinct, q.Domain*q.Span.FractionIn(q.Remaining)), NullFraction: q.NullFraction}
			}
		})
		return p
	}
	for _, input := range s.inputs {
		if input.Props().Cols.Has(c.ID) {
			return s.profile(input, c)
		}
	}
	return profile.Unknown(1) // An outer reference is constant for one run.
}
