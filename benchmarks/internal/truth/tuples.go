package truth

import (
	"math/bits"
	"slices"
)

// tuples is a set of lists of integers of one length, in the order of insertion. Each has a weight.
type tuples struct {
	width   int
	values  []int64
	weights []float64
	// slots has one more than the position of each tuple, by its hash.
	slots []int32
}

func newTuples(width int) *tuples { return &tuples{width: width, slots: make([]int32, 16)} }

func (t *tuples) len() int { return len(t.weights) }

func (t *tuples) at(position int) []int64 { return t.values[position*t.width : (position+1)*t.width] }

// slot returns the slot that holds a tuple, or the empty one where it belongs.
func (t *tuples) slot(tuple []int64) *int32 {
	const golden = 0x9e3779b97f4a7c15
	var hash uint64
	for _, value := range tuple {
		hash = (bits.RotateLeft64(hash, 29) ^ uint64(value)) * golden
	}
	for at := int(hash >> bits.LeadingZeros64(uint64(len(t.slots)-1))); ; at = (at + 1) & (len(t.slots) - 1) {
		if slot := &t.slots[at]; *slot == 0 || slices.Equal(t.at(int(*slot)-1), tuple) {
			return slot
		}
	}
}

// find returns the position of a tuple, or -1.
func (t *tuples) find(tuple []int64) int { return int(*t.slot(tuple)) - 1 }

// add adds to the weight of a tuple, which may be new, and returns its position.
func (t *tuples) add(tuple []int64, weight float64) int {
	slot := t.slot(tuple)
	if *slot != 0 {
		t.weights[*slot-1] += weight
		return int(*slot) - 1
	}
	t.values = append(t.values, tuple...)
	t.weights = append(t.weights, weight)
	*slot = int32(t.len())
	if 2*t.len() > len(t.slots) {
		t.slots = make([]int32, 2*len(t.slots))
		for position := range t.len() {
			*t.slot(t.at(position)) = int32(position + 1)
		}
	}
	return t.len() - 1
}

func (t *tuples) clear() {
	if len(t.slots) > 16*(1+t.len()) {
		t.slots = t.slots[:len(t.slots)/2] // Clearing is to take no longer than filling did.
	}
	t.values, t.weights = t.values[:0], t.weights[:0]
	clear(t.slots)
}
