package frame

import (
	"github.com/rellab-db/rellab/function"
	"github.com/rellab-db/rellab/internal/selection"
	"github.com/rellab-db/rellab/vector"
)

// segmentTree is one level of the tree, which has size nodes. The next has one for each pair.
type segmentTree struct {
	*aggregation
	size int
}

// links pairs nodes of a level with groups of an accumulator.
type links struct{ nodes, groups []int32 }

func (l *links) add(node, group int32) {
	l.nodes = append(l.nodes, node)
	l.groups = append(l.groups, group)
}

// split removes the first and the last node from each span, unless their siblings are in the span too. What remains
// are spans of the next level, which overwrite the given ones.
func split(spans []function.Rows, groups []int32) (first, last links, inner []function.Rows, innerGroups []int32) {
	inner = spans[:0]
	for i, span := range spans {
		if span.From < span.To && span.From%2 == 1 {
			first.add(span.From, groups[i])
			span.From++
		}
		if span.From < span.To && span.To%2 == 1 {
			span.To--
			last.add(span.To, groups[i])
		}
		if span.From < span.To {
			inner = append(inner, function.Rows{From: span.From / 2, To: span.To / 2})
			innerGroups = append(innerGroups, groups[i])
		}
	}
	return first, last, inner, innerGroups
}

// above returns the next level, with empty nodes, and the parent there of each node of this one.
func (t segmentTree) above() (_ segmentTree, nodes function.Accumulator, parents []int32) {
	parents = make([]int32, t.size)
	for node := range parents {
		parents[node] = int32(node / 2)
	}
	size := (t.size + 1) / 2
	return segmentTree{t.aggregation, size}, t.accumulator(size), parents
}

// merge adds the nodes spans[i] of level to the group targets[i] of results, in their order.
func (t segmentTree) merge(results, level function.Accumulator, spans []function.Rows, targets []int32) error {
	first, last, inner, targets := split(spans, targets)
	if err := t.mergeBatches(results, first.groups, level, first.nodes); err != nil {
		return err
	}
	if len(inner) > 0 {
		above, next, parents := t.above()
		if err := t.mergeBatches(next, parents, level, selection.All(t.size)); err != nil {
			return err
		}
		if err := above.merge(results, next, inner, targets); err != nil {
			return err
		}
	}
	return t.mergeBatches(results, last.groups, level, last.nodes)
}

// spread is the reverse of merge: it adds the group sources[i] of rows to each of the nodes spans[i] of level, in any
// order.
func (t segmentTree) spread(level, rows function.Accumulator, spans []function.Rows, sources []int32) error {
	first, last, inner, sources := split(spans, sources)
	for _, ends := range [...]links{first, last} {
		if err := t.mergeBatches(level, ends.nodes, rows, ends.groups); err != nil {
			return err
		}
	}
	if len(inner) == 0 {
		return nil
	}
	above, next, parents := t.above()
	if err := above.spread(next, rows, inner, sources); err != nil {
		return err
	}
	return t.mergeBatches(level, selection.All(t.size), next, parents)
}

func (t segmentTree) mergeBatches(to function.Accumulator, groups []int32, other function.Accumulator, from []int32) error {
	return t.team.Ranges(len(groups), vector.BatchSize, func(_, start, end int) error {
		return to.Merge(groups[start:end], other, from[start:end])
	})
}
