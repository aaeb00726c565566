package vecexec

import (
	"math"
	"slices"

	"github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/function"
	"github.com/rellab-db/rellab/internal/eval"
	"github.com/rellab-db/rellab/vecexec/internal/order"
	"github.com/rellab-db/rellab/vector"
)

// maxTopRows is the largest limit for which keeping only the best rows beats sorting all.
const maxTopRows = 1 << 17

// topCandidates returns rows among which are the first n of a sort, and the keys to
// sort them by. The last key is the morsel, so ties fall as they would on one thread.
func (e *executor) topCandidates(s *algebra.Sort, n int, d demand) (*relation, []algebra.SortKey, error) {
	morsel := algebra.IDsAfter(s).New("", "morsel", vector.BigInt)
	columns := append(d.cols.Pick(s.Props().Output), morsel)
	keys := append(slices.Clip(s.Keys), algebra.SortKey{Col: morsel})
	tops := make([]*top, e.team.Threads)
	err := e.run(s.Input, d, newOutput(func(w *worker, in *eval.Batch) push {
		if tops[w.index] == nil {
			tops[w.index] = &top{executor: e, n: n, keys: keys, columns: columns, rows: newRowBuilder(columns)}
		}
		return tops[w.index].compile(w, in)
	}, nil))
	if err != nil {
		return nil, nil, err
	}
	var chunks []*vector.Chunk
	for _, t := range tops {
		if t != nil {
			chunks = append(chunks, t.rows.chunk())
		}
	}
	rows, err := e.concatenate(columns, chunks)
	return rows, keys, err
}

// top is one worker's candidates. When they grow many it keeps the best n, and from
// then on drops each row that is behind the last of those on the first key.
type top struct {
	*executor
	n       int
	keys    []algebra.SortKey
	columns []*algebra.Column
	rows    rowBuilder
	where   algebra.Conjuncts
	// words, best and kept are for contenders.
	words, best []int64
	kept        []int32
}

func (t *top) compile(w *worker, in *eval.Batch) push {
	var tested *eval.Batch
	var filter *eval.Filter
	compileFilter := func() { // Each takes the place of the last, in the budget too.
		tested = t.budget.NewBatch(in)
		filter = tested.CompileFilter(t.where)
	}
	compileFilter()
	passing := eval.NewBatch(in)
	last := len(t.columns) - 1
	morsel := passing.Add(t.columns[last], vector.New(vector.BigInt, 1))
	readers := readersOf(passing, t.columns)
	var zeros []int32
	first := in.Column(t.keys[0].Col)
	return func() error {
		tested.Pick(nil)
		rows, err := filter.Select()
		if err != nil || len(rows) == 0 {
			return err
		}
		if len(rows) > 4*t.n && isWord(t.keys[0].Col.Type()) {
			rows = t.contenders(rows, first.Get())
		}
		morsel.Source.Ints()[0], zeros = int64(w.morsel), vector.Sized(zeros, len(rows))
		passing.Pair(rows, zeros)
		if err := t.rows.append(readers, len(rows)); err != nil {
			return err
		}
		if t.rows.len < 2*t.n+vector.BatchSize/2 && (t.rows.len <= 2*t.n || t.rows.bytes <= t.budget.Spare) {
			return t.checkSize()
		}
		if err := t.prune(); err != nil {
			return err
		}
		compileFilter()
		return t.checkSize()
	}
}

// checkSize refuses candidates that take too much memory. The run then starts over if it can, with a sort that spills.
func (t *top) checkSize() error {
	if !t.allowsBatch(t.rows.bytes, vector.BatchSize) {
		return vector.ErrBatchTooLong
	}
	return nil
}

// contenders returns those of a batch's rows that n others are not ahead of on the first key. Where the table is
// stored in the opposite order, as when the latest rows are wanted, every row beats all that came before.
func (t *top) contenders(rows []int32, values *vector.Vector) []int32 {
	t.words, t.best = sortWords(t.words, values, t.keys[0]), t.best[:0]
	for range t.n {
		t.best = append(t.best, math.MaxInt64)
	}
	at, step := 0, 1
	if last := len(rows) - 1; t.words[rows[last]] < t.words[rows[0]] { // Start from the better end.
		at, step = last, -1
	}
	for ; at >= 0 && at < len(rows); at += step {
		offer(t.best, t.words[rows[at]])
	}
	t.kept = t.kept[:0]
	for _, row := range rows {
		if t.words[row] <= t.best[t.n-1] {
			t.kept = append(t.kept, row)
		}
	}
	return t.kept
}

// offer puts a word among the least so far, which are sorted, if it belongs there.
func offer(least []int64, word int64) {
	if word < least[len(least)-1] {
		at, _ := slices.BinarySearch(least, word)
		copy(least[at+1:], least[at:])
		least[at] = word
	}
}

func (t *top) prune() error {
	all := &relation{t.rows.chunk(), t.columns}
	sorted, err := order.Sort(t.team.Alone(), all.sortKeys(t.keys), all.Len)
	if err != nil {
		return err
	}
	t.rows = newRowBuilder(t.columns)
	t.rows.appendChunk(take(all.Chunk, sorted[:t.n]))
	key := t.keys[0]
	t.where = notBehind(key, all.vector(key.Col).Value(int(sorted[t.n-1])))
	return nil
}

// notBehind returns the predicate that a row's key does not come after value.
func notBehind(key algebra.SortKey, value vector.Value) algebra.Conjuncts {
	op := function.OpLe
	if key.Descending {
		op = function.OpGe
	}
	var terms []algebra.Expr
	switch {
	case !value.IsNull():
		terms = append(terms, algebra.Compare(op, key.Col, &algebra.Literal{Value: value}))
	case !key.NullsFirst:
		return nil
	}
	if key.NullsFirst {
		terms = append(terms, algebra.IsNull(key.Col))
	}
	return algebra.Conjuncts{algebra.Or(terms...)}
}
