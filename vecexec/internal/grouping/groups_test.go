package grouping_test

import (
	"maps"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/function/aggregate"
	"github.com/rellab-db/rellab/vecexec/internal/exectest"
	"github.com/rellab-db/rellab/vecexec/internal/grouping"
	"github.com/rellab-db/rellab/vecexec/internal/parallel"
	"github.com/rellab-db/rellab/vector"
)

func ints(values []int64) *vector.Vector {
	v := vector.Wrap(vector.BigInt, vector.Ints, values)
	v.Bounds = v.Measure()
	return v
}

// Three workers group by two keys, and their groups are combined by the second. The call is count(DISTINCT value).
func TestCombineAgreesWithAMap(t *testing.T) {
	team, ids := parallel.Team{Context: t.Context(), Threads: 3}, new(algebra.IDs)
	calls := []algebra.AggregateCall{{Fn: aggregate.Count(vector.BigInt), Args: []algebra.Expr{ids.New("", "value", vector.BigInt)}, Distinct: true}}
	for name, spacing := range map[string]int64{"dense keys, split by range": 1, "sparse keys, split by hash": 1_000_003} {
		random := rand.New(rand.NewPCG(1, 1))
		var parts []*grouping.Groups
		seen, want := make(map[[2]int64]bool), make(map[int64]int64)
		for range 3 {
			const n = 8000
			first, second, values := make([]int64, n), make([]int64, n), make([]int64, n)
			for i := range n {
				first[i], second[i], values[i] = random.Int64N(4), (random.Int64N(9000)-100)*spacing, random.Int64N(3)
				if pair := [2]int64{second[i], values[i]}; !seen[pair] {
					seen[pair] = true
					want[second[i]]++
				}
			}
			part := grouping.New(team, []vector.Type{vector.BigInt, vector.BigInt}, calls)
			groups := part.Assign([]*vector.Vector{ints(first), ints(second)}, n)
			if err := part.Accumulators[0].Add(groups, []*vector.Vector{ints(values)}); err != nil {
				t.Fatal(err)
			}
			parts = append(parts, part)
		}
		combined, err := grouping.Combine(team, parts, []int{1}, func() *grouping.Groups { return grouping.New(team, []vector.Type{vector.BigInt}, calls) })
		if err != nil || len(combined) < 2 {
			t.Fatalf("%s: %d partitions, %v", name, len(combined), err)
		}
		got, rows := make(map[int64]int64), 0
		for _, groups := range combined {
			chunk, err := groups.Result()
			if err != nil {
				t.Fatal(err)
			}
			rows += chunk.Len
			for _, row := range exectest.RowsOf(chunk) {
				got[row[0]] = row[1]
			}
		}
		if rows != len(want) || !maps.Equal(got, want) {
			t.Errorf("%s: got %d groups, want %d, or a count differs", name, rows, len(want))
		}
	}
}

func TestWithoutKeysThereIsOneGroupFromTheStart(t *testing.T) {
	chunk, err := grouping.New(parallel.Team{Context: t.Context(), Threads: 1}, nil, []algebra.AggregateCall{{Fn: aggregate.Count()}}).Result()
	if err != nil || !slices.Equal(exectest.RowsOf(chunk), []exectest.Row{{0}}) {
		t.Errorf("got %v and %v, want a count of 0", chunk, err)
	}
}
