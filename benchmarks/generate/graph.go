package generate

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"

	"github.com/rellab-db/rellab"
	"github.com/rellab-db/rellab/adapter/memory"
	"github.com/rellab-db/rellab/benchmarks/internal/synthetic"
	"github.com/rellab-db/rellab/benchmarks/workload"
)

// Graph describes a table edge(source, target, label), and queries that count patterns in it. A vertex with many edges out
// also has many in, and an edge's label tells how busy its ends are, so no estimate may take these for independent.
type Graph struct {
	Edges int
	// Skew is the exponent of the Zipf distribution of the vertices' degrees.
	Skew float64
	Seed uint64
}

// patterns has the edges of each, between vertices that are letters.
var patterns = [][2]string{
	{"path-2", "ab bc"}, {"path-3", "ab bc cd"}, {"path-4", "ab bc cd de"}, {"star-3", "ab ac ad"}, {"fork", "ab bc bd de"},
	{"triangle", "ab bc ca"}, {"tailed-triangle", "ab bc ca cd"}, {"square", "ab bc cd da"}, {"diamond", "ab bc ca bd dc"},
	{"bowtie", "ab bc ca cd de ec"}, {"clique-4", "ab ac ad bc bd cd"},
}

const labels = 10

func (g Graph) String() string {
	return fmt.Sprintf("generated: a graph of %d edges, skew %g", g.Edges, g.Skew)
}

// Create adds the table to db. It returns each pattern twice: as it is, and with filters on the labels of some edges.
func (g Graph) Create(db *rellab.DB) (queries []workload.Query, err error) {
	const edgesPerVertex = 5
	if g.Edges < 100 || g.Edges > synthetic.MaxRows {
		return nil, fmt.Errorf("the number of edges must be from 100 to %d", synthetic.MaxRows)
	} else if !(g.Skew >= 0 && g.Skew <= 1) {
		return nil, errors.New("the skew of a graph must be from 0 to 1")
	}
	type edge struct{ Source, Target, Label int32 }
	random, vertices := rand.New(rand.NewPCG(g.Seed, 3)), synthetic.NewZipf(g.Edges/edgesPerVertex, g.Skew)
	// The numbers of the vertices must not tell their degrees.
	numbers, seen := random.Perm(len(vertices)), make(map[[2]int64]bool)
	var edges []edge
	for len(edges) < g.Edges {
		from, to := random.Float64(), random.Float64()
		if ends := [2]int64{vertices.At(from), vertices.At(to)}; ends[0] != ends[1] && !seen[ends] {
			seen[ends] = true
			edges = append(edges, edge{int32(numbers[ends[0]]), int32(numbers[ends[1]]), int32((from + to + random.Float64()) / 3 * labels)})
		}
	}
	made, err := memory.FromStructs("edge", edges)
	if err != nil {
		return nil, err
	}
	for _, pattern := range patterns {
		sql, filters := countOf(strings.Fields(pattern[1])), []string(nil)
		for _, name := range strings.Fields(pattern[1]) {
			if filters == nil || random.IntN(2) == 0 {
				filters = append(filters, fmt.Sprintf("%s.label %s %d", name, []string{"<=", ">="}[random.IntN(2)], 3+random.IntN(3)))
			}
		}
		queries = append(queries, workload.Query{Name: pattern[0], SQL: sql}, workload.Query{Name: pattern[0] + "-filtered", SQL: sql + "\n  AND " + strings.Join(filters, "\n  AND ")})
	}
	return queries, db.RegisterTable(made)
}

// countOf returns the query for a pattern. Each edge is its own alias.
func countOf(edges []string) string {
	var where []string
	first := make(map[rune]string)
	for _, name := range edges {
		for i, vertex := range name {
			if end := name + []string{".source", ".target"}[i]; first[vertex] == "" {
				first[vertex] = end
			} else {
				where = append(where, first[vertex]+" = "+end)
			}
		}
	}
	return "SELECT count(*)\nFROM edge " + strings.Join(edges, ", edge ") + "\nWHERE " + strings.Join(where, "\n  AND ")
}
