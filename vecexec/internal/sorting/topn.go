package sorting

import (
	"math"
	"slices"

	"github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/function"
	"github.com/rellab-db/rellab/internal/eval"
	"github.com/rellab-db/rellab/internal/slice"
	"github.com/rellab-db/rellab/vecexec/internal/order"
	"github.com/rellab-db/rellab/vecexec/internal/pipeline"
	"github.com/rellab-db/rellab/vector"
)

// maxTopRows is the largest limit for which keeping only the best rows beats sorting all.
const maxTopRows = 1 << 17

// topCandidates returns rows that include the first n of a sort, and the keys to sort them by. The last key is the
// number of the morsel, so ties are broken as they would be on one thread.
func (e Executor) topCandidates(s *algebra.Sort, n int, d pipeline.Demand) (*pipeline.Relation, []algebra.SortKey, error) {
	morsel := algebra.IDsAfter(s).New("", "morsel", vector.BigInt)
	columns := append(d.Cols.Pick(s.Props().Output), morsel)
	keys := append(slices.Clip(s.Keys), algebra.SortKey{Col: morsel})
	candidates := make([]*topN, e.Runtime.Team().Threads)
	err := e.Inputs.Run(s.Input, d, pipeline.NewOutput(func(w *pipeline.Worker, in *eval.Batch) pipeline.Push {
		if candidates[w.Index] == nil {
			candidates[w.Index] = &topN{runtime: e.Runtime, n: n, keys: keys, columns: columns, rows: pipeline.NewRowBuilder(columns)}
		}
		return candidates[w.Index].compile(w, in)
	}, nil))
	if err != nil {
		return nil, nil, err
	}
	var chunks []*vector.Chunk
	for _, t := range candidates {
		if t != nil {
			chunks = append(chunks, t.rows.Chunk())
		}
	}
	rows, err := e.Runtime.Concatenate(columns, chunks)
	return rows, keys, err
}

// Bound returns a predicate on the one key of a sort with a limit, which the rows within the limit pass, and few
// others. It reads only that column of the input. It returns none if the limit is large.
func (e Executor) Bound(s *algebra.Sort) (algebra.Conjuncts, error) {
	key, end := s.Keys[0], LimitEnd(s)
	if !e.keepsOnlyBest(end, 1) {
		return nil, nil
	}
	rows, keys, err := e.topCandidates(s, int(end), pipeline.Demand{Cols: algebra.SetOf(key.Col)})
	if err != nil || rows.Len < int(end) {
		return nil, err
	}
	sorted, err := order.Sort(e.Runtime.Team(), rows.SortKeys(keys), rows.Len)
	if err != nil {
		return nil, err
	}
	// If NULLs would come first and none does, the predicate need not let them pass. It is then a plain range.
	values := rows.Column(key.Col)
	key.NullsFirst = key.NullsFirst && values.IsNull(int(sorted[0]))
	return notAfter(key, values.Value(int(sorted[end-1]))), nil
}

// keepsOnlyBest reports whether candidates for the first n rows, of so many columns, are few enough to keep in memory.
func (e Executor) keepsOnlyBest(n int64, columns int) bool {
	bytesPerRank := int64(e.Runtime.Team().Threads * (columns + 2) * 64) // for the candidates of all workers
	return n <= maxTopRows && !e.Runtime.HasSmallBatches() && !e.Runtime.Memory().Exceeds(n*bytesPerRank, 4)
}

// topN is one worker's candidates for the first n rows. When there are many it keeps the best n, and from then on
// drops each row whose first key sorts after that of the n-th.
type topN struct {
	runtime *pipeline.Runtime
	n       int
	keys    []algebra.SortKey
	columns []*algebra.Column
	rows    pipeline.RowBuilder
	where   algebra.Conjuncts
	// prefixes, best and kept are the buffers of prefilter.
	prefixes, best []int64
	kept           []int32
}

func (t *topN) compile(w *pipeline.Worker, in *eval.Batch) pipeline.Push {
	var tested *eval.Batch
	var filter *eval.Filter
	compileFilter := func() { // Each takes the place of the last, in the budget too.
		tested = t.runtime.Budget().NewBatch(in)
		filter = tested.CompileFilter(t.where)
	}
	compileFilter()
	passing := eval.NewBatch(in)
	last := len(t.columns) - 1
	morsel := passing.Add(t.columns[last], vector.New(vector.BigInt, 1))
	readers := pipeline.Readers(passing, t.columns)
	var zeros []int32
	first := in.Column(t.keys[0].Col)
	return func() error {
		tested.Pick(nil)
		rows, err := filter.Select()
		if err != nil || len(rows) == 0 {
			return err
		}
		if len(rows) > 4*t.n && order.HasExactPrefix(t.keys[0].Col.Type()) {
			rows = t.prefilter(rows, first.Get())
		}
		morsel.Source.Ints()[0], zeros = int64(w.Morsel), slice.Sized(zeros, len(rows))
		passing.Pair(rows, zeros)
		if err := t.rows.Append(readers, len(rows)); err != nil {
			return err
		}
		if t.rows.Len() < 2*t.n+vector.BatchSize/2 && (t.rows.Len() <= 2*t.n || t.rows.Bytes() <= t.runtime.Budget().Scratch) {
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
func (t *topN) checkSize() error {
	if !t.runtime.AllowsBatch(t.rows.Bytes(), vector.BatchSize) {
		return vector.ErrBatchTooLong
	}
	return nil
}

// prefilter returns the rows of a batch that are among its best n on the first key. That matters when the table is
// stored in the opposite order, as when the latest rows are wanted: every row then beats all that came before.
func (t *topN) prefilter(rows []int32, values *vector.Vector) []int32 {
	t.prefixes, t.best = order.Prefixes(t.prefixes, values, t.keys[0]), t.best[:0]
	for range t.n {
		t.best = append(t.best, math.MaxInt64)
	}
	at, step := 0, 1
	if last := len(rows) - 1; t.prefixes[rows[last]] < t.prefixes[rows[0]] { // Start from the better end.
		at, step = last, -1
	}
	for ; at >= 0 && at < len(rows); at += step {
		order.KeepSmallest(t.best, t.prefixes[rows[at]])
	}
	t.kept = t.kept[:0]
	for _, row := range rows {
		if t.prefixes[row] <= t.best[t.n-1] {
			t.kept = append(t.kept, row)
		}
	}
	return t.kept
}

func (t *topN) prune() error {
	all := &pipeline.Relation{Chunk: t.rows.Chunk(), Schema: t.columns}
	sorted, err := order.Sort(t.runtime.Team().Alone(), all.SortKeys(t.keys), all.Len)
	if err != nil {
		return err
	}
	t.rows = pipeline.NewRowBuilder(t.columns)
	t.rows.AppendChunk(pipeline.Take(all.Chunk, sorted[:t.n]))
	key := t.keys[0]
	t.where = notAfter(key, all.Column(key.Col).Value(int(sorted[t.n-1])))
	return nil
}

// notAfter returns the predicate that a row's key does not come after value.
func notAfter(key algebra.SortKey, value vector.Value) algebra.Conjuncts {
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
