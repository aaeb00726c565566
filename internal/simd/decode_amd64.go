//go:build !purego

package simd

import (
	"math"
	"slices"
	"unsafe"
)

// widestPacked is the most bits that four bytes hold wherever in a byte they begin.
const widestPacked = 25

// packedLayouts has, for each width, the four bytes that hold each of eight bit-packed numbers, and then how many bits
// of those come before it. The bytes of the last four numbers are counted from half the width on.
var packedLayouts = func() (layouts [widestPacked + 1][16]uint32) {
	for width := range uint32(len(layouts)) {
		for i := range uint32(8) {
			layouts[width][i], layouts[width][8+i] = 0x03020100+0x01010101*(i*width/8-i/4*(width/2)), i*width%8
		}
	}
	return layouts
}()

func unpackFast[T Signed](out []T, data []byte, width uint, table []T) int {
	if width == 0 || width > widestPacked || len(table) == 0 || len(table) > math.MaxInt32 {
		return 0
	}
	count := min(groupsOf(8, len(out)), (len(data)-32)/int(width))
	if count <= 0 {
		return 0
	}
	layout, mask, last := &packedLayouts[width], int64(1)<<width-1, int64(len(table)-1)
	var beyond int
	var short [16]T
	switch size := unsafe.Sizeof(out[0]); {
	case size == 1 && copy(short[:], table) == len(table):
		beyond = unpackShort8(first[int8](out), first[int8](short[:]), &data[0], layout, count, int(width), mask, last)
	case size == 1:
		beyond = unpack8(first[int8](out), first[int8](table), &data[0], layout, count, int(width), mask, last)
	case size == 2:
		beyond = unpack16(first[int16](out), first[int16](table), &data[0], layout, count, int(width), mask, last)
	case size == 4:
		beyond = unpack32(first[int32](out), first[int32](table), &data[0], layout, count, int(width), mask, last)
	default:
		beyond = unpack64(first[int64](out), first[int64](table), &data[0], layout, count, int(width), mask, last)
	}
	return choose(beyond == 0, 8*count, 0)
}

func extremes32Fast(values []int32, low, high int64) (int, int64, int64) {
	count := groupsOf(8, len(values))
	if count == 0 {
		return 0, low, high
	}
	lows, highs := [8]int32(values), [8]int32(values)
	extremes32(&lows, &highs, &values[0], count)
	return 8 * count, min(low, int64(slices.Min(lows[:]))), max(high, int64(slices.Max(highs[:])))
}

func narrowFast(out []int32, values []int64, low, high int64) (int, int64, int64) {
	count := groupsOf(8, min(len(out), len(values)))
	if count == 0 || int64(int32(values[0])) != values[0] {
		return 0, low, high
	}
	var lows [8]int32
	for i := range lows {
		lows[i] = int32(values[0])
	}
	highs := lows
	if narrow64(&lows, &highs, &out[0], &values[0], count) != 0 {
		return 0, low, high
	}
	return 8 * count, min(low, int64(slices.Min(lows[:]))), max(high, int64(slices.Max(highs[:])))
}
