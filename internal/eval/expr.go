package eval

import (
	"slices"

	"github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/function"
	"github.com/rellab-db/rellab/vector"
)

// Expr is an expression compiled for a batch. Common subexpressions are shared, so each is computed once for each
// batch of rows.
type Expr struct {
	source algebra.Expr
	batch  *Batch
	run    evaluator

	epoch   uint64
	result  *vector.Vector
	decoded cached
	// held is the bytes that its buffer counts for in the budget.
	held int
}

type evaluator func() (*vector.Vector, error)

// Eval returns the value for each row of the batch, which must have at least one. The vector is in the plain layout,
// except that texts may be dictionary codes. It is valid until the batch moves on.
func (e *Expr) Eval() (*vector.Vector, error) {
	if e.epoch != e.batch.epoch {
		result, err := e.run()
		if err == nil {
			err = e.batch.reserve(&e.held, e.bytesOf(result))
		}
		if err != nil {
			return nil, err
		}
		e.epoch, e.result = e.batch.epoch, result
	}
	return e.result, nil
}

// bytesOf estimates the memory that a result owns. Its heap may be shared with other vectors, and one value may be
// shared by its rows, so the smaller of the two measures counts. The costlier measure is skipped if the cheap one is
// within what is reserved already.
func (e *Expr) bytesOf(result *vector.Vector) int {
	if _, computed := e.source.(*algebra.Call); !computed || result.Layout != vector.Spans && result.Layout != vector.Fields {
		return bytesPerValue * result.Len
	}
	if size := result.Bytes(); size <= e.held {
		return size
	}
	return min(result.Bytes(), result.Footprint())
}

// Plain is Eval without dictionaries, for a caller that reads the values.
func (e *Expr) Plain() (*vector.Vector, error) {
	v, err := e.Eval()
	if err != nil {
		return nil, err
	}
	if v.Dict != nil {
		if e.decoded.refresh(e.batch, v.Type) {
			v.Plain(e.decoded.buffer)
		}
		v = e.decoded.buffer
	}
	v.Warm()
	return v, nil
}

// List is several expressions compiled for a batch.
type List struct {
	exprs   []*Expr
	vectors []*vector.Vector
}

// CompileList compiles each of exprs.
func (b *Batch) CompileList(exprs []algebra.Expr) *List { return b.compileList(exprs, true) }

func (b *Batch) compileList(exprs []algebra.Expr, mayTabulate bool) *List {
	list := &List{make([]*Expr, len(exprs)), make([]*vector.Vector, len(exprs))}
	for i, e := range exprs {
		list.exprs[i] = b.compile(e, mayTabulate)
	}
	return list
}

// Eval calls Eval on each expression.
func (l *List) Eval() ([]*vector.Vector, error) { return l.each((*Expr).Eval) }

// Plain calls Plain on each expression.
func (l *List) Plain() ([]*vector.Vector, error) { return l.each((*Expr).Plain) }

func (l *List) each(evaluate func(*Expr) (*vector.Vector, error)) (_ []*vector.Vector, err error) {
	for i, e := range l.exprs {
		if l.vectors[i], err = evaluate(e); err != nil {
			return nil, err
		}
	}
	return l.vectors, nil
}

// Compile compiles an expression over the batch's columns.
func (b *Batch) Compile(e algebra.Expr) *Expr { return b.compile(e, true) }

func (b *Batch) compile(e algebra.Expr, mayTabulate bool) *Expr {
	for _, twin := range b.compiled[e.Hash()] {
		if algebra.Equal(twin.source, e) {
			return twin
		}
	}
	compiled := &Expr{source: e, batch: b}
	switch e := e.(type) {
	case *algebra.Column:
		column := b.Column(e)
		compiled.run = func() (*vector.Vector, error) { return column.Get(), nil }
	case *algebra.Literal:
		compiled.run = b.repeated(func(n int) *vector.Vector { return vector.Repeat(e.Value, n) })
	case *algebra.Call:
		var column *algebra.Column
		if mayTabulate {
			column = soleColumn(e)
		}
		switch {
		case column != nil && (column.Type().IsBytes() || e.Traits().Has(function.Costly)):
			compiled.run = b.tabulated(e, column, b.call(e, false))
		case !b.isConstant && e.Cols().IsEmpty() && !algebra.IsVolatile(e) && (e.Type().IsBytes() || e.Type().IsNested()):
			compiled.run = b.computedOnce(e)
		default:
			// If a function of one column is not worth a lookup table, none of its parts is.
			compiled.run = b.call(e, mayTabulate && (e.Cols().Len() > 1 || algebra.IsVolatile(e)))
		}
	}
	if !e.Traits().Has(function.Volatile) {
		if b.compiled == nil {
			b.compiled = make(map[uint64][]*Expr)
		}
		b.compiled[e.Hash()] = append(b.compiled[e.Hash()], compiled)
	}
	return compiled
}

// repeated gives every row the same value, so that kernels need no loops for constants. repeat makes a vector of n such rows.
func (b *Batch) repeated(repeat func(n int) *vector.Vector) evaluator {
	var all, view *vector.Vector
	return func() (*vector.Vector, error) {
		if all == nil {
			all = repeat(b.Len)
		} else if all.Len < b.Len {
			all = repeat(max(b.Len, min(2*all.Len, vector.BatchSize)))
		}
		if all.Len == b.Len {
			return all, nil
		}
		if view == nil {
			view = &vector.Vector{Type: all.Type}
		}
		view.View(all, 0, b.Len)
		return view, nil
	}
}

// computedOnce evaluates a constant when a row first needs it. The optimizer leaves the large ones to the executor.
func (b *Batch) computedOnce(call *algebra.Call) evaluator {
	var one *vector.Vector
	single := &Batch{usage: b.usage, isConstant: true}
	single.Range(0, 1)
	value := single.Compile(call)
	repeated := b.repeated(func(n int) *vector.Vector {
		all := one.Take(make([]int32, n))
		all.Constant, all.Stable = true, true // Its batch never moves on.
		return all
	})
	return func() (_ *vector.Vector, err error) {
		if one, err = value.Eval(); err != nil {
			return nil, err
		}
		return repeated()
	}
}

func (b *Batch) call(call *algebra.Call, mayTabulate bool) evaluator {
	switch call.Fn.Op {
	case function.OpAnd, function.OpOr:
		return b.connective(call)
	case function.OpCase:
		return b.caseOf(call)
	case function.OpCoalesce:
		return b.coalesce(call)
	case function.OpTry:
		return b.try(call.Args[0])
	}
	args, kernel, out := b.compileList(unchained(call), mayTabulate), call.Fn.NewKernel(), &vector.Vector{Type: call.Type()}
	if call.Type().IsBytes() || call.Type().IsNested() || comparesNested(call) {
		kernel = b.inSlices(call.Fn, kernel)
	}
	var plain *vector.Vector
	return func() (*vector.Vector, error) {
		vectors, err := args.Plain()
		if err != nil {
			return nil, err
		}
		if err := kernel(out, vectors, b.Len); err != nil {
			return nil, err
		}
		if out.Layout >= vector.Ints {
			return out, nil
		}
		if plain == nil { // the kernel passed on something stored, such as a struct's field
			plain = new(vector.Vector)
		}
		return out.Widened(plain), nil
	}
}

// unchained flattens nested calls of a function that [function.Chains] into one list of arguments. Concatenating texts
// two at a time would copy the first once for each of the others.
func unchained(call *algebra.Call) []algebra.Expr {
	if !call.Fn.Traits.Has(function.Chains) {
		return call.Args
	}
	var args []algebra.Expr
	for pending := []algebra.Expr{call}; len(pending) > 0; {
		last := pending[len(pending)-1]
		if inner, ok := last.(*algebra.Call); ok && inner.Fn.Same(call.Fn) {
			pending = append(pending[:len(pending)-1], inner.Args...)
		} else {
			pending, args = pending[:len(pending)-1], append(args, last)
		}
	}
	slices.Reverse(args)
	return args
}

// Constant returns the value of an expression that reads no columns. It is for planning, and refuses a value of many megabytes.
func Constant(e algebra.Expr) (vector.Value, error) { return FixedBudget(4 << 20).Constant(e) }

// Constant returns the value of an expression that reads no columns.
func (budget Budget) Constant(e algebra.Expr) (vector.Value, error) {
	if literal, ok := e.(*algebra.Literal); ok {
		return literal.Value, nil
	}
	b := budget.NewBatch(nil)
	b.isConstant = true
	b.Range(0, 1)
	v, err := b.Compile(e).Eval()
	if err != nil {
		return vector.Value{}, err
	}
	return v.Value(0), nil
}
