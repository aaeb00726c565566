package eval

import (
	"errors"
	"slices"

	"github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/function"
	"github.com/rellab-db/rellab/internal/selection"
	"github.com/rellab-db/rellab/internal/slice"
	"github.com/rellab-db/rellab/vector"
)

// branch is an expression that is evaluated for only some rows of a batch.
type branch struct {
	batch *Batch
	value *Expr
}

func (b *Batch) branch(e algebra.Expr) branch {
	some := NewBatch(b)
	return branch{some, some.Compile(e)}
}

func (br branch) at(rows []int32) (*vector.Vector, error) {
	br.batch.PickAscending(rows)
	return br.value.Plain()
}

// PickAscending is Pick for a selection vector in ascending order. If that has all of the parent's rows, no column
// needs to be gathered.
func (b *Batch) PickAscending(rows []int32) {
	if len(rows) == b.parent.Len {
		rows = nil
	}
	b.Pick(rows)
}

func (b *Batch) caseOf(call *algebra.Call) evaluator {
	if call.Type() == vector.Text {
		if named := b.dictionaryCase(call); named != nil {
			return named
		}
	}
	return b.choose(call.Args, call.Type())
}

// choose evaluates a CASE lazily: each condition for the rows that no earlier one took, and each result for the rows
// that its condition took.
func (b *Batch) choose(args []algebra.Expr, t vector.Type) evaluator {
	var conditions []*Filter
	var results []branch
	for i, arg := range args {
		if i%2 == 0 && i < len(args)-1 {
			conditions = append(conditions, b.CompileFilter(algebra.ConjunctsOf(arg)))
		} else {
			results = append(results, b.branch(arg))
		}
	}
	merged, otherwise := b.newBranchMerger(t), results[len(conditions)]
	// An ELSE that is a constant number is first given to all rows, which saves finding those that no condition takes.
	_, underlies := args[len(args)-1].(*algebra.Literal)
	underlies = underlies && t.Layout() != vector.Spans
	var buffer []int32
	var r remover
	return func() (*vector.Vector, error) {
		merged.reset()
		left := selection.All(b.Len)
		if underlies {
			if err := merged.evaluate(otherwise, left); err != nil {
				return nil, err
			}
		}
		for i := 0; i < len(conditions) && len(left) > 0; i++ {
			taken, err := conditions[i].SelectAmong(left)
			if err == nil {
				err = merged.evaluate(results[i], taken)
			}
			if err != nil {
				return nil, err
			}
			if len(taken) == len(left) || underlies && i == len(conditions)-1 {
				left = nil
			} else if len(taken) > 0 {
				buffer = slice.Sized(buffer, b.Len)
				left = r.without(buffer[:copy(buffer, left)], taken)
			}
		}
		if err := merged.evaluate(otherwise, left[:len(left)*int(vector.Bit(!underlies))]); err != nil {
			return nil, err
		}
		return merged.vector(b.Len)
	}
}

// remover subtracts one selection vector from another.
type remover struct{ marks []uint8 }

// without removes from rows, in place, those of its subsequence taken.
func (r *remover) without(rows, taken []int32) []int32 {
	if len(taken) == 0 {
		return rows
	}
	r.marks = slice.Grown(r.marks, max(len(r.marks), int(rows[len(rows)-1])+1))
	marks, kept := r.marks, 0
	for _, row := range taken {
		marks[row] = 1
	}
	for _, row := range rows {
		rows[kept] = row
		kept += int(1 - marks[row])
		marks[row] = 0
	}
	return rows[:kept]
}

// dictionaryCase compiles a CASE whose results are all constant texts, and otherwise returns nil. It yields codes in a
// dictionary of those texts.
func (b *Batch) dictionaryCase(call *algebra.Call) evaluator {
	var names vector.TextSet
	args := slices.Clone(call.Args)
	for i, arg := range args {
		if i%2 == 0 && i < len(args)-1 {
			continue
		}
		name, ok := arg.(*algebra.Literal)
		if !ok {
			return nil
		}
		args[i] = algebra.Null(vector.BigInt)
		if !name.Value.IsNull() {
			args[i] = &algebra.Literal{Value: vector.IntValue(vector.BigInt, int64(names.Add(name.Value.Text())))}
		}
	}
	if names.Len() == 0 {
		return nil
	}
	codes, dictionary, out := b.choose(args, vector.BigInt), names.Vector(call.Type()), &vector.Vector{Type: call.Type()}
	return func() (*vector.Vector, error) {
		v, err := codes()
		if err != nil {
			return nil, err
		}
		out.View(v, 0, v.Len)
		out.Dict, out.Bounds = dictionary, vector.Between(0, int64(dictionary.Len-1))
		return out, nil
	}
}

func (b *Batch) coalesce(call *algebra.Call) evaluator {
	if last, ok := call.Args[len(call.Args)-1].(*algebra.Literal); ok && len(call.Args) == 2 && !last.Value.IsNull() {
		if t := call.Type(); t.IsFloat() || t.Layout() == vector.Ints && !t.MayBeWide() {
			return b.withDefault(call.Args[0], last.Value)
		}
	}
	args := make([]branch, len(call.Args))
	for i, arg := range call.Args {
		args[i] = b.branch(arg)
	}
	merged, left := b.newBranchMerger(call.Type()), make([][]int32, len(args))
	return func() (*vector.Vector, error) {
		merged.reset()
		rows := selection.All(b.Len)
		for i := 0; i < len(args) && len(rows) > 0; i++ {
			values, err := args[i].at(rows)
			if err != nil {
				return nil, err
			}
			merged.add(values, rows)
			left[i] = left[i][:0]
			for j, null := range values.Nulls {
				if null {
					left[i] = append(left[i], rows[j])
				}
			}
			rows = left[i]
		}
		return merged.vector(b.Len)
	}
}

// withDefault is the usual COALESCE: of a number and a constant.
func (b *Batch) withDefault(e algebra.Expr, value vector.Value) evaluator {
	first, out := b.Compile(e), &vector.Vector{Type: e.Type()}
	return func() (*vector.Vector, error) {
		v, err := first.Eval()
		if err != nil || v.Nulls == nil {
			return v, err
		}
		v.NullsAs(value.Int(), out)
		if v.Bounds.Known {
			out.Bounds = v.Bounds.Union(vector.Between(value.Int(), value.Int()))
		}
		return out, nil
	}
}

// safeFirst returns the terms that cannot fail, and then the others, each in their order.
func safeFirst(terms algebra.Conjuncts) algebra.Conjuncts {
	risky, safe := terms.Partition(func(e algebra.Expr) bool { return e.Traits().Has(function.Fails) })
	return append(safe, risky...)
}

// connective evaluates each term of an AND or OR for the rows that are not decided yet.
func (b *Batch) connective(call *algebra.Call) evaluator {
	undecided := NewBatch(b)
	terms := undecided.CompileList(safeFirst(call.Args)).exprs
	deciding := vector.Bit(call.Fn.Op == function.OpOr)
	out := &vector.Vector{Type: vector.Boolean}
	var buffer []int32
	return func() (*vector.Vector, error) {
		out.Reset(vector.Ints, b.Len)
		truths, nulls := out.Ints(), out.EditNulls()
		for i := range truths {
			truths[i] = deciding
		}
		buffer = append(buffer[:0], selection.All(b.Len)...)
		rows := buffer
		for i := 0; i < len(terms) && len(rows) > 0; i++ {
			undecided.PickAscending(rows)
			term, err := terms[i].Eval()
			if err != nil {
				return nil, err
			}
			kept := 0
			for j, truth := range term.Ints() {
				row, null := rows[j], term.IsNull(j)
				open := null || truth != deciding
				rows[kept], nulls[row] = row, open && (null || nulls[row])
				kept += int(vector.Bit(open))
			}
			rows = rows[:kept]
		}
		for _, row := range rows {
			truths[row] = 1 - deciding
		}
		return out, nil
	}
}

// try evaluates e, with NULL for the rows on which it fails. It finds those by bisection. Running out of memory is not
// the fault of a row, and stays an error.
func (b *Batch) try(e algebra.Expr) evaluator {
	attempt, scratch := b.branch(e), new(vector.Vector)
	var halve func(rows []int32, into *vector.Builder) error
	halve = func(rows []int32, into *vector.Builder) error {
		switch values, err := attempt.at(rows); {
		case errors.Is(err, vector.ErrBatchTooLong):
			return err
		case err == nil:
			into.Append(values)
		case len(rows) == 1:
			into.AppendNulls(1)
		default:
			if err := halve(rows[:len(rows)/2], into); err != nil {
				return err
			}
			return halve(rows[len(rows)/2:], into)
		}
		return b.check(into.Bytes())
	}
	return func() (*vector.Vector, error) {
		if values, err := attempt.at(selection.All(b.Len)); err == nil {
			return values, nil
		}
		results := vector.NewBuilder(e.Type())
		if err := halve(selection.All(b.Len), results); err != nil {
			return nil, err
		}
		return results.Vector().Plain(scratch), nil
	}
}
