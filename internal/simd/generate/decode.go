package main

import (
	"fmt"

	. "github.com/mmcloughlin/avo/build"   //nolint:revive,staticcheck // avo is meant to read as assembly
	. "github.com/mmcloughlin/avo/operand" //nolint:revive,staticcheck // the same
	"github.com/mmcloughlin/avo/reg"
)

// unpack looks up count groups of eight bit-packed positions in a table, and returns a mask that is not zero if one of
// them is past the last. A short table has 16 bytes, and is looked up by a shuffle. Others are looked up one position
// at a time, which is faster than a gather.
func unpack(name string, bits int, short bool) {
	function(name, fmt.Sprintf("func(out, table *int%d, data *byte, layout *[16]uint32, count, width int, mask, last int64) int", bits))
	out, table, data, layout, width := pointer("out"), pointer("table"), pointer("data"), pointer("layout"), pointer("width")
	mask, last, beyond, half := spread(widths[2], "mask"), spread(widths[2], "last"), YMM(), GP64()
	VPXOR(beyond, beyond, beyond)
	MOVQ(width, half)
	SHRQ(U8(1), half)
	loop(func() {
		x, outside, high := YMM(), YMM(), XMM()
		VMOVDQU(at(data, 0), x.AsX())
		VINSERTI128(U8(1), Mem{Base: data, Index: half, Scale: 1}, x, x)
		VPSHUFB(at(layout, 0), x, x)
		VPSRLVD(at(layout, 32), x, x)
		VPAND(mask, x, x)
		VPCMPGTD(last, x, outside)
		VPOR(outside, beyond, beyond)
		if short {
			VEXTRACTI128(U8(1), x, high)
			VPACKSSDW(high, x.AsX(), x.AsX())
			VPACKSSWB(x.AsX(), x.AsX(), x.AsX())
			VMOVDQU(at(table, 0), high)
			VPSHUFB(x.AsX(), high, x.AsX())
			VMOVQ(x.AsX(), at(out, 0))
		} else {
			VPMINUD(last, x, x)
			positions := AllocLocal(32)
			VMOVDQU(x, positions)
			for i := range 8 {
				position := GP64()
				MOVL(positions.Offset(4*i), position.As32())
				move(bits, Mem{Base: table, Index: position, Scale: uint8(bits / 8)}, at(out, i*bits/8))
			}
		}
		advance(bits, out)
		ADDQ(width, data)
	}, func() {
		VPMOVMSKB(beyond, half.As32())
		Store(half, ReturnIndex(0))
	})
}

// move copies an integer of so many bits.
func move(bits int, from, to Mem) {
	x := GP64()
	switch bits {
	case 8:
		MOVBLZX(from, x.As32())
		MOVB(x.As8(), to)
	case 16:
		MOVWLZX(from, x.As32())
		MOVW(x.As16(), to)
	case 32:
		MOVL(from, x.As32())
		MOVL(x.As32(), to)
	default:
		MOVQ(from, x)
		MOVQ(x, to)
	}
}

// extremes32 updates the least and the greatest value of each of eight lanes. With narrowing, the values are the low
// halves of 64-bit ones. It then stores them, and returns a mask that is not zero if one does not fit.
func extremes32(name string, narrowing bool) {
	signature := "func(lows, highs *[8]int32, values *int32, count int)"
	if narrowing {
		signature = "func(lows, highs *[8]int32, out *int32, values *int64, count int) int"
	}
	function(name, signature)
	lows, highs, values, low, high, fit := pointer("lows"), pointer("highs"), pointer("values"), YMM(), YMM(), YMM()
	var out reg.Register
	if narrowing {
		out = pointer("out")
		VPCMPEQD(fit, fit, fit)
	}
	VMOVDQU(at(lows, 0), low)
	VMOVDQU(at(highs, 0), high)
	loop(func() {
		x, uppers, signs := YMM(), YMM(), YMM()
		VMOVDQU(at(values, 0), x)
		if narrowing {
			VSHUFPS(U8(0xdd), at(values, 32), x, uppers)
			VSHUFPS(U8(0x88), at(values, 32), x, x)
			VPSRAD(U8(31), x, signs)
			VPCMPEQD(signs, uppers, uppers)
			VPAND(uppers, fit, fit)
			VPERMQ(U8(0xd8), x, x) // shuffling interleaves the halves
			VMOVDQU(x, at(out, 0))
			advance(32, out, values)
		}
		VPMINSD(x, low, low)
		VPMAXSD(x, high, high)
		advance(32, values)
	}, func() {
		VMOVDQU(low, at(lows, 0))
		VMOVDQU(high, at(highs, 0))
		if narrowing {
			misfits := GP64()
			VPMOVMSKB(fit, misfits.As32())
			NOTL(misfits.As32())
			Store(misfits, ReturnIndex(0))
		}
	})
}
