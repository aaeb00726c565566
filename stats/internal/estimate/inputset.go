package estimate

import (
	"iter"
	"math/bits"

	"github.com/rellab-db/rellab/algebra"
)

// InputSet is a set of the inputs of a join, by their positions. It is a comparable value.
type InputSet [4]uint64

// MaxInputs is the number of inputs that a set can hold.
const MaxInputs = 256

// InputsRead returns the inputs that have one of the columns cols.
func InputsRead(inputs []algebra.Rel, cols algebra.ColSet) InputSet {
	var set InputSet
	for i, input := range inputs {
		if input.Props().Cols.Intersects(cols) {
			set = set.With(i)
		}
	}
	return set
}

// SetOfInputs returns the set of the inputs at some positions.
func SetOfInputs(positions ...int) (set InputSet) {
	for _, i := range positions {
		set = set.With(i)
	}
	return set
}

// Has reports whether an input is in the set.
func (s *InputSet) Has(input int) bool { return s[input>>6&3]>>(input&63)&1 != 0 }

// With returns the set with an input.
func (s InputSet) With(input int) InputSet {
	s[input/64] |= 1 << (input % 64)
	return s
}

// Union returns the inputs that are in either set.
func (s InputSet) Union(t InputSet) InputSet {
	return InputSet{s[0] | t[0], s[1] | t[1], s[2] | t[2], s[3] | t[3]}
}

// Minus returns the inputs of s that are not in t.
func (s InputSet) Minus(t InputSet) InputSet {
	return InputSet{s[0] &^ t[0], s[1] &^ t[1], s[2] &^ t[2], s[3] &^ t[3]}
}

// Intersects reports whether the sets have an input in common.
func (s *InputSet) Intersects(t *InputSet) bool {
	return s[0]&t[0]|s[1]&t[1]|s[2]&t[2]|s[3]&t[3] != 0
}

// SubsetOf reports whether every input of s is in t.
func (s *InputSet) SubsetOf(t *InputSet) bool {
	return s[0]&^t[0]|s[1]&^t[1]|s[2]&^t[2]|s[3]&^t[3] == 0
}

// Len returns the number of inputs.
func (s InputSet) Len() int {
	return bits.OnesCount64(s[0]) + bits.OnesCount64(s[1]) + bits.OnesCount64(s[2]) + bits.OnesCount64(s[3])
}

// All yields the inputs in rising order.
func (s InputSet) All() iter.Seq[int] {
	return func(yield func(int) bool) {
		for i, word := range s {
			for ; word != 0; word &= word - 1 {
				if !yield(64*i + bits.TrailingZeros64(word)) {
					return
				}
			}
		}
	}
}

// Intersect returns the inputs that are in both sets.
func (s InputSet) Intersect(t InputSet) InputSet {
	return InputSet{s[0] & t[0], s[1] & t[1], s[2] & t[2], s[3] & t[3]}
}

// First returns the lowest input of a set that is not empty.
func (s InputSet) First() int {
	i := 0
	for s[i] == 0 {
		i++
	}
	return 64*i + bits.TrailingZeros64(s[i])
}
