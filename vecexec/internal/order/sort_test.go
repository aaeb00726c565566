package order

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/rellab-db/rellab/internal/selection"
	"github.com/rellab-db/rellab/vecexec/internal/parallel"
	"github.com/rellab-db/rellab/vector"
)

var draws = []func(*rand.Rand) vector.Value{
	func(r *rand.Rand) vector.Value { return vector.IntValue(vector.BigInt, r.Int64N(5)-2) },
	func(r *rand.Rand) vector.Value { return vector.IntValue(vector.BigInt, int64(r.Uint64())>>r.UintN(64)) },
	func(r *rand.Rand) vector.Value {
		return vector.FloatValue(vector.Double, []float64{math.NaN(), math.Copysign(0, -1), 0, r.NormFloat64()}[r.IntN(4)])
	},
	func(r *rand.Rand) vector.Value {
		return vector.TextValue(strings.Repeat("\x00", r.IntN(3)) + strings.Repeat("a", r.IntN(17)) + fmt.Sprint(r.IntN(30))[1:])
	},
	func(r *rand.Rand) vector.Value {
		return vector.WideValue(vector.Decimal(38, 0), vector.Int128{Lo: r.Uint64N(3), Hi: r.Int64N(5) - 2})
	},
}

func TestSortAgreesWithComparingValues(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for round := range 300 {
		n := random.IntN(200)
		if round%75 == 0 {
			n = 2*manyEntries + 1
		}
		keys, columns := make([]Key, 1+random.IntN(3)), [][]vector.Value{}
		for k := range keys {
			draw, values, hasNulls := draws[random.IntN(len(draws))], make([]vector.Value, n), random.IntN(2) == 0
			for i := range values {
				if !hasNulls || random.IntN(5) > 0 {
					values[i] = draw(random)
				}
			}
			v := vector.FromValues(draw(random).Type, values...)
			if random.IntN(2) == 0 {
				v = vector.Pack(v.Type, []*vector.Vector{v}).Vector()
			}
			keys[k], columns = Key{v, random.IntN(2) == 0, random.IntN(2) == 0}, append(columns, values)
		}
		want := selection.AppendRange(nil, 0, n)
		slices.SortStableFunc(want, func(i, j int32) int {
			for k, key := range keys {
				a, b := columns[k][i], columns[k][j]
				if (a.IsNull() || b.IsNull()) && key.NullsFirst || !a.IsNull() && !b.IsNull() && key.Descending {
					a, b = b, a
				}
				if sign := a.Compare(b); sign != 0 {
					return sign
				}
			}
			return 0
		})
		if got, err := Sort(parallel.Team{Context: t.Context(), Threads: 3}, keys, n); err != nil || !slices.Equal(got, want) {
			t.Fatalf("round %d: wrong order of %d rows, %v", round, n, err)
		}
	}
}
