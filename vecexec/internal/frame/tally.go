package frame

import (
	"slices"

	"github.com/rellab-db/rellab/function"
	"github.com/rellab-db/rellab/vecexec/internal/order"
	"github.com/rellab-db/rellab/vecexec/internal/parallel"
	"github.com/rellab-db/rellab/vector"
)

// fanOut is the number of a node's children, whose counts fill one cache line.
const fanOut = 16

// tally counts how often each value occurs in a frame. It is a [function.Tally].
type tally struct {
	// rankOf has the number of distinct values below each row's, or -1 for NULL. rowOf has a row for each rank.
	rankOf, rowOf []int32
	// sums is a tree: the count of each rank, then the sum of each node's children, up to one root.
	sums [][]int32
	// maxima is the same with the greatest of the children. It is made for the first mode.
	maxima [][]int32
}

func newTally(team parallel.Team, v *vector.Vector) (*tally, error) {
	sorted, err := order.Sort(team, []order.Key{{Values: v}}, v.Len)
	if err != nil {
		return nil, err
	}
	t, changes := &tally{rankOf: make([]int32, v.Len)}, make([]bool, v.Len)
	if err := MarkChanges(changes, v.Take(sorted)); err != nil {
		return nil, err
	}
	for i, row := range sorted {
		if i == 0 || changes[i] {
			t.rowOf = append(t.rowOf, row)
		}
		t.rankOf[row] = int32(len(t.rowOf) - 1)
		if v.IsNull(int(row)) {
			t.rankOf[row] = -1
		}
	}
	for nodes := len(t.rowOf); len(t.sums) == 0 || nodes > 1; {
		nodes = (nodes + fanOut - 1) / fanOut
		t.sums = append(t.sums, make([]int32, nodes*fanOut))
	}
	t.sums = append(t.sums, make([]int32, 1))
	return t, nil
}

// move counts the rows of one span in place of another's, and returns how many came or went.
func (t *tally) move(from, to function.Rows) int {
	return t.count(from.From, min(from.To, to.From), -1) + t.count(max(from.From, to.To), from.To, -1) +
		t.count(to.From, min(to.To, from.From), 1) + t.count(max(to.From, from.To), to.To, 1)
}

func (t *tally) count(from, to, change int32) int {
	for row := from; row < to; row++ {
		rank := t.rankOf[row]
		if rank < 0 {
			continue
		}
		for level, node := 0, uint32(rank); level < len(t.sums); level, node = level+1, node/fanOut {
			t.sums[level][node] += change
		}
		for level, node := 1, rank/fanOut; level < len(t.maxima) && t.findMaximum(level, node); {
			level, node = level+1, node/fanOut
		}
	}
	return max(int(to-from), 0)
}

// findMaximum sets a node of maxima from its children, and reports whether it changed.
func (t *tally) findMaximum(level int, node int32) bool {
	old := t.maxima[level][node]
	t.maxima[level][node] = slices.Max(t.maxima[level-1][node*fanOut:][:fanOut])
	return t.maxima[level][node] != old
}

func (t *tally) Len() int { return int(t.sums[len(t.sums)-1][0]) }

func (t *tally) Nth(n int) int32 {
	node, before := 0, int32(n)
	for level := len(t.sums) - 2; level >= 0; level-- {
		counts := t.sums[level]
		for node *= fanOut; counts[node] <= before; node++ {
			before -= counts[node]
		}
	}
	return t.rowOf[node]
}

func (t *tally) Mode() int32 {
	if t.maxima == nil {
		t.maxima = [][]int32{t.sums[0]}
		for level := 1; level < len(t.sums); level++ {
			t.maxima = append(t.maxima, make([]int32, len(t.sums[level])))
			for node := range len(t.sums[level-1]) / fanOut {
				t.findMaximum(level, int32(node))
			}
		}
	}
	node, most := 0, t.maxima[len(t.maxima)-1][0]
	for level := len(t.maxima) - 2; level >= 0; level-- {
		node = node*fanOut + slices.Index(t.maxima[level][node*fanOut:], most)
	}
	return t.rowOf[node]
}
