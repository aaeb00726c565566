package summary

import (
	"slices"

	"github.com/rellab-db/rellab/function"
	"github.com/rellab-db/rellab/internal/slice"
	"github.com/rellab-db/rellab/vector"
)

// numbers is the accumulator of a percentile that interpolates. Each group keeps its own list of values, as integers in
// the same order, so that the result is selected in place.
type numbers struct {
	direction
	groups []numberList
	bytes  int
	// slab is room for short lists, of which there may be millions.
	slab []int64
}

type numberList struct {
	words []int64
	// fraction is the aggregate's second argument in the group's first row, or else a half.
	fraction float64
}

func (n *numbers) Kept() int { return n.bytes }

func (n *numbers) Grow(groups int) {
	const bytesPerList = 32
	n.bytes += bytesPerList * max(0, groups-len(n.groups))
	n.groups = slice.Grown(n.groups, groups)
}

// reserve makes room for more values. A list doubles, where append would copy a long one four times as often.
func (n *numbers) reserve(list *numberList, more int, fraction float64) {
	const least, short, bytesPerWord = 4, 32, 8
	if len(list.words) == 0 {
		list.fraction = fraction
	}
	if len(list.words)+more <= cap(list.words) {
		return
	}
	size, old := max(least, len(list.words)+more, 2*cap(list.words)), list.words
	if size > short {
		list.words = make([]int64, 0, size)
		n.bytes += bytesPerWord * (size - cap(old))
	} else {
		if len(n.slab) < size {
			n.slab = make([]int64, max(size, min(least*len(n.groups), vector.BatchSize)))
			n.bytes += bytesPerWord * len(n.slab)
		}
		list.words, n.slab = n.slab[:0:size], n.slab[size:]
	}
	list.words = append(list.words, old...)
}

func (n *numbers) Add(groups []int32, args []*vector.Vector) error {
	values, last := args[0].Floats(), args[len(args)-1]
	hasNulls := args[0].Nulls != nil || last.Nulls != nil
	for row, group := range groups {
		if hasNulls && (args[0].IsNull(row) || last.IsNull(row)) {
			continue
		}
		list := &n.groups[group]
		if len(list.words) == cap(list.words) {
			fraction := 0.5
			if len(args) > 1 {
				fraction = last.Floats()[row]
			}
			n.reserve(list, 1, fraction)
		}
		list.words = append(list.words, vector.FloatKey(values[row]))
	}
	return nil
}

func (n *numbers) Merge(groups []int32, other function.Accumulator, from []int32) error {
	for i, group := range groups {
		list, added := &n.groups[group], &other.(*numbers).groups[from[i]]
		n.reserve(list, len(added.words), added.fraction)
		list.words = append(list.words, added.words...)
	}
	return nil
}

func (n *numbers) Result() (*vector.Vector, error) {
	out := vector.New(vector.Double, len(n.groups))
	for i, list := range n.groups {
		if len(list.words) == 0 {
			out.SetNull(i)
			continue
		} else if !isFraction(list.fraction) {
			return nil, errFraction
		}
		selected := -1
		out.Floats()[i] = n.between(len(list.words), list.fraction, func(place int) float64 {
			if selected >= 0 { // This is the next place, and no value after a selected one is less.
				return vector.FloatFromKey(slices.Min(list.words[place:]))
			}
			selected = place
			selectNth(list.words, place)
			return vector.FloatFromKey(list.words[place])
		})
	}
	return out, nil
}
