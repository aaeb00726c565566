package grouping

import (
	"slices"

	"github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/function"
	"github.com/rellab-db/rellab/internal/selection"
	"github.com/rellab-db/rellab/vecexec/internal/keys"
	"github.com/rellab-db/rellab/vecexec/internal/order"
	"github.com/rellab-db/rellab/vecexec/internal/parallel"
	"github.com/rellab-db/rellab/vector"
)

// Inputs returns what the accumulator of a call takes: its arguments, then its sort keys.
func Inputs(call algebra.AggregateCall) []algebra.Expr {
	inputs := slices.Clip(call.Args)
	for _, key := range call.Order {
		inputs = append(inputs, key.Col)
	}
	return inputs
}

func isDeferred(call algebra.AggregateCall) bool {
	return call.Distinct && !call.Fn.Traits.Has(function.IgnoresDuplicates) || len(call.Order) > 0
}

// NewAccumulator returns the accumulator of a call, with its DISTINCT and its ORDER BY.
func NewAccumulator(team parallel.Team, call algebra.AggregateCall) function.Accumulator {
	if !isDeferred(call) {
		return call.Fn.NewAccumulator()
	}
	types := []vector.Type{vector.Integer}
	for _, input := range Inputs(call) {
		types = append(types, input.Type())
	}
	d := &deferred{team: team.Alone(), call: call, rows: function.NewGroupedRows(types[1:])}
	if call.Distinct {
		d.seen = keys.NewSet(types[:1+len(call.Args)])
	}
	return d
}

// deferred is the accumulator of an aggregate with DISTINCT or ORDER BY. It keeps the rows, and runs the aggregate
// when the result is asked for.
type deferred struct {
	team  parallel.Team
	call  algebra.AggregateCall
	count int
	// seen has each group with the arguments that it has had.
	seen *keys.Set
	rows *function.GroupedRows
}

func (d *deferred) Grow(groups int) {
	d.count = groups
	d.rows.Grow(groups)
}

func (d *deferred) Add(groups []int32, inputs []*vector.Vector) error {
	rows := selection.All(len(groups))
	if d.seen != nil {
		numbers := vector.Wrap(vector.Integer, vector.Int32s, groups)
		numbers.Bounds = vector.Between(0, int64(d.count-1))
		d.seen.Add(append([]*vector.Vector{numbers}, inputs[:len(d.call.Args)]...), len(groups))
		rows = d.seen.Fresh()
	}
	d.rows.Add(groups, inputs, rows)
	return d.team.Context.Err()
}

func (d *deferred) Merge(groups []int32, other function.Accumulator, from []int32) error {
	return other.(*deferred).rows.Replay(d, groups, from)
}

func (d *deferred) Result() (*vector.Vector, error) {
	inputs, args, groupOf := d.rows.Columns(), len(d.call.Args), d.rows.Groups()
	rows, err := order.Sort(d.team, order.Keys(d.call.Order, inputs[args:]), len(groupOf))
	if err != nil {
		return nil, err
	}
	groups := make([]int32, len(rows))
	for i, row := range rows {
		groups[i] = groupOf[row]
	}
	accumulator := d.call.Fn.NewAccumulator()
	accumulator.Grow(d.count)
	if err := function.Feed(accumulator, groups, inputs[:args], rows); err != nil {
		return nil, err
	}
	return accumulator.Result()
}

func (d *deferred) Kept() int {
	if d.seen == nil {
		return d.rows.Bytes()
	}
	return d.rows.Bytes() + d.seen.Bytes()
}
