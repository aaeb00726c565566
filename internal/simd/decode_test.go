package simd_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/rellab-db/rellab/internal/simd"
)

func TestUnpack(t *testing.T) {
	testUnpack[int8](t)
	testUnpack[int16](t)
	testUnpack[int32](t)
	testUnpack[int64](t)
}

func testUnpack[T simd.Signed](t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for round := range 1000 {
		width, n := random.UintN(33), random.IntN(400)
		size := 1 + random.IntN(1<<min(width, 2+random.UintN(12)))
		table := make([]T, size)
		for i := range table {
			table[i] = T(random.Uint64())
		}
		data, want := make([]byte, (n*int(width)+7)/8), make([]T, n)
		for i := range n {
			position := random.IntN(size)
			if round%4 == 0 && random.IntN(100) == 0 {
				position = random.IntN(1 << width)
			}
			if position >= size {
				want = want[:min(i, len(want))] // It must stop before this row.
			} else if i < len(want) {
				want[i] = table[position]
			}
			for bit := range int(width) {
				data[(i*int(width)+bit)/8] |= byte(position>>bit&1) << ((i*int(width) + bit) % 8)
			}
		}
		out := make([]T, n)
		if done := simd.Unpack(out, data, width, table); done%8 != 0 || done > len(want) || !slices.Equal(out[:done], want[:done]) {
			t.Fatalf("in %d bits, got %v, want %v", width, out[:done], want)
		}
	}
}

func TestNarrow(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	edges := []int64{math.MinInt32, math.MaxInt32, math.MinInt32 - 1, math.MaxInt32 + 1, 1 << 32, -1 << 32}
	for range 1000 {
		values := make([]int64, 1+random.IntN(50))
		for i := range values {
			values[i] = random.Int64N(2000) - 1000
		}
		values[random.IntN(len(values))] = []int64{0, edges[random.IntN(len(edges))]}[random.IntN(2)]
		out, least, greatest := make([]int32, len(values)), slices.Min(values), slices.Max(values)
		low, high, fits := simd.Narrow(out, values)
		if fits != (least >= math.MinInt32 && greatest <= math.MaxInt32) {
			t.Fatalf("%v: fits is %t", values, fits)
		}
		same := slices.EqualFunc(out, values, func(a int32, b int64) bool { return int64(a) == b })
		if again, _ := simd.Extremes(out); fits && (!same || low != least || high != greatest || again != low) {
			t.Fatalf("%v gives %v, from %d to %d", values, out, low, high)
		}
		if _, again := simd.Extremes(out); fits && again != high {
			t.Fatalf("the greatest of %v is not %d", out, again)
		}
	}
}
