package vecexec

import (
	"github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/vecexec/internal/pipeline"
	"github.com/rellab-db/rellab/vector"
)

func (e *executor) values(v *algebra.Values, d pipeline.Demand, out pipeline.Output) (err error) {
	chunk := &vector.Chunk{Len: len(v.Rows)}
	cells := make([]vector.Value, len(v.Rows))
	for i, c := range v.Columns {
		for j, row := range v.Rows {
			if cells[j], err = e.runtime.Budget().Constant(row[i]); err != nil {
				return err
			}
		}
		chunk.Columns = append(chunk.Columns, vector.FromValues(c.Type(), cells...))
	}
	return e.runtime.Scan(v.Columns, []*vector.Chunk{chunk}, d, out)
}
