package benchmarks

import (
	"fmt"
	"math"

	"github.com/zeebo/xxh3"

	"github.com/rellab-db/rellab/benchmarks/results"
	"github.com/rellab-db/rellab/internal/hashing"
	"github.com/rellab-db/rellab/vector"
)

// digest is a checksum of rows that ignores their order. Floating-point numbers may differ in their last digits from plan to plan, so they
// are not hashed but added, each with a weight that depends on the rest of its row and on its column.
type digest struct {
	rows      int
	hash      uint64
	sum, size float64
}

func (d *digest) add(chunk *vector.Chunk) error {
	var key []byte
	isNumber := func(v *vector.Vector, row int) bool {
		return v.Type.IsFloat() && !v.IsNull(row) && results.Number(v.Floats()[row]).Known()
	}
	for row := range chunk.Len {
		key = key[:0]
		for _, column := range chunk.Columns {
			if !isNumber(column, row) {
				key = column.AppendKey(key, row)
			}
		}
		hash := xxh3.Hash(key)
		for i, column := range chunk.Columns {
			if isNumber(column, row) {
				term := math.Asinh(column.Floats()[row]) * (1 + float64(hashing.Mix(hash, uint64(i)))/math.MaxUint64)
				d.sum, d.size = d.sum+term, d.size+math.Abs(term)
			}
		}
		d.hash += hash
	}
	d.rows += chunk.Len
	return nil
}

func (d *digest) agrees(other *digest) bool {
	const tolerance = 1e-9
	return d.rows == other.rows && d.hash == other.hash && math.Abs(d.sum-other.sum) <= tolerance*max(1, d.size)
}

// String leaves out the floating-point numbers.
func (d *digest) String() string { return fmt.Sprintf("%016x", d.hash) }

// digestOf returns that of rows which another system has given as text.
func digestOf(rows [][]*string, fields []vector.Field) (_ *digest, err error) {
	chunk := &vector.Chunk{Len: len(rows)}
	for i, field := range fields {
		values := make([]vector.Value, len(rows))
		for row, cells := range rows {
			if values[row] = vector.NullOf(field.Type); cells[i] == nil {
				continue
			} else if values[row], err = vector.Parse(field.Type, *cells[i]); err != nil {
				return nil, fmt.Errorf("the column %s of its result cannot be compared: %w", field.Name, err)
			}
		}
		chunk.Columns = append(chunk.Columns, vector.FromValues(field.Type, values...))
	}
	d := new(digest)
	return d, d.add(chunk)
}
