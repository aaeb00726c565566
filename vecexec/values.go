package vecexec

import (
	"github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/vector"
)

func (e *executor) values(v *algebra.Values, d demand, out output) (err error) {
	chunk := &vector.Chunk{Len: len(v.Rows)}
	cells := make([]vector.Value, len(v.Rows))
	for i, c := range v.Columns {
		for j, row := range v.Rows {
			if cells[j], err = e.budget.Constant(row[i]); err != nil {
				return err
			}
		}
		chunk.Columns = append(chunk.Columns, vector.FromValues(c.Type(), cells...))
	}
	return e.scan(v.Columns, []*vector.Chunk{chunk}, d, out)
}
