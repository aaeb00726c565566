package generate

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/rellab-db/rellab"
	"github.com/rellab-db/rellab/adapter/memory"
	"github.com/rellab-db/rellab/benchmarks/internal/synthetic"
	"github.com/rellab-db/rellab/benchmarks/workload"
	"github.com/rellab-db/rellab/vector"
)

// Shape is the form of a join graph.
type Shape string

// The shapes.
const (
	Chain  Shape = "chain"
	Star   Shape = "star"
	Cycle  Shape = "cycle"
	Clique Shape = "clique"
)

// Joins describes tables t1, t2 and so on, and queries that count their joins. Table i joins
// table j by ti.kj = tj.ki, so no equality implies another. Columns a and b are for filters.
type Joins struct {
	Shapes []Shape
	// There is a query of each shape for each number of tables from 3 to Tables.
	Tables int
	// Rows is the size of the largest table. The others have down to a tenth of it.
	Rows int
	// Skew is the exponent of the Zipf distribution of keys. With 0 they are uniform.
	Skew float64
	// Correlation is the fraction of the cells that are determined by one hidden value of their row. With 0 the columns are independent.
	Correlation float64
	Seed        uint64
}

// DefaultJoins is what rellab bench runs with no flags.
var DefaultJoins = Joins{Shapes: []Shape{Chain, Star, Cycle, Clique}, Tables: 8, Rows: 50_000, Skew: 0.4, Correlation: 0.55, Seed: 1}

// filterValues is the distinct count of the columns a and b.
const filterValues = 100

func (j Joins) check() error {
	const maxTables, maxCells = 30, 500_000_000
	for _, shape := range j.Shapes {
		if !slices.Contains(DefaultJoins.Shapes, shape) {
			return fmt.Errorf("no shape %q; there are chain, star, cycle and clique", shape)
		}
	}
	switch {
	case j.Tables < 3 || j.Tables > maxTables:
		return fmt.Errorf("the number of tables must be from 3 to %d", maxTables)
	case j.Rows < 10 || j.Rows > synthetic.MaxRows || j.Rows*j.Tables*j.Tables > maxCells:
		return fmt.Errorf("the number of rows must be from 10 to %d", min(synthetic.MaxRows, maxCells/j.Tables/j.Tables))
	case !(j.Skew >= 0 && j.Skew <= 3):
		return errors.New("the skew must be from 0 to 3")
	case !(j.Correlation >= 0 && j.Correlation <= 1):
		return errors.New("the correlation must be from 0 to 1")
	}
	return nil
}

func (j Joins) String() string {
	return fmt.Sprintf("generated: %d tables of up to %d rows, skew %g, correlation %g", j.Tables, j.Rows, j.Skew, j.Correlation)
}

// Create adds the tables to db, and returns the queries.
func (j Joins) Create(db *rellab.DB) (queries []workload.Query, err error) {
	if err := j.check(); err != nil {
		return nil, err
	}
	random := rand.New(rand.NewPCG(j.Seed, 1))
	keys := synthetic.NewZipf(j.Rows/2, j.Skew)
	for table := 1; table <= j.Tables; table++ {
		fields, chunk := j.table(random, keys, table)
		made, err := memory.FromChunks(fmt.Sprintf("t%d", table), fields, chunk)
		if err == nil {
			err = db.RegisterTable(made)
		}
		if err != nil {
			return nil, err
		}
	}
	for _, shape := range DefaultJoins.Shapes {
		for size := 3; size <= j.Tables; size++ {
			// Each query is drawn even if it is not wanted, so that it is the same whatever the other shapes are.
			if sql := j.query(random, shape, size); slices.Contains(j.Shapes, shape) {
				queries = append(queries, workload.Query{Name: fmt.Sprintf("%s-%d", shape, size), SQL: sql})
			}
		}
	}
	return queries, nil
}

func (j Joins) table(random *rand.Rand, keys synthetic.Zipf, table int) (fields []vector.Field, chunk *vector.Chunk) {
	chunk = &vector.Chunk{Len: int(float64(j.Rows) * math.Pow(10, -random.Float64()))}
	if table == 1 {
		chunk.Len = j.Rows
	}
	hidden := make([]float64, chunk.Len)
	for row := range hidden {
		hidden[row] = random.Float64()
	}
	add := func(name string, value func(quantile float64) int64) {
		values := make([]int64, chunk.Len)
		for row, quantile := range hidden {
			if random.Float64() >= j.Correlation {
				quantile = random.Float64()
			}
			values[row] = value(quantile)
		}
		fields = append(fields, vector.Field{Name: name, Type: vector.Integer})
		chunk.Columns = append(chunk.Columns, vector.Wrap(vector.Integer, vector.Ints, values))
	}
	for _, name := range []string{"a", "b"} {
		add(name, func(quantile float64) int64 { return int64(quantile * filterValues) })
	}
	for other := 1; other <= j.Tables; other++ {
		if other != table {
			add(fmt.Sprintf("k%d", other), keys.At)
		}
	}
	return fields, chunk
}

func (j Joins) query(random *rand.Rand, shape Shape, size int) string {
	tables := random.Perm(j.Tables)[:size]
	var from, where []string
	for i, table := range tables {
		from = append(from, fmt.Sprintf("t%d", table+1))
		for k, other := range tables[:i] {
			if shape.links(k, i, size) {
				where = append(where, fmt.Sprintf("t%d.k%d = t%d.k%d", other+1, table+1, table+1, other+1))
			}
		}
	}
	for _, table := range from {
		for _, column := range []string{"a", "b"}[:random.IntN(3)] {
			where = append(where, fmt.Sprintf("%s.%s < %d", table, column, int(math.Pow(filterValues, 0.3+0.7*random.Float64()))))
		}
	}
	return "SELECT count(*)\nFROM " + strings.Join(from, ", ") + "\nWHERE " + strings.Join(where, "\n  AND ")
}

// links reports whether a table is joined to an earlier one.
func (s Shape) links(earlier, later, size int) bool {
	switch s {
	case Chain:
		return later == earlier+1
	case Star:
		return earlier == 0
	case Cycle:
		return later == earlier+1 || earlier == 0 && later == size-1
	}
	return true
}
