package memo

import (
	"encoding/binary"
	"slices"

	. "github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/internal/logical"
	"github.com/rellab-db/rellab/vector"
)

func spell(keys []SortKey) string {
	var text []byte
	for _, key := range keys {
		text = binary.AppendUvarint(text, uint64(key.Col.ID)<<2|uint64(vector.Bit(key.Descending)<<1|vector.Bit(key.NullsFirst)))
	}
	return string(text)
}

// implementInOrder considers the ways to run an expression that use an order of its
// inputs, and whose rows are sorted by keys.
func (s *search) implementInOrder(c *bestPlan, e *expression, keys []SortKey) {
	switch r := e.Rel.(type) {
	case *Sort:
		s.sort(c, r, e.inputs[0], keys)
	case *Join:
		s.mergeJoin(c, r, e.inputs, keys)
	case *Aggregate:
		s.sortedAggregate(c, r, e.inputs[0], keys)
	case *Scan:
		if len(keys) > 0 && begins(r, orderOf(r), keys) {
			c.consider(r)
		}
	case *Filter, *Project:
		if keys, ok := keysBelow(r, keys); ok && len(keys) > 0 {
			if input := s.winner(e.inputs[0], keys); input != nil {
				c.consider(WithInputs(r, input))
			}
		}
	}
}

// begins reports whether rows of r that are sorted by order are sorted by keys.
func begins(r Rel, order, keys []SortKey) bool {
	return len(keys) <= len(order) && slices.EqualFunc(order[:len(keys)], keys, func(a, b SortKey) bool {
		return a.Col == b.Col && a.Descending == b.Descending && (a.NullsFirst == b.NullsFirst || r.Props().NotNull.Has(a.Col.ID))
	})
}

// orderOf returns as much of its table's order as a scan reads.
func orderOf(scan *Scan) (order []SortKey) {
	for _, key := range scan.Table.Order {
		i := slices.Index(scan.Positions, key.Column)
		if i < 0 {
			break
		}
		order = append(order, SortKey{Col: scan.Columns[i], Descending: key.Descending, NullsFirst: key.NullsFirst})
	}
	return order
}

// keysBelow returns keys as columns of the input of a filter or projection, if they are.
func keysBelow(r Rel, keys []SortKey) ([]SortKey, bool) {
	if p, ok := r.(*Project); ok {
		return logical.KeysIn(p.Input, keys, p.Definitions())
	}
	return keys, true
}

// sort saves a sort whose input can come in its order.
func (s *search) sort(c *bestPlan, sort *Sort, input *group, keys []SortKey) {
	if len(sort.Keys) == 0 || !begins(sort, sort.Keys, keys) {
		return
	}
	if len(keys) > 0 {
		c.consider(WithInputs(sort, s.best(input)))
	}
	sorted := s.winner(input, sort.Keys)
	switch {
	case sorted == nil:
	case !sort.Cuts():
		// A copy, since a plan belongs to one group, and this one has promised an order.
		c.consider(sorted.Map(Mapping{}))
	default:
		limit := NewSort(sorted, nil, sort.Offset, sort.Limit)
		if whole := s.costs.Of(sorted); sort.Limit != NoLimit && streams(sorted) {
			share := min(1, (float64(sort.Offset)+float64(sort.Limit))/max(1, whole.Rows))
			whole.Rows, whole.CPU, whole.IO, whole.Avoidable = s.Rows(c.group.first), whole.CPU*share, whole.IO*share, 0
			s.costs.Assume(limit, whole)
		}
		c.consider(limit)
	}
}

// streams reports whether a plan yields its first rows without having read the others.
func streams(plan Rel) bool {
	return !Contains(plan, func(r Rel) bool { return !Is[*Scan](r) && !Is[*Filter](r) && !Is[*Project](r) })
}

// mergeJoin sorts both inputs by the join's keys, beginning with those that are required.
func (s *search) mergeJoin(c *bestPlan, j *Join, inputs []*group, required []SortKey) {
	pairs, rest := j.MergeKeys()
	for i, key := range required {
		k := slices.IndexFunc(pairs[i:], func(pair [2]*Column) bool { return slices.Contains(pair[:], key.Col) })
		if k < 0 || key.Descending {
			return
		}
		pairs[i], pairs[i+k] = pairs[i+k], pairs[i]
	}
	if len(pairs) == 0 {
		return
	}
	c.consider(NewMergeJoin(pairs, rest, func(side Side, keys []SortKey) Rel { return s.sorted(inputs[vector.Bit(side == Right)], keys) }))
}

// sortedAggregate sorts the input by the grouping keys, beginning with those that are required.
func (s *search) sortedAggregate(c *bestPlan, a *Aggregate, input *group, required []SortKey) {
	if len(a.Keys) == 0 || a.Sets != nil || a.SeesOrder() {
		return
	}
	spec, keys := a.AggregateSpec, slices.Clone(required)
	spec.Sorted, spec.Keys = true, nil
	for _, key := range required {
		if !slices.Contains(a.Keys, key.Col) || slices.Contains(spec.Keys, key.Col) {
			return
		}
		spec.Keys = append(spec.Keys, key.Col)
	}
	for _, column := range a.Keys {
		if !slices.Contains(spec.Keys, column) {
			spec.Keys, keys = append(spec.Keys, column), append(keys, SortKey{Col: column})
		}
	}
	c.consider(NewAggregate(spec, s.sorted(input, keys)))
}
