package sqltext

import (
	"slices"

	. "github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/internal/slice"
)

func (w *writer) join(j *Join, needed ColSet) *block {
	read := needed.Union(j.Props().Uses).Union(j.Right.Props().Outer)
	switch {
	case j.Kind == RightJoin:
		return w.join(NewJoin(j.WithKind(LeftJoin), j.Right, j.Left), needed)
	case j.Kind == InnerJoin && isOneValue(j.Right, read):
		single := NewJoin(JoinSpec{Kind: SingleJoin}, j.Left, j.Right)
		return w.filter(w.relation(single, read), j.On)
	case j.Kind == InnerJoin && isOneValue(j.Left, read) && !j.IsDependent():
		return w.join(j.With(j.Right, j.Left), needed)
	case j.Kind >= SemiJoin, j.Kind == LeftJoin && j.IsDependent() && j.Right.Props().AtMostOneRow() && w.is(sqlite):
		return w.subquery(j, needed, read)
	}
	left := w.side(j.Left, read, j)
	if len(left.from) == 0 && j.Kind != InnerJoin || j.Kind == FullJoin && !w.isOneItem(left, false) {
		left = w.derive(left)
	}
	right := w.side(j.Right, read, j)
	switch j.Kind {
	case InnerJoin:
		if w.nestsJoins && !j.IsDependent() {
			left, right = w.asOneItem(left), w.asOneItem(right)
			return &block{from: []*source{w.joined(left.from[0], "JOIN", right.from[0], j.On)}, where: append(left.where, right.where...)}
		}
		if len(right.from) > len(left.from) && !j.IsDependent() { // The chain then joins in the plan's order, which some engines keep.
			left, right = right, left
		}
		left.from, left.where = append(left.from, right.from...), w.conjoin(append(left.where, right.where...), j.On)
	case LeftJoin:
		if !w.isOneItem(right, true) || right.from[0].covers.Len() > 1 {
			right, w.padsSubquery = w.derive(right), true
		}
		if Contains(j.Right, func(r Rel) bool { return !Is[*Scan](r) && !Is[*Filter](r) && !Is[*Project](r) }) {
			w.padsSubquery = true
		}
		s := right.from[0]
		s.padded, s.on = true, w.conjoin(right.where, j.On)
		left.from = append(left.from, s)
	default:
		if !w.isOneItem(right, false) {
			right = w.derive(right)
		}
		return &block{from: []*source{w.joined(left.from[0], "FULL JOIN", right.from[0], j.On)}}
	}
	return left
}

// isOneValue reports whether r is one row of which one column is read: what people write as a scalar subquery.
func isOneValue(r Rel, read ColSet) bool {
	return HasOneRow(r) && r.Props().Cols.Intersect(read).Len() == 1 && !r.Props().Traits.Has(volatileTrait)
}

// side returns an input of a join as an open block.
func (w *writer) side(input Rel, read ColSet, j *Join) *block {
	b := w.relation(input, read).unordered()
	compared := j.Props().Uses.Union(j.Right.Props().Outer).Intersect(input.Props().Cols)
	// A join within FROM cannot be made LATERAL in parts.
	dependsInPart := input == j.Right && j.IsDependent() && slices.ContainsFunc(b.from, func(s *source) bool { return s.covers.Len() > 1 })
	if !b.isOpen() || dependsInPart || w.repeatsMuch(compared) || j.Kind != InnerJoin && w.anyHas(compared, subquery) {
		b = w.derive(b)
	}
	b.order = nil
	return b
}

// isOneItem reports whether an outer join can pad the block as it is: it is one source,
// and computes nothing that would not be NULL then.
func (w *writer) isOneItem(b *block, mayFilter bool) bool {
	if len(b.from) != 1 || len(b.where) > 0 && !mayFilter || slices.ContainsFunc(b.where, func(v value) bool { return v.has&subquery != 0 }) {
		return false
	}
	return !slices.ContainsFunc(b.columns, func(c *Column) bool {
		v := w.values[c.ID]
		return v.level != levelColumn || !v.sources.SubsetOf(b.from[0].covers)
	})
}

// asOneItem returns a block of one source. A subquery in its WHERE is a join too, so it must not rise above the next one.
func (w *writer) asOneItem(b *block) *block {
	if len(b.from) != 1 || slices.ContainsFunc(b.where, func(v value) bool { return v.has&subquery != 0 }) {
		return w.derive(b)
	}
	return b
}

// joined returns a join as one source.
func (w *writer) joined(left *source, keywords string, right *source, on Conjuncts) *source {
	return &source{
		text:   left.item(w, ColSet{}, true) + newline + keywords + " " + right.item(w, ColSet{}, false) + onClause(w.conjoin(nil, on)),
		covers: left.covers.Union(right.covers),
	}
}

// expand joins the rows of a table function.
func (w *writer) expand(b *block, e *Expand) *block {
	b = w.open(b)
	s := w.newSource("t")
	names := make(nameSet)
	added := e.Props().Output[len(e.Input.Props().Output):]
	labels := make([]string, len(added))
	for i, c := range added {
		labels[i] = names.fresh(label(c.Name, value{}))
		w.values[c.ID] = w.columnOf(s, labels[i])
	}
	s.text, s.lateral = w.spell(tableForms, e.Fn.Signature, e.Args).text, w.sourcesOf(e.Props().Uses)
	if e.Ordinality != nil {
		s.text += " WITH ORDINALITY"
		if w.is(spark | flink) {
			w.refuse("WITH ORDINALITY")
		}
	}
	s.text += " AS " + s.alias + "(" + slice.Join(labels, ", ", w.name) + ")"
	b.from = append(b.from, s)
	return b
}
