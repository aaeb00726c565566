package prove

import (
	"slices"

	"github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/function"
	"github.com/rellab-db/rellab/vector"
	"github.com/rellab-db/rellab/verify/internal/smt"
)

// These two kinds of call give all rows that tie the same result, so each is an aggregate of other rows.

func isRank(call algebra.WindowCall) bool {
	return call.Window != nil && (call.Window.Name == "rank" || call.Window.Name == "dense_rank")
}

func isOverPeers(call algebra.WindowCall) bool {
	return call.Window == nil && call.Frame == algebra.DefaultFrame && !call.SeesOrder()
}

var countOfRows = &function.Aggregate{Kind: function.Count, Signature: function.Signature{Result: vector.BigInt}}

func (p *proof) windowed(w *algebra.Window, outer *scope, from source) []row {
	keys := slices.Clone(w.Partition)
	for _, key := range w.Order {
		keys = append(keys, key.Col)
	}
	order := algebra.Exprs(keys[len(w.Partition):])
	rows := p.rows(w.Input, outer, from)
	for _, call := range w.Calls {
		g := grouping{w, w.Input, keys, func(p *proof, keys []value, other *scope) smt.Formula {
			partition, place := keys[:len(w.Partition)], keys[len(w.Partition):]
			counts := p.precedes(w.Order, place, p.values(order, other)).Not()
			if isRank(call) {
				counts = p.precedes(w.Order, p.values(order, other), place)
			}
			return p.And(counts, hasKeys(w.Partition)(p, partition, other))
		}}
		aggregate, first := call.AggregateCall, int64(0)
		if isRank(call) {
			aggregate, first = algebra.AggregateCall{Col: call.Col, Fn: countOfRows, Args: order, Distinct: call.Window.Name == "dense_rank"}, 1
		}
		for i, in := range rows {
			result := p.resultOf(g, aggregate, in)
			result.number.Offset += first
			rows[i].scope = in.with(call.Col.ID, result)
		}
	}
	return rows
}

// precedes says that a sorts before b.
func (p *proof) precedes(keys []algebra.SortKey, a, b []value) smt.Formula {
	before := p.F
	for i, key := range slices.Backward(keys) {
		byValue, byNull := p.less(a[i], b[i]), b[i].null
		if key.Descending {
			byValue = p.less(b[i], a[i])
		}
		if key.NullsFirst {
			byNull = a[i].null
		}
		before = p.Choice(p.same(a[i], b[i]), before, p.Choice(p.Or(a[i].null, b[i].null), byNull, byValue))
	}
	return before
}
