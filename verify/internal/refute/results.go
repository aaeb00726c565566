package refute

import (
	"math"
	"slices"
	"strconv"

	"github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/vector"
	"github.com/rellab-db/rellab/verify/smalldb"
)

// sameRows compares two results as bags.
func sameRows(a, b smalldb.Rows) bool {
	if len(a) != len(b) {
		return false
	}
	unmatched := slices.Clone(b)
	for _, row := range a {
		i := slices.IndexFunc(unmatched, func(other []vector.Value) bool { return slices.EqualFunc(row, other, sameValue) })
		if i < 0 {
			return false
		}
		unmatched[i], unmatched = unmatched[0], unmatched[1:]
	}
	return true
}

// sameValue sees no difference between 2 and 2.0, nor any that the rounding of floating point explains.
func sameValue(a, b vector.Value) bool {
	isMoment := func(t vector.Type) bool { return t.IsTimestamp() || t == vector.Date }
	switch {
	case a.IsNull() || b.IsNull():
		return a.IsNull() == b.IsNull()
	case a.Type.Alike(b.Type) && a.Compare(b) == 0:
		return true
	case a.Type.IsNumeric() && b.Type.IsNumeric():
		x, errX := strconv.ParseFloat(a.String(), 64)
		y, errY := strconv.ParseFloat(b.String(), 64)
		inexact := a.Type.IsFloat() || b.Type.IsFloat()
		return errX != nil || errY != nil || x == y || inexact && !(math.Abs(x-y) > 1e-6*max(1, min(math.Abs(x), math.Abs(y))))
	case isMoment(a.Type) && isMoment(b.Type):
		return a.Time().Equal(b.Time())
	case a.Type.IsNested() && b.Type.IsNested():
		return slices.EqualFunc(a.Items(), b.Items(), sameValue)
	}
	return false
}

// mayChoose reports whether a plan may have several right results.
func mayChoose(plan algebra.Rel) bool {
	return !algebra.IsRepeatable(plan) || slices.ContainsFunc(algebra.SharedPlans(plan), func(s *algebra.Shared) bool { return !algebra.IsRepeatable(s.Plan) })
}

// withTiesBroken returns a plan that takes the first of rows that tie, or the last, by all their columns.
func withTiesBroken(plan algebra.Rel, descending bool) algebra.Rel {
	byAll := func(keys []algebra.SortKey, r algebra.Rel) []algebra.SortKey {
		for _, c := range r.Props().Output {
			keys = append(slices.Clip(keys), algebra.SortKey{Col: c, Descending: descending, NullsFirst: descending})
		}
		return keys
	}
	return algebra.Transform(plan, func(r algebra.Rel) algebra.Rel {
		switch r := r.(type) {
		case *algebra.Sort:
			if len(r.Keys) > 0 || !algebra.IsOrdered(r.Input) {
				return algebra.NewSort(r.Input, byAll(r.Keys, r), r.Offset, r.Limit)
			}
		case *algebra.Window, *algebra.Aggregate:
			if all, ok := r.(*algebra.Aggregate); ok && len(all.Keys) == 0 && algebra.IsOrdered(all.Input) {
				break // As in ARRAY(query), the order of the input is meant.
			}
			return r.Map(algebra.Mapping{Input: func(input algebra.Rel) algebra.Rel {
				return algebra.NewSort(input, byAll(nil, input), 0, algebra.NoLimit)
			}})
		}
		return r
	})
}
