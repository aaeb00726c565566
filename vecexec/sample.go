package vecexec

import (
	"math/rand/v2"

	"github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/vecexec/internal/pipeline"
	"github.com/rellab-db/rellab/vector"
)

// sample draws a random number for each row in order, so that the result depends on the seed and not on the threads.
func (e *executor) sample(s *algebra.Sample, d pipeline.Demand, out pipeline.Output) error {
	columns := d.Cols.Union(d.Where.Cols()).Pick(s.Props().Output)
	random := rand.New(rand.NewPCG(s.Seed, 0))
	var chunks []*vector.Chunk
	var rows []int32
	state := e.runtime.NewAccount("a sample")
	defer state.Release()
	err := e.runtime.RunInOrder(e, s.Input, columns, func(chunk *vector.Chunk) error {
		rows = rows[:0]
		for row := range chunk.Len {
			if random.Float64() < s.Probability {
				rows = append(rows, int32(row))
			}
		}
		chunks = append(chunks, pipeline.Take(chunk, rows))
		return state.Require(pipeline.Footprint(chunks[len(chunks)-1]))
	})
	if err != nil {
		return err
	}
	sample, err := e.runtime.Concatenate(columns, chunks)
	if err != nil {
		return err
	}
	return e.runtime.Scan(columns, []*vector.Chunk{sample.Chunk}, d, out)
}
