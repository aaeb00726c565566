package substrait

import (
	"slices"

	pb "github.com/substrait-io/substrait-protobuf/go/substraitpb"

	"github.com/rellab-db/rellab/algebra"
	rb "github.com/rellab-db/rellab/relbuilder"
	"github.com/rellab-db/rellab/vector"
)

// mirrored are the types of join that rellab has with the sides swapped.
var mirrored = map[pb.JoinRel_JoinType]algebra.JoinKind{
	pb.JoinRel_JOIN_TYPE_RIGHT_SEMI: algebra.SemiJoin, pb.JoinRel_JOIN_TYPE_RIGHT_ANTI: algebra.AntiJoin,
	pb.JoinRel_JOIN_TYPE_RIGHT_SINGLE: algebra.SingleJoin, pb.JoinRel_JOIN_TYPE_RIGHT_MARK: algebra.MarkJoin,
}

// keyOf returns the key that has a value in a map, and whether there is one.
func keyOf[K, V comparable](m map[K]V, value V) (key K, found bool) {
	for key, candidate := range m {
		if candidate == value {
			return key, true
		}
	}
	return key, false
}

// join reads a join. It is lateral if it has an anchor.
func (i *importer) join(j *pb.JoinRel, anchor uint32) relation {
	left := i.relation(j.GetLeft())
	if anchor > 0 {
		i.anchors[anchor] = left.names
	}
	right := i.relation(j.GetRight())
	if anchor > 0 {
		right.Rel = right.Lateral()
	}
	names, on := slices.Concat(left.names, right.names), rb.Lit(true)
	if j.GetExpression() != nil {
		on = i.expression(j.GetExpression(), names)
	}
	kind, known := keyOf(joinTypes, j.GetType())
	if !known {
		if kind, known = mirrored[j.GetType()]; !known {
			i.refuse("the join type " + j.GetType().String())
		}
		left, right = right, left
	}
	if !kind.OutputsRight() {
		names = left.names
	}
	if kind == algebra.MarkJoin {
		mark := i.newNames(1)
		return i.filter(relation{left.MarkJoin(mark[0], right.Rel, rb.Lit(true), on), slices.Concat(names, mark)}, j.GetPostJoinFilter())
	}
	return i.filter(relation{left.Join(rb.JoinKind(kind), right.Rel, on), names}, j.GetPostJoinFilter())
}

func (i *importer) set(set *pb.SetRel) relation {
	if len(set.GetInputs()) < 2 {
		i.malformed("a set operation needs two inputs")
		return relation{Rel: i.builder.Unit()}
	}
	var inputs []relation
	for _, input := range set.GetInputs() {
		read := i.relation(input)
		inputs = append(inputs, i.selecting(read.Rel, references(read.names)))
	}
	fold := func(combine func(rb.Rel, rb.Rel) rb.Rel, inputs []relation) relation {
		result := inputs[0]
		for _, next := range inputs[1:] {
			result.Rel = combine(result.Rel, next.Rel)
		}
		return result
	}
	switch set.GetOp() {
	case pb.SetRel_SET_OP_UNION_ALL:
		return fold(rb.Rel.UnionAll, inputs)
	case pb.SetRel_SET_OP_UNION_DISTINCT:
		return fold(rb.Rel.Union, inputs)
	case pb.SetRel_SET_OP_MINUS_PRIMARY:
		return fold(rb.Rel.Except, inputs)
	case pb.SetRel_SET_OP_MINUS_PRIMARY_ALL:
		return fold(rb.Rel.ExceptAll, inputs)
	case pb.SetRel_SET_OP_INTERSECTION_MULTISET:
		return fold(rb.Rel.Intersect, inputs)
	case pb.SetRel_SET_OP_INTERSECTION_MULTISET_ALL:
		return fold(rb.Rel.IntersectAll, inputs)
	case pb.SetRel_SET_OP_INTERSECTION_PRIMARY: // with any of the others
		return fold(rb.Rel.Intersect, []relation{inputs[0], fold(rb.Rel.UnionAll, inputs[1:])})
	}
	i.refuse("the set operation " + set.GetOp().String())
	return inputs[0]
}

func (i *importer) aggregation(a *pb.AggregateRel) relation {
	input := i.relation(a.GetInput())
	keyed := i.extend(input, i.expressions(a.GetGroupingExpressions(), input.names))
	keyNames := keyed.names[len(input.names):]
	var results []rb.Expr
	for _, measure := range a.GetMeasures() {
		m := measure.GetMeasure()
		order, filter := i.sortKeys(m.GetSorts(), input.names), i.orNull(measure.GetFilter(), input.names)
		results = append(results, i.aggregateCall(m, input.names, func(call rb.Expr) rb.Expr {
			if len(order) > 0 {
				call = call.OrderBy(order...)
			}
			if measure.GetFilter() != nil {
				call = call.Where(filter)
			}
			return call
		}))
	}
	names, groupings := i.newNames(len(results)+1), a.GetGroupings()
	// The count is for an aggregation with no keys and no measures.
	results = named(append(results, rb.Count()), names)
	names, index := slices.Concat(keyNames, names[:len(names)-1]), i.newNames(1)
	sets, used := make([][]string, len(groupings)), make(map[string]bool)
	for position, grouping := range groupings {
		for _, key := range grouping.GetExpressionReferences() {
			sets[position], used[i.at(keyNames, int32(key))] = append(sets[position], i.at(keyNames, int32(key))), true
		}
	}
	switch {
	case len(used) < len(keyNames):
		i.malformed("a grouping expression is in no grouping")
	case len(sets) > 1 && i.isDataFusions():
		i.refuse("DataFusion's order of the columns of grouping sets")
	case len(sets) > 1:
		return relation{groupingSets(keyed.Rel, sets, keyNames, results, names, index[0]), slices.Concat(names, index)}
	}
	return relation{keyed.Aggregate(references(keyNames), results...), names}
}

// groupingSets aggregates by several sets of keys, and adds the position of each row's set as the column index.
func groupingSets(input rb.Rel, sets [][]string, keys []string, results []rb.Expr, names []string, index string) rb.Rel {
	const mostKeys = 62
	var rows []rb.Expr
	choice, seen := rb.Case(rb.Grouping(references(keys)...)), make(map[int64]bool)
	for position, set := range sets {
		var lacking int64
		for _, key := range keys {
			lacking = lacking<<1 | vector.Bit(!slices.Contains(set, key))
		}
		rows, choice, seen[lacking] = append(rows, rb.Row(operands(references(set))...)), choice.When(rb.Lit(lacking), position), true
	}
	if len(seen) == len(sets) && len(keys) <= mostKeys {
		return input.Aggregate([]rb.Expr{rb.GroupingSets(rows...)}, append(results, choice.Else(nil).As(index))...)
	}
	// The keys that a row lacks do not tell its set.
	var all rb.Rel
	for position, set := range sets {
		items := references(names)
		for k, key := range keys {
			if !slices.Contains(set, key) {
				items[k] = rb.Lit(nil).As(key)
			}
		}
		one := input.Aggregate(references(set), results...).Project(append(items, rb.Lit(position).As(index))...)
		all = all.UnionAll(one)
		if position == 0 {
			all = one
		}
	}
	return all
}

func (i *importer) sortKeys(fields []*pb.SortField, row []string) (keys []rb.SortKey) {
	for _, field := range fields {
		value := i.expression(field.GetExpr(), row)
		direction, known := keyOf(directions, field.GetDirection())
		if !known && field.GetDirection() != pb.SortField_SORT_DIRECTION_CLUSTERED {
			i.refuse("an order without a direction")
		}
		key := value.Asc()
		if direction.Descending {
			key = value.Desc()
		}
		key = key.NullsLast()
		if direction.NullsFirst {
			key = key.NullsFirst()
		}
		keys = append(keys, key)
	}
	return keys
}
