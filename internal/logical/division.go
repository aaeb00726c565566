package logical

import (
	"slices"

	. "github.com/rellab-db/rellab/algebra"
)

// Division is R ÷ S. A plan has no operator for it. With K for the columns of the quotient, it has the definition
//
//	R ÷ S = δ(π[K](R)) − π[K]((δ(π[K](R)) ⨯ S) − R)
type Division struct {
	// Definition is the outer difference. Its columns are those of the quotient.
	Definition *SetOp
	// Dividend is the last of the three copies of R. Its columns are K, and then those that pair with the columns of Divisor.
	Dividend, Divisor Branch
}

// AsDivision reports whether an operator is the definition of a division, and returns its parts.
func AsDivision(r Rel) (Division, bool) {
	if !MayBeDivision(r) {
		return Division{}, false
	}
	whole, candidates, missing := asDifference(r)
	inner, pairs, dividend := asDifference(missing.Input)
	product, width := pairs.Input.(*Join), len(whole.Columns)
	if product.Kind != InnerJoin || len(product.On) > 0 || product.IsDependent() || len(inner.Columns) < width ||
		!slices.Equal(missing.Columns, inner.Columns[:width]) || repeatsColumn(dividend) || !IsRepeatable(dividend.Input) {
		return Division{}, false
	}
	// isQuotientOfAll reports whether an operand is δ(π[K](R)).
	isQuotientOfAll := func(b Branch) bool {
		a, ok := b.Input.(*Aggregate)
		if !ok || !a.IsDistinct() || !SetOf(b.Columns...).Equal(a.Props().Cols) {
			return false
		}
		source := belowPassing(a.Input, nil).Input
		return AreCopies(source, dividend.Input) && slices.EqualFunc(b.Columns, dividend.Columns[:width], func(c, d *Column) bool {
			return slices.Index(source.Props().Output, c) == slices.Index(dividend.Input.Props().Output, d)
		})
	}
	divisor := belowPassing(product.Right, pairs.Columns[width:])
	if !isQuotientOfAll(candidates) || !isQuotientOfAll(belowPassing(product.Left, pairs.Columns[:width])) ||
		!SetOf(divisor.Columns...).SubsetOf(product.Right.Props().Cols) || repeatsColumn(divisor) {
		return Division{}, false
	}
	return Division{whole, dividend, divisor}, true
}

// MayBeDivision is a quick test that every division passes.
func MayBeDivision(r Rel) bool {
	whole, _, missing := asDifference(r)
	if whole == nil {
		return false
	}
	inner, pairs, _ := asDifference(missing.Input)
	return inner != nil && Is[*Join](pairs.Input)
}

// Operands returns the dividend and the divisor as they were written: each with the projections that drop its other columns.
func (d Division) Operands() (dividend, divisor Rel) {
	_, _, missing := asDifference(d.Definition)
	inner, pairs, _ := asDifference(missing.Input)
	dividend = inner.Branches[1].Input
	if p, ok := dividend.(*Project); ok && p.Props().Cols.Equal(p.Input.Props().Cols) && p.Props().Cols.Equal(SetOf(d.Dividend.Columns...)) {
		dividend = p.Input // The definition has put the columns of the quotient first.
	}
	return withJust(dividend, d.Dividend.Columns), withJust(pairs.Input.(*Join).Right, d.Divisor.Columns)
}

// withJust is [Keep] where the order of the columns does not count.
func withJust(r Rel, columns []*Column) Rel {
	if r.Props().Cols.Equal(SetOf(columns...)) {
		return r
	}
	return Keep(r, columns)
}

// Over returns the same division of other operands, which have the columns of the present ones.
func (d Division) Over(dividend, divisor Rel, ids *IDs) Rel {
	width := len(d.Definition.Columns)
	candidates := func() Branch {
		all := Distinct(Copy(Keep(dividend, d.Dividend.Columns[:width]), ids))
		return Branch{Input: all, Columns: all.Keys}
	}
	first := candidates()
	pairs := Branch{Input: Product(first.Input, divisor), Columns: slices.Concat(first.Columns, d.Divisor.Columns)}
	missing := NewSetOp(Except, false, ids.AllLike(pairs.Columns), pairs, Branch{Input: dividend, Columns: d.Dividend.Columns})
	return NewSetOp(Except, false, d.Definition.Columns, candidates(), Branch{Input: missing, Columns: missing.Columns[:width]})
}

// AreCopies reports whether two plans differ only in the ids of their columns.
func AreCopies(a, b Rel) bool {
	x, y := a.Props(), b.Props()
	return x.Depth == y.Depth && len(x.Output) == len(y.Output) && x.Outer.IsEmpty() && y.Outer.IsEmpty() && Identical(Copy(a, new(IDs)), Copy(b, new(IDs)))
}

// asDifference returns the two operands of an EXCEPT, without the projections that only pass columns on.
func asDifference(r Rel) (difference *SetOp, left, right Branch) {
	s, ok := r.(*SetOp)
	if !ok || s.Kind != Except || s.All {
		return nil, left, right
	}
	return s, belowPassing(s.Branches[0].Input, s.Branches[0].Columns), belowPassing(s.Branches[1].Input, s.Branches[1].Columns)
}

func belowPassing(r Rel, columns []*Column) Branch {
	for p, ok := r.(*Project); ok && p.Props().Cols.SubsetOf(p.Input.Props().Cols); p, ok = r.(*Project) {
		r = p.Input
	}
	return Branch{Input: r, Columns: columns}
}

func repeatsColumn(b Branch) bool { return SetOf(b.Columns...).Len() < len(b.Columns) }
