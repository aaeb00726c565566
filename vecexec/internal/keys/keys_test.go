package keys

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/rellab-db/rellab/internal/selection"
	"github.com/rellab-db/rellab/internal/simd"
	"github.com/rellab-db/rellab/vecexec/internal/parallel"
	"github.com/rellab-db/rellab/vector"
)

// shapes make values out of small numbers: dense, sparse, over the whole range, and of types that need codes.
var shapes = []func(x int64) vector.Value{
	func(x int64) vector.Value { return vector.IntValue(vector.BigInt, x) },
	func(x int64) vector.Value { return vector.IntValue(vector.BigInt, -x*1_000_003) },
	func(x int64) vector.Value { return vector.IntValue(vector.BigInt, math.MaxInt64-x/2^-(x%2)) },
	func(x int64) vector.Value { return vector.FloatValue(vector.Double, float64(x-3)/4) },
	func(x int64) vector.Value { return vector.TextValue(fmt.Sprint(x)) },
	func(x int64) vector.Value {
		return vector.WideValue(vector.Decimal(38, 0), vector.Int128{Lo: uint64(x%3) << 61, Hi: x / 20})
	},
	func(x int64) vector.Value {
		return vector.IntervalValue(vector.Duration{Months: int32(x % 2), Days: int32(x / 2 * 30)})
	},
}

type source struct {
	*rand.Rand
	shapes []func(int64) vector.Value
	types  []vector.Type
}

func newSource(seed int) source {
	s := source{Rand: rand.New(rand.NewPCG(uint64(seed), 0))}
	for range 1 + s.IntN(3) {
		shape := shapes[s.IntN(len(shapes))]
		s.shapes, s.types = append(s.shapes, shape), append(s.types, shape(0).Type)
	}
	return s
}

// rows returns n rows of numbers below limit, and each row's key as a text.
func (s source) rows(n int, limit int64) (columns []*vector.Vector, keys []string) {
	keys = make([]string, n)
	for i, shape := range s.shapes {
		values, hasNulls := make([]vector.Value, n), s.IntN(3) == 0
		for row := range values {
			if !hasNulls || s.IntN(4) > 0 {
				values[row] = shape(s.Int64N(limit))
			}
		}
		v := vector.FromValues(s.types[i], values...)
		if s.IntN(2) == 0 {
			v = vector.Pack(v.Type, []*vector.Vector{v}).Vector()
		}
		for row := range keys {
			keys[row] += string(v.AppendKey(nil, row))
		}
		columns = append(columns, v)
	}
	return columns, keys
}

func TestSetAgreesWithAMap(t *testing.T) {
	for seed := range 300 {
		s := newSource(seed)
		set, model, hashes := NewSet(s.types), map[string]int32{}, map[string]uint64{}
		for batch := range int64(8) {
			columns, keys := s.rows(1+s.IntN(150), 1+batch*batch*s.Int64N(9))
			hashed := hashValues(columns, len(keys))
			for row, number := range set.Add(columns, len(keys)) {
				key := keys[row]
				if _, seen := model[key]; !seen {
					model[key], hashes[key] = int32(len(model)), hashed[row]
				}
				if number != model[key] || hashed[row] != hashes[key] {
					t.Fatalf("seed %d, %v: a key has the number %d, want %d, or another hash than before", seed, s.types, number, model[key])
				}
			}
		}
	}
}

func (x *Index) rowsOf(number int32) []int32 {
	switch {
	case x.Starts != nil:
		return slices.Sorted(slices.Values(x.Rows[x.Starts[number]:x.Starts[number+1]]))
	case x.Rows != nil:
		return x.Rows[number : number+1]
	}
	return []int32{number}
}

func TestIndexAgreesWithAMap(t *testing.T) {
	for seed := range 400 {
		s := newSource(seed)
		n, limit, nullsMatch := s.IntN(40), 2+s.Int64N(60), s.IntN(2) == 0
		if seed%100 == 0 {
			n, limit = 2*taskRows+5, 1000
		}
		values, keys := s.rows(n, limit)
		model, columns := map[string][]int32{}, []Column{}
		for row, key := range keys {
			if nullsMatch || !slices.ContainsFunc(values, func(v *vector.Vector) bool { return v.IsNull(row) }) {
				model[key] = append(model[key], int32(row))
			}
		}
		for _, v := range values {
			columns = append(columns, Column{v, v.Type, nullsMatch})
		}
		team := parallel.Team{Context: t.Context(), Threads: 4}
		index, err := NewIndex(team, columns, n, 0)
		if err != nil {
			t.Fatal(err)
		}
		probes, probeKeys := s.rows(200, limit+3)
		passing := index.Filter(team, 0, 0).NewTester().Keep(make([]int32, 200+simd.Slack), selection.All(200), probes[0])
		found := make([][]int32, 200)
		rows, numbers := index.NewFinder().Find(probes, 200)
		for i, row := range rows {
			found[row] = index.rowsOf(numbers[i])
		}
		for row, key := range probeKeys {
			if !slices.Equal(found[row], model[key]) || model[key] != nil && !slices.Contains(passing, int32(row)) {
				t.Fatalf("seed %d, %v: row %d finds %v, want %v, or the filter drops it", seed, s.types, row, found[row], model[key])
			}
		}
	}
}
