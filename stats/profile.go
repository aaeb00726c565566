package stats

import (
	"math"
	"slices"

	"github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/function"
)

// profile is what is estimated of one column of a relation.
type profile struct {
	distinct, nullShare float64
	// domain is the number of values that the column's are drawn from, and span their
	// range. A filter on other columns leaves both as they are.
	domain float64
	span   interval
	// kept is the range of the values that are left, as far as a sample shows.
	kept interval

	// summary still describes the values, if it is set.
	summary *Column
	// scan and position say where the values come from, if from one place, and
	// tableRows how many of that scan's rows are left.
	scan      *algebra.Scan
	position  int
	tableRows float64
}

type columnOf struct {
	r  algebra.Rel
	id algebra.ID
}

// unknown returns the profile of a column with this many values, of which no more is known.
func unknown(distinct float64) profile {
	return profile{distinct: max(1, distinct), domain: max(1, distinct)}
}

// profile follows a column of r down to where it comes from. Only the columns that
// an estimate depends on are ever asked for, so only their synopses are made.
func (e *estimator) profile(r algebra.Rel, c *algebra.Column) profile {
	key := columnOf{r, c.ID}
	p, ok := e.profiles[key]
	if !ok {
		p = e.derive(r, c)
		rows := max(1, e.Rows(r))
		p.distinct, p.tableRows = max(1, min(p.distinct, rows)), min(p.tableRows, rows)
		e.profiles[key] = p
	}
	return p
}

func (e *estimator) derive(r algebra.Rel, c *algebra.Column) profile {
	switch r := r.(type) {
	case *algebra.Scan:
		return e.baseProfile(r, r.Positions[slices.Index(r.Columns, c)])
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
	return unknown(e.Rows(r))
}

// baseProfile returns the profile of a column of a table.
func (e *estimator) baseProfile(scan *algebra.Scan, position int) profile {
	t := e.sampled(scan)
	p := unknown(t.Distinct(position))
	p.scan, p.position, p.tableRows = scan, position, t.Rows
	if p.summary = t.Column(position); p.summary != nil {
		p.nullShare, p.span, p.kept = p.summary.NullShare, p.summary.span, p.summary.span
	}
	return p
}

// thinned returns the profile after some of rows are dropped at random, and left remain.
func (p profile) thinned(rows, left float64) profile {
	if left < rows {
		survivors := func(values float64) float64 { return values * -math.Expm1(rows/values*math.Log1p(-left/rows)) }
		p.distinct, p.tableRows = survivors(p.distinct), survivors(max(1, p.tableRows))
	}
	return p
}

func (e *estimator) filtered(f *algebra.Filter, c *algebra.Column) profile {
	rows, left := e.Rows(f.Input), e.Rows(f)
	p := e.profile(f.Input, c)
	own, _ := f.Where.Partition(func(conjunct algebra.Expr) bool {
		return conjunct.Cols().Has(c.ID) && conjunct.Cols().Len() == 1 && algebra.As(conjunct, function.OpIsNotNull) == nil
	})
	if len(own) > 0 {
		share := left / max(1, rows)
		if len(own) < len(f.Where) {
			share = max(share, e.scope(f.Input).selectivity(own))
		}
		p, rows = p.restricted(own, share), rows*share
	}
	p = p.thinned(rows, left)
	if f.Props().NotNull.Has(c.ID) {
		p.nullShare = 0
	}
	// A filter on a column that goes with this one, as the year goes with the day, keeps a narrow range.
	const enoughHits, manyHits = 4, 256
	if hits, sampled := e.hits[f]; sampled && len(hits) < manyHits && p.span.known {
		p.kept = interval{}
		if sample, _ := e.table(p.scan).designedSample([]int{p.position}); sample != nil && (len(hits) == 0 || int(hits[len(hits)-1]) < sample.Len) {
			for _, row := range hits {
				p.kept = p.kept.hull(pointAt(sample.Columns[0].Value(int(row))))
			}
		}
		if len(hits) >= enoughHits {
			p.distinct = min(p.distinct, 1+p.domain*p.span.shareIn(p.kept)*(1+2/float64(len(hits))))
		}
	}
	return p
}

// restricted returns the profile after conjuncts on just this column keep a share of the rows.
func (p profile) restricted(own algebra.Conjuncts, share float64) profile {
	distinct := p.distinct * min(1, share/max(1-p.nullShare, 1e-9))
	for _, conjunct := range own {
		if r, ok := algebra.AsRestriction(conjunct); ok {
			p.span = p.span.restricted(r)
			if r.Op == function.OpEq || r.Op == function.OpIn {
				distinct = min(p.distinct, float64(len(r.Values)))
			}
		}
	}
	p.domain, p.distinct = max(1, p.domain*distinct/p.distinct), max(1, distinct)
	p.summary, p.kept = nil, p.span
	return p
}

// leastPadded is the least share of an outer join's rows that are taken to have no match. Whoever writes one expects some.
const leastPadded = 0.1

// sideOf returns the input of a join that has a column.
func sideOf(j *algebra.Join, c *algebra.Column) algebra.Side {
	if j.Left.Props().Cols.Has(c.ID) {
		return algebra.Left
	}
	return algebra.Right
}

func (e *estimator) joined(j *algebra.Join, c *algebra.Column) profile {
	if c == j.Mark {
		return unknown(2)
	}
	side := sideOf(j, c)
	own, other := j.Input(side), j.Input(side.Other())
	p := e.profile(own, c)
	if j.Kind.Pads(side) {
		padded := max(leastPadded, (e.Rows(other)-e.matched(j, side.Other(), mostRows))/max(1, e.Rows(j)))
		p.nullShare, p.summary = min(1, padded+(1-padded)*p.nullShare), nil
	}
	if j.Kind.Preserves(side) {
		return p.thinned(e.Rows(own), e.Rows(j))
	}
	if p = p.thinned(e.Rows(own), e.matched(j, side, e.Rows(j))); j.Kind.Pads(side) || !j.Props().Uses.Has(c.ID) {
		return p
	}
	for _, conjunct := range j.On {
		if equality, ok := algebra.AsEquality(conjunct, own.Props().Cols, other.Props().Cols); ok && equality.Left == algebra.Expr(c) {
			partner := e.scope(other).profileOf(equality.Right)
			p.distinct, p.nullShare = min(p.distinct, partner.distinct), 0
			if partner.kept.known && partner.kept.width() < p.kept.width() {
				p.kept = partner.kept
			}
		}
	}
	return p
}

// combined returns the profile of a set operation's column. Branches that read tables
// are taken to draw from one domain, and others to have values of their own.
func (e *estimator) combined(s *algebra.SetOp, index int) profile {
	p := e.profile(s.Branches[0].Input, s.Branches[0].Columns[index])
	if s.Kind != algebra.Union {
		return p
	}
	for _, branch := range s.Branches[1:] {
		q := e.profile(branch.Input, branch.Columns[index])
		if p.scan == nil && q.scan == nil {
			p.domain += q.domain
		}
		p.domain, p.span, p.kept = max(p.domain, q.domain), p.span.hull(q.span), p.kept.hull(q.kept)
		p.distinct, p.tableRows = min(p.domain, p.distinct+q.distinct), p.tableRows+q.tableRows
	}
	return p
}

// scope is the inputs whose columns an expression reads.
type scope struct {
	*estimator
	inputs []algebra.Rel
}

func (e *estimator) scope(inputs ...algebra.Rel) scope { return scope{e, inputs} }

// profileOf takes a function of columns to have as many values as the one with the most.
func (s scope) profileOf(expr algebra.Expr) profile {
	c, ok := expr.(*algebra.Column)
	if !ok {
		p := unknown(1)
		algebra.VisitColumns(expr, func(c *algebra.Column) {
			if q := s.profileOf(c); q.distinct >= p.distinct {
				p = profile{distinct: q.distinct, domain: max(q.distinct, q.domain*q.span.shareIn(q.kept)), nullShare: q.nullShare}
			}
		})
		return p
	}
	for _, input := range s.inputs {
		if input.Props().Cols.Has(c.ID) {
			return s.profile(input, c)
		}
	}
	return unknown(1) // An outer reference is constant for one run.
}
