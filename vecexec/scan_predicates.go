package vecexec

import (
	"slices"
	"strings"

	"github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/catalog"
	"github.com/rellab-db/rellab/function"
	"github.com/rellab-db/rellab/vecexec/internal/pipeline"
	"github.com/rellab-db/rellab/vecexec/internal/sorting"
	"github.com/rellab-db/rellab/vector"
)

// predicates returns the tests that a filter implies for the columns of a scan, and whether they imply the filter too.
func predicates(s *algebra.Scan, where algebra.Conjuncts) (all []catalog.Predicate, exact bool) {
	exact = true
	for _, e := range where {
		column, predicate, same := asPredicate(e)
		at := slices.IndexFunc(s.Columns, func(c *algebra.Column) bool { return column != nil && c.ID == column.ID })
		if at >= 0 {
			predicate.Column = s.Positions[at]
			all = append(all, predicate)
		}
		exact = exact && same && at >= 0
	}
	return all, exact
}

// asPredicate returns a test of a column that e implies, and whether the two are equivalent. The column is nil if there is none.
func asPredicate(e algebra.Expr) (_ *algebra.Column, _ catalog.Predicate, exact bool) {
	if column, ok := e.(*algebra.Column); ok {
		return column, catalog.Predicate{Op: catalog.Equal, Values: []vector.Value{vector.BoolValue(true)}}, true
	}
	if column, listed, ok := pipeline.AsInList(e); ok {
		return column, catalog.Predicate{Op: catalog.In, Values: listed.Values}, true
	}
	if r, ok := algebra.AsRestriction(e); ok && r.Op != function.OpIn && !r.Values[0].IsNull() {
		return r.Col, catalog.Predicate{Op: catalog.Op(r.Op.String()), Values: r.Values}, true
	}
	call, ok := e.(*algebra.Call)
	if !ok || len(call.Args) == 0 {
		return nil, catalog.Predicate{}, false
	}
	column, _ := call.Args[0].(*algebra.Column)
	switch op := call.Fn.Op; {
	case op == function.OpIsNull || op == function.OpIsNotNull:
		return column, catalog.Predicate{Op: catalog.Op(op.String())}, true
	case op == function.OpNot && column != nil:
		return column, catalog.Predicate{Op: catalog.Equal, Values: []vector.Value{vector.BoolValue(false)}}, true
	case op == function.OpNot:
		if column, listed, ok := pipeline.AsInList(call.Args[0]); ok {
			return column, catalog.Predicate{Op: catalog.NotIn, Values: listed.Values}, !call.Args[0].(*algebra.Call).Fn.Traits.Has(function.MakesNulls)
		}
	}
	if prefix, exact := prefixOf(call); prefix != "" {
		return column, catalog.Predicate{Op: catalog.HasPrefix, Values: []vector.Value{vector.TextValue(prefix)}}, exact
	}
	return nil, catalog.Predicate{}, false
}

// prefixOf returns what a text must begin with to pass starts_with or LIKE, and whether that is enough.
func prefixOf(call *algebra.Call) (prefix string, exact bool) {
	if name := call.Fn.Name; !call.Fn.Traits.Has(function.Standard) || name != "starts_with" && name != "like" {
		return "", false
	}
	var constants []string
	for _, arg := range call.Args[1:] {
		literal, ok := arg.(*algebra.Literal)
		if !ok || literal.Value.IsNull() {
			return "", false
		}
		constants = append(constants, literal.Value.Text())
	}
	pattern, escape := constants[0], strings.Join(constants[1:], "")
	if call.Fn.Name == "starts_with" {
		return pattern, true
	}
	end := strings.IndexAny(pattern, "%_"+escape)
	if end < 0 {
		return pattern, false
	}
	return pattern[:end], pattern[end:] == "%" && escape != "%"
}

// topN is what a sort with a limit needs of the scan below it, once some filters have been applied.
type topN struct {
	catalog.TopN
	where algebra.Conjuncts
}

// topNBelow returns the scan whose rows a sort with a limit picks from, if there is one and the sort's keys are columns of it.
func topNBelow(s *algebra.Sort) (*algebra.Scan, topN) {
	top := topN{TopN: catalog.TopN{Rows: sorting.LimitEnd(s)}}
	below := s.Input
	for algebra.Is[*algebra.Project](below) || algebra.Is[*algebra.Filter](below) {
		if filter, ok := below.(*algebra.Filter); ok {
			top.where = top.where.And(filter.Where...)
		}
		below = below.Inputs()[0]
	}
	scan, ok := below.(*algebra.Scan)
	if !ok || s.Limit == algebra.NoLimit {
		return nil, top
	}
	for _, key := range s.Keys {
		position := origin(s.Input, key.Col)
		if position < 0 {
			return nil, top
		}
		top.Order = append(top.Order, catalog.OrderKey{Column: position, Descending: key.Descending, NullsFirst: key.NullsFirst})
	}
	return scan, top
}

// origin follows a column of r down through filters and projections that only rename it. It returns its position in
// the scanned table, or -1.
func origin(r algebra.Rel, c *algebra.Column) int {
	switch r := r.(type) {
	case *algebra.Scan:
		if at := pipeline.IndexOf(r.Columns, c); at >= 0 {
			return r.Positions[at]
		}
	case *algebra.Filter:
		return origin(r.Input, c)
	case *algebra.Project:
		for _, item := range r.Items {
			if below, isColumn := item.Expr.(*algebra.Column); isColumn && item.Col.ID == c.ID {
				return origin(r.Input, below)
			}
		}
	}
	return -1
}

// offerPredicates adds the predicates of a scan to a request. It adds a top-N only if the predicates say exactly which rows reach the sort.
func (e *executor) offerPredicates(request *catalog.Request, s *algebra.Scan, d pipeline.Demand) {
	top, isBelowSort := e.tops[s]
	if all, exact := predicates(s, top.where); isBelowSort && exact && len(d.Filters) == 0 {
		request.Predicates, request.Top = all, &top.TopN
		return
	}
	request.Predicates, _ = predicates(s, d.Where)
}
