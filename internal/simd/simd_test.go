package simd

import (
	"bytes"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

// values returns integers that are often equal, and often at the ends of their type.
func values[T Signed](random *rand.Rand, n int) []T {
	out := make([]T, n)
	for i := range out {
		out[i] = T(random.IntN(40) - 20)
		if random.IntN(4) == 0 {
			out[i] = T(random.Uint64())
		}
	}
	return out
}

// requireRows checks a mask, and MaskRows, against a test of each row.
func requireRows(t *testing.T, name string, n int, apply func(mask []uint64), holds func(row int) bool) {
	t.Helper()
	mask := FillMask(nil, n)
	apply(mask)
	var want []int32
	for row := range n {
		if holds(row) {
			want = append(want, int32(row))
		}
	}
	if !slices.Equal(MaskRows(make([]int32, n+Slack), mask), want) || !slices.Equal(maskRows(make([]int32, n), mask), want) {
		t.Fatalf("%s on %d rows keeps the wrong ones", name, n)
	}
}

func checkWidth[T Signed](t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for n := range 300 {
		a, b, ends := values[T](random, n), values[T](random, n), values[T](random, 2)
		low, high := slices.Min(ends), slices.Max(ends)
		requireRows(t, "MaskRange", n, func(mask []uint64) { MaskRange(mask, a, low, high) }, func(i int) bool { return low <= a[i] && a[i] <= high })
		equal, negate := n%2 == 0, n%4 < 2
		requireRows(t, "MaskCompare", n, func(mask []uint64) { MaskCompare(mask, a, b, equal, negate) }, func(i int) bool {
			return (equal && a[i] == b[i] || !equal && a[i] < b[i]) != negate
		})
		bitmap, from := []uint32{random.Uint32(), 0}, int64(low)
		requireRows(t, "MaskMembers", n, func(mask []uint64) { MaskMembers(mask, a, bitmap, from, 32) }, func(i int) bool {
			place := uint64(int64(a[i]) - from)
			return place < 32 && bitmap[0]>>place&1 == 1
		})
		wide := make([]int64, n)
		Widen(wide, a)
		if !slices.EqualFunc(wide, a, func(x int64, y T) bool { return x == int64(y) }) {
			t.Fatalf("Widen(%v) = %v", a, wide)
		}
		if least, greatest := Extremes(a); least != slices.Min(append(wide, math.MaxInt64)) || greatest != slices.Max(append(wide, math.MinInt64)) {
			t.Fatalf("Extremes(%v) = %d, %d", a, least, greatest)
		}
	}
}

func TestLoopsAtEachWidth(t *testing.T) {
	checkWidth[int8](t)
	checkWidth[int16](t)
	checkWidth[int32](t)
	checkWidth[int64](t)
}

func TestIntsAgreeWithGo(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for n := range 100 {
		a, b, got, want := make([]int64, n), make([]int64, n), make([]int64, n), make([]int64, n)
		Widen(a, values[int32](random, n))
		Widen(b, values[int32](random, n))
		for op := Add; op <= MultiplySmall; op++ {
			Ints(op, got, a, b)
			Numbers(op, want, a, b)
			if !slices.Equal(got, want) {
				t.Fatalf("operation %d on %v and %v gives %v", op, a, b, got)
			}
		}
	}
}

func TestIndexAgreesWithBytes(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	text := func(n int) []byte {
		letters := make([]byte, n)
		for i := range letters {
			letters[i] = "ab\xffc"[random.IntN(4)]
		}
		return letters
	}
	for n := range 2000 {
		haystack, needle := text(n/10), text(2+n%4)
		if got, want := Index(haystack, string(needle)), bytes.Index(haystack, needle); got != want {
			t.Fatalf("Index(%q, %q) = %d, want %d", haystack, needle, got, want)
		}
	}
}

func TestMaskByte(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for n := range 300 {
		text, b := make([]byte, n), ",\x00\xff-"[n%4]
		for i := range text {
			text[i] = ",\x00\xff\xac\x01"[random.IntN(5)]
		}
		requireRows(t, "MaskByte", n, func(mask []uint64) { MaskByte(mask, text, b) }, func(i int) bool { return text[i] == b })
		requireRows(t, "maskByte", n, func(mask []uint64) { maskByte(mask, text, b) }, func(i int) bool { return text[i] == b })
	}
}
