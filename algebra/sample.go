package algebra

import (
	"fmt"
	"math"

	"github.com/rellab-db/rellab/function"
	"github.com/rellab-db/rellab/internal/hashing"
)

// Sample keeps each row of Input with some Probability. Which rows those are
// depends only on Seed and on their places in the input, so nothing may move through it.
type Sample struct {
	node
	Input       Rel
	Probability float64
	Seed        uint64
}

// NewSample returns a sample.
func NewSample(input Rel, probability float64, seed uint64) *Sample {
	s := &Sample{Input: input, Probability: probability, Seed: seed}
	s.start("Sample", input)
	s.mix(hashing.Mix(math.Float64bits(probability), seed))
	s.passThrough(input)
	s.props.Traits |= function.Volatile
	return s
}

// Map implements Rel.
func (s *Sample) Map(m Mapping) Rel { return NewSample(m.input(s.Input), s.Probability, s.Seed) }

// Describe implements Rel.
func (s *Sample) Describe(*Names) (op, detail string) {
	return "Sample", fmt.Sprintf("%.6g PERCENT REPEATABLE (%d)", 100*s.Probability, s.Seed)
}
