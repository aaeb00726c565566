package aggregation

import (
	"cmp"
	"slices"

	"github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/internal/selection"
	"github.com/rellab-db/rellab/vecexec/internal/grouping"
	"github.com/rellab-db/rellab/vector"
)

// groupingSets computes each grouping set by merging the groups of the smallest set that contains it. It goes depth
// first, so that it holds no more sets at a time than there are keys.
func (a *aggregation) groupingSets(finest []*grouping.Groups) error {
	type level struct {
		set algebra.ColSet
		// indexes are those of the sets that equal it, and coarser the levels that are made from it.
		indexes []int
		coarser []*level
	}
	levels := []*level{{set: algebra.SetOf(a.Keys...)}}
	indexes := slices.Clone(selection.All(len(a.Sets)))
	slices.SortStableFunc(indexes, func(i, j int32) int { return cmp.Compare(a.Sets[j].Len(), a.Sets[i].Len()) })
	for _, index := range indexes {
		set, from := a.Sets[index], levels[0]
		for _, other := range levels {
			if set.SubsetOf(other.set) {
				from = other
			}
		}
		if !set.Equal(from.set) {
			own := &level{set: set}
			from.coarser = append(from.coarser, own)
			levels = append(levels, own)
			from = own
		}
		from.indexes = append(from.indexes, int(index))
	}
	var emit func(l *level, parts []*grouping.Groups) error
	emit = func(l *level, parts []*grouping.Groups) (err error) {
		for i := 0; i < len(l.indexes) && err == nil; i++ {
			err = a.emitGroups(parts, l.indexes[i])
		}
		for i := 0; i < len(l.coarser) && err == nil; i++ {
			var merged []*grouping.Groups
			merged, err = a.combine(parts, l.set.Pick(a.Keys), l.coarser[i].set.Pick(a.Keys))
			if err == nil {
				err = emit(l.coarser[i], merged)
			}
		}
		return err
	}
	return emit(levels[0], finest)
}

// padKeys gives the results of one grouping set the keys that it lacks, and its index.
func (a *aggregation) padKeys(chunk *vector.Chunk, index int) {
	for i, key := range a.Keys {
		if !a.Sets[index].Has(key.ID) {
			chunk.Columns = slices.Insert(chunk.Columns, i, vector.Repeat(vector.NullOf(key.Type()), chunk.Len))
		}
	}
	chunk.Columns = append(chunk.Columns, vector.Repeat(vector.IntValue(vector.Integer, int64(index)), chunk.Len))
}
