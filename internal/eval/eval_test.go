package eval_test

import (
	"cmp"
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/function"
	"github.com/rellab-db/rellab/internal/eval"
	"github.com/rellab-db/rellab/internal/selection"
	"github.com/rellab-db/rellab/vector"
)

// table has a column of each kind that evaluation treats in its own way, with NULLs in all.
type table struct {
	ids     *algebra.IDs
	columns []*algebra.Column
	values  [][]vector.Value
}

const tableRows = 600

var wide = vector.Decimal(38, 0)

// draws makes values of: two small integers, a large one, a text of few values, a 128-bit decimal, and a double.
var draws = []func(*rand.Rand) vector.Value{
	func(r *rand.Rand) vector.Value { return vector.IntValue(vector.BigInt, r.Int64N(7)-3) },
	func(r *rand.Rand) vector.Value { return vector.IntValue(vector.BigInt, r.Int64N(7)-3) },
	func(r *rand.Rand) vector.Value { return vector.IntValue(vector.BigInt, (r.Int64N(7)-3)<<40) },
	func(r *rand.Rand) vector.Value { return vector.TextValue([]string{"", "a", "ab", "b"}[r.IntN(4)]) },
	func(r *rand.Rand) vector.Value {
		return vector.WideValue(wide, vector.Int128{Lo: r.Uint64N(3), Hi: r.Int64N(3) - 1})
	},
	func(r *rand.Rand) vector.Value {
		return vector.FloatValue(vector.Double, []float64{math.NaN(), math.Inf(1), -1.5, 0, 2.5}[r.IntN(5)])
	},
}

func newTable(random *rand.Rand) table {
	t := table{ids: new(algebra.IDs)}

	for _, draw := range draws {
		column, values := t.ids.New("", "c", draw(random).Type), make([]vector.Value, tableRows)
		for row := range values {
			values[row] = draw(random)
			if random.IntN(6) == 0 {
				values[row] = vector.NullOf(column.Type())
			}
		}
		t.columns, t.values = append(t.columns, column), append(t.values, values)
	}
	return t
}

// batch returns a batch of all rows. If stored is set, integers are narrow and texts are dictionary codes, as in a table.
func (t table) batch(stored bool) *eval.Batch {
	batch := eval.NewBatch(nil)
	for i, c := range t.columns {
		v := vector.FromValues(c.Type(), t.values[i]...)
		if stored {
			v = vector.Pack(c.Type(), []*vector.Vector{v}).Vector()
		}
		batch.Add(c, v)
	}
	batch.Range(0, tableRows)
	return batch
}

// naive evaluates an expression for one row, by the definitions of SQL.
func (t table) naive(e algebra.Expr, row int) vector.Value {
	switch e := e.(type) {
	case *algebra.Column:
		return t.values[slices.Index(t.columns, e)][row]
	case *algebra.Literal:
		return e.Value
	}
	call := e.(*algebra.Call)
	var args []vector.Value
	for _, arg := range call.Args {
		args = append(args, t.naive(arg, row))
	}
	hasNull, unknown := slices.ContainsFunc(args, vector.Value.IsNull), vector.NullOf(e.Type())
	switch op := call.Fn.Op; {
	case op == function.OpAnd || op == function.OpOr:
		deciding := op == function.OpOr
		if slices.ContainsFunc(args, func(v vector.Value) bool { return !v.IsNull() && v.Bool() == deciding }) {
			return vector.BoolValue(deciding)
		}
		if hasNull {
			return unknown
		}
		return vector.BoolValue(!deciding)
	case op == function.OpCase && isTrue(args[0]):
		return args[1]
	case op == function.OpCase:
		return args[2]
	case op == function.OpCoalesce && args[0].IsNull():
		return args[1]
	case op == function.OpCoalesce:
		return args[0]
	case op == function.OpIsNull || op == function.OpIsNotNull:
		return vector.BoolValue(hasNull == (op == function.OpIsNull))
	case hasNull:
		return unknown
	case op == function.OpNot:
		return vector.BoolValue(!args[0].Bool())
	}
	return vector.BoolValue(comparisons[call.Fn.Op][1+cmp.Compare(args[0].Compare(args[1]), 0)])
}

// comparisons has the result of each operator when its left operand is less, equal and greater.
var comparisons = map[function.Op][3]bool{
	function.OpEq: {false, true, false}, function.OpNe: {true, false, true},
	function.OpLt: {true, false, false}, function.OpLe: {true, true, false},
	function.OpGt: {false, false, true}, function.OpGe: {false, true, true},
}

func isTrue(v vector.Value) bool { return !v.IsNull() && v.Bool() }

// generator makes random expressions over a table.
type generator struct {
	table
	*rand.Rand
}

// value returns an expression that has the type of a column.
func (g generator) value(column, depth int) algebra.Expr {
	switch choice := g.IntN(6); {
	case choice == 0 && depth > 0:
		return algebra.If(g.predicate(depth-1), g.value(column, depth-1), g.value(column, depth-1))
	case choice == 1 && depth > 0:
		return algebra.Coalesce(g.value(column, depth-1), g.value(column, depth-1))
	case choice <= 3:
		return &algebra.Literal{Value: draws[column](g.Rand)}
	case column < 2:
		return g.columns[g.IntN(2)]
	}
	return g.columns[column]
}

func (g generator) predicate(depth int) algebra.Expr {
	column := g.IntN(len(g.columns))
	switch choice := g.IntN(7); {
	case choice == 0 && depth > 0:
		return algebra.NewCall(function.And(2), g.predicate(depth-1), g.predicate(depth-1))
	case choice == 1 && depth > 0:
		return algebra.NewCall(function.Or(2), g.predicate(depth-1), g.predicate(depth-1))
	case choice == 2 && depth > 0:
		return algebra.Not(g.predicate(depth - 1))
	case choice == 3:
		return algebra.IsNull(g.value(column, depth))
	}
	ops := []function.Op{function.OpEq, function.OpNe, function.OpLt, function.OpLe, function.OpGt, function.OpGe}
	return algebra.Compare(ops[g.IntN(len(ops))], g.columns[column], g.value(column, depth))
}

// selections returns selection vectors: all rows, some in order, and some in any order with repeats, as a join makes.
func (g generator) selections() [][]int32 {
	some := slices.DeleteFunc(selection.AppendRange(nil, 0, tableRows), func(int32) bool { return g.IntN(3) == 0 })
	repeated := make([]int32, 70)
	for i := range repeated {
		repeated[i] = g.Int32N(tableRows)
	}
	return [][]int32{nil, some, repeated}
}

func rowsOf(selected []int32) []int32 {
	if selected == nil {
		return selection.All(tableRows)
	}
	return selected
}

func newGenerator() generator {
	random := rand.New(rand.NewPCG(1, 1))
	return generator{newTable(random), random}
}

func TestExpressionsAgreeWithNaiveEvaluation(t *testing.T) {
	g := newGenerator()
	sources := []*eval.Batch{g.batch(false), g.batch(true)}
	for round := range 300 {
		e := g.predicate(3)
		if round%3 == 0 {
			e = algebra.If(e, g.value(round/3%len(draws), 2), g.value(round/3%len(draws), 2))
		}
		batch := eval.NewBatch(sources[g.IntN(2)])
		compiled := batch.Compile(e)
		for _, selected := range g.selections() {
			batch.Pick(selected)
			got, err := compiled.Eval()
			if err != nil {
				t.Fatal(err)
			}
			for i, row := range rowsOf(selected) {
				if want := g.naive(e, int(row)); got.Value(i).Compare(want) != 0 {
					t.Fatalf("round %d: %v is %v for row %d, want %v", round, e, got.Value(i), row, want)
				}
			}
		}
	}
}

func TestFiltersSelectTheRowsForWhichAllConjunctsAreTrue(t *testing.T) {
	g := newGenerator()
	sources := []*eval.Batch{g.batch(false), g.batch(true)}
	for round := range 300 {
		where := algebra.Conjuncts{g.predicate(round % 3), g.predicate(round % 2)}
		batch := eval.NewBatch(sources[g.IntN(2)])
		filter := batch.CompileFilter(where)
		for _, selected := range append(g.selections(), nil) { // By the last, lookup tables have been computed.
			batch.Pick(selected)
			var want []int32
			for i, row := range rowsOf(selected) {
				if isTrue(g.naive(where[0], int(row))) && isTrue(g.naive(where[1], int(row))) {
					want = append(want, int32(i))
				}
			}
			if got, err := filter.Select(); err != nil || !slices.Equal(got, want) {
				t.Fatalf("round %d: %v selects %d rows, with the error %v, want %d", round, where, len(got), err, len(want))
			}
		}
	}
}

func TestSelectionVectorsCompose(t *testing.T) {
	g := newGenerator()
	filtered := eval.NewBatch(g.batch(true))
	joined := eval.NewBatch(filtered)
	added := joined.Add(g.ids.New("", "added", vector.BigInt), vector.Wrap(vector.BigInt, vector.Ints, []int64{100, 200}))
	filtered.Pick([]int32{5, 7, 9})
	joined.Pair([]int32{2, 2, 0}, []int32{1, 0, 1})
	for i, row := range []int{9, 9, 5} {
		for position, c := range g.columns {
			if got, want := joined.Column(c).Get().Value(i), g.values[position][row]; got.Compare(want) != 0 {
				t.Errorf("column %d has %v in row %d, want %v", position, got, i, want)
			}
		}
	}
	if got := added.Get().Ints(); !slices.Equal(got, []int64{200, 100, 200}) {
		t.Errorf("the added column has %v", got)
	}
}

func integer(x int64) algebra.Expr { return &algebra.Literal{Value: vector.IntValue(vector.BigInt, x)} }

func TestAGuardedExpressionIsNotEvaluatedWhereItWouldFail(t *testing.T) {
	g := newGenerator()
	modulo, err := function.Arithmetic(function.OpModulo, vector.BigInt, vector.BigInt)
	if err != nil {
		t.Fatal(err)
	}
	x := g.columns[0]
	divides := algebra.Compare(function.OpEq, algebra.NewCall(modulo, integer(4), x), integer(0))
	isZero := algebra.Compare(function.OpEq, x, integer(0))
	var want []int32
	for row, value := range g.values[0] {
		if !value.IsNull() && value.Int() != 0 && 4%value.Int() == 0 {
			want = append(want, int32(row))
		}
	}
	for _, stored := range []bool{false, true} {
		if _, err := g.batch(stored).Compile(divides).Eval(); err == nil {
			t.Error("a division by zero did not fail")
		}
		for name, guarded := range map[string]algebra.Expr{
			"CASE":     algebra.If(isZero, algebra.False, divides),
			"AND":      algebra.And(divides, algebra.Not(isZero)),
			"OR":       algebra.Not(algebra.Or(isZero, algebra.Not(divides))),
			"COALESCE": algebra.Coalesce(algebra.If(isZero, algebra.False, algebra.Null(vector.Boolean)), divides),
			"TRY":      algebra.Try(divides),
		} {
			if got, err := g.batch(stored).CompileFilter(algebra.Conjuncts{guarded}).Select(); err != nil || !slices.Equal(got, want) {
				t.Errorf("%s selects %d rows, with the error %v, want %d", name, len(got), err, len(want))
			}
		}
	}
}

func TestAFunctionOfADictionaryIsComputedOnceForEachEntry(t *testing.T) {
	g, evaluated := newGenerator(), 0
	length := &function.Scalar{
		Signature: function.Signature{Name: "length", Params: []vector.Type{vector.Text}, Result: vector.BigInt},
		NewKernel: function.Stateless(func(out *vector.Vector, args []*vector.Vector, n int) error {
			function.Start(out, args, n)
			for row := range n {
				out.Ints()[row] = int64(len(args[0].Text(row)))
			}
			evaluated += n
			return nil
		}),
	}
	got, err := g.batch(true).Compile(algebra.NewCall(length, g.columns[3])).Eval()
	if err != nil {
		t.Fatal(err)
	}
	for row, text := range g.values[3] {
		if got.IsNull(row) != text.IsNull() || !text.IsNull() && got.Int(row) != int64(len(text.Text())) {
			t.Fatalf("the length of %v is %v", text, got.Value(row))
		}
	}
	if evaluated > 5 {
		t.Errorf("the function was called for %d values, though there are four texts and NULL", evaluated)
	}
}

func TestABatchOverItsBudgetIsRefusedEvenUnderTry(t *testing.T) {
	g := newGenerator()
	batch := eval.FixedBudget(100).NewBatch(g.batch(false))
	batch.Pick(nil)
	if _, err := batch.Compile(algebra.Try(algebra.IsNull(g.columns[0]))).Eval(); !errors.Is(err, vector.ErrBatchTooLong) {
		t.Errorf("got %v", err)
	}
}
