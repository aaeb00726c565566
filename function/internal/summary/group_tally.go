package summary

import (
	"cmp"
	"slices"

	"github.com/rellab-db/rellab/internal/slice"
	"github.com/rellab-db/rellab/vector"
)

// groupTally is the [function.Tally] of a group's rows, which it may reorder. It is asked little, so it selects and does not sort.
type groupTally struct {
	values *vector.Vector
	// word is nil if the values have no words.
	word func(row int32) int64
	rows []int32
	// words is the room in which those of the rows are selected.
	words []int64
}

func (g *groupTally) Len() int { return len(g.rows) }

func (g *groupTally) Nth(n int) int32 {
	if g.values.Type.ComparesAsBytes() {
		texts := slice.Map(g.rows, g.text)
		selectNth(texts, n)
		return g.rows[slices.IndexFunc(g.rows, func(row int32) bool { return g.text(row) == texts[n] })]
	} else if g.word == nil {
		slices.SortFunc(g.rows, byValue(g.values))
		return g.rows[n]
	}
	g.words = g.words[:0]
	for _, row := range g.rows {
		g.words = append(g.words, g.word(row))
	}
	selectNth(g.words, n)
	word := g.words[n]
	return g.rows[slices.IndexFunc(g.rows, func(row int32) bool { return g.word(row) == word })]
}

func (g *groupTally) text(row int32) string { return g.values.Text(int(row)) }

func (g *groupTally) Mode() int32 {
	if g.word != nil {
		return mostFrequent(g.values, g.rows, g.word)
	} else if g.values.Type.ComparesAsBytes() {
		return mostFrequent(g.values, g.rows, g.text)
	}
	return mostFrequent(g.values, g.rows, func(row int32) string { return string(g.values.AppendKey(nil, int(row))) })
}

// byValue returns the order of rows of v that are not NULL.
func byValue(v *vector.Vector) func(a, b int32) int {
	order := vector.Comparer(v, v)
	return func(a, b int32) int { return order(int(a), int(b)) }
}

// wordsOf returns an integer for each row that is equal where the values are, or nil if v's layout has none. Without a dictionary, it has their order too.
func wordsOf(v *vector.Vector) func(row int32) int64 {
	switch {
	case v.Layout <= vector.Ints && v.Type != vector.JSON:
		return func(row int32) int64 { return v.Int(int(row)) }
	case v.Layout == vector.Floats:
		floats := v.Floats()
		return func(row int32) int64 { return vector.FloatKey(floats[row]) }
	}
	return nil
}

// mostFrequent returns a row with the least of the most frequent values. Those are equal where their keys are.
func mostFrequent[K int64 | string](v *vector.Vector, rows []int32, key func(row int32) K) int32 {
	type tallied struct{ row, count int32 }
	var counts []tallied
	places := make(map[K]int32)
	for _, row := range rows {
		k := key(row)
		place, isKnown := places[k]
		if !isKnown {
			place, counts = int32(len(counts)), append(counts, tallied{row: row})
			places[k] = place
		}
		counts[place].count++
	}
	order := byValue(v)
	return slices.MinFunc(counts, func(a, b tallied) int {
		if a.count != b.count {
			return cmp.Compare(b.count, a.count)
		}
		return order(a.row, b.row)
	}).row
}

// selectNth puts the key that belongs at n there, with none greater before it and none less after.
func selectNth[K int64 | string](keys []K, n int) {
	const rounds = 64 // after so many poor pivots, sorting is the quicker way
	for round := 0; len(keys) > 16 && round < rounds; round++ {
		a, b, c := keys[0], keys[len(keys)/2], keys[len(keys)-1]
		pivot := max(min(a, b), min(max(a, b), c))
		less := partition(keys, func(key K) bool { return key < pivot })
		if n < less {
			keys = keys[:less]
			continue
		}
		equal := less + partition(keys[less:], func(key K) bool { return key == pivot })
		if n < equal {
			return
		}
		keys, n = keys[equal:], n-equal
	}
	slices.Sort(keys)
}

// partition moves the keys that pass to the front, and returns their number.
func partition[K int64 | string](keys []K, passes func(K) bool) (count int) {
	for i, key := range keys {
		keys[i], keys[count] = keys[count], key
		count += int(vector.Bit(passes(key)))
	}
	return count
}
