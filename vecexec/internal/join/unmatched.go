package join

import (
	"github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/internal/eval"
	"github.com/rellab-db/rellab/internal/selection"
	"github.com/rellab-db/rellab/vecexec/internal/pipeline"
	"github.com/rellab-db/rellab/vector"
)

// buildMatches is the build rows that found a match. Some are recorded as rows, and some by the numbers of their keys
// in each matcher.
type buildMatches struct {
	rows bitset
	keys []bitset
}

type bitset []uint64

func newBitset(n int) bitset { return make(bitset, (n+63)/64) }

func (b bitset) has(i int32) bool { return b[uint32(i)/64]>>(uint32(i)%64)&1 != 0 }

// add reports whether an item was there already.
func (b bitset) add(items []int32) bool {
	var again uint64
	for _, i := range items {
		word, bit := &b[uint32(i)/64], uint64(1)<<(uint32(i)%64)
		again |= *word & bit
		*word |= bit
	}
	return again != 0
}

// addAll is add for a whole set.
func (b bitset) addAll(other bitset) bool {
	var again uint64
	for i, word := range other {
		again |= b[i] & word
		b[i] |= word
	}
	return again != 0
}

// matchedRows merges the workers' records of matches.
func (j *hashJoin) matchedRows() (bitset, error) {
	rows := newBitset(j.rows.Len)
	keys := make([]bitset, len(j.matchers))
	for _, h := range j.matches {
		if h == nil {
			continue
		}
		if rows.addAll(h.rows) && j.Kind == algebra.SingleJoin {
			return nil, errSecondRow
		}
		for i, own := range h.keys {
			if keys[i] == nil {
				keys[i] = own
			} else {
				keys[i].addAll(own)
			}
		}
	}
	for i, m := range j.matchers {
		if keys[i] != nil {
			m.addRowsOf(keys[i], rows)
		}
	}
	return rows, nil
}

// addRowsOf adds the build rows that have some keys to rows.
func (m *Matcher) addRowsOf(keys, rows bitset) {
	numbers := m.index.Numbers
	if numbers == nil && m.indexed == nil {
		rows.addAll(keys)
		return
	}
	if numbers == nil {
		numbers = selection.All(len(m.indexed))
	}
	var matched []int32
	for i, number := range numbers {
		if number >= 0 && keys.has(number) {
			matched = append(matched, int32(i))
		}
	}
	pipeline.Remap(matched, m.indexed)
	rows.add(matched)
}

// pushBuildRows ends a join whose result depends on which build rows matched: it pushes the unmatched ones, the
// matched ones, or all with their marks.
func (j *hashJoin) pushBuildRows(cols algebra.ColSet, out pipeline.Output) error {
	matched, err := j.matchedRows()
	if err != nil {
		return err
	}
	size := j.runtime.MorselRows(j.rows.Len)
	return j.runtime.Drive((j.rows.Len+size-1)/size, out, func(w *pipeline.Worker) func(int) error {
		batch := j.runtime.NewBatch()
		j.rows.AddTo(batch)
		extended, marks := eval.NewBatch(batch), &vector.Vector{Type: vector.Boolean}
		if j.Mark != nil {
			extended.Add(j.Mark, marks)
		}
		for _, c := range cols.Pick(j.Input(j.probe).Props().Output) {
			extended.Add(c, vector.Repeat(vector.NullOf(c.Type()), min(j.rows.Len, vector.BatchSize)))
		}
		pass := out.Consume(w, extended)
		var rows []int32
		return func(morsel int) error {
			rows = rows[:0]
			for row := int32(morsel * size); row < int32(min(j.rows.Len, (morsel+1)*size)); row++ {
				if j.Mark != nil || matched.has(row) == (j.Kind == algebra.SemiJoin) {
					rows = append(rows, row)
				}
			}
			left := rows
			return j.runtime.PushRows(batch, rows, func() error {
				if j.Mark != nil {
					marks.Reset(vector.Ints, batch.Len)
					for i, row := range left[:batch.Len] {
						marks.Ints()[i] = vector.Bit(matched.has(row))
					}
				}
				left = left[batch.Len:]
				extended.Pick(nil)
				return pass()
			})
		}
	})
}
