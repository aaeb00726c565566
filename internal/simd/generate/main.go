// Generate writes package simd's assembly. It is a module of its own, so that
// programs which use rellab do not depend on avo.
package main

import (
	"fmt"

	. "github.com/mmcloughlin/avo/build"   //nolint:revive,staticcheck // avo is meant to read as assembly
	. "github.com/mmcloughlin/avo/operand" //nolint:revive,staticcheck // the same
	"github.com/mmcloughlin/avo/reg"
)

// width is a size of integers, with the instructions for it.
type width struct {
	bits           int
	broadcast      func(...Op)
	greater, equal func(...Op)
	widen          func(...Op)
}

var widths = []width{
	{8, VPBROADCASTB, VPCMPGTB, VPCMPEQB, VPMOVSXBQ},
	{16, VPBROADCASTW, VPCMPGTW, VPCMPEQW, VPMOVSXWQ},
	{32, VPBROADCASTD, VPCMPGTD, VPCMPEQD, VPMOVSXDQ},
	{64, VPBROADCASTQ, VPCMPGTQ, VPCMPEQQ, nil},
}

func main() {
	ConstraintExpr("!purego")
	for _, w := range widths {
		maskRange(w)
		maskCompare(w, "Less", w.greater)
		maskCompare(w, "Equal", w.equal)
		unpack(fmt.Sprint("unpack", w.bits), w.bits, false)
		if w.widen != nil {
			widen(w)
		}
	}
	maskMembers(widths[1])
	maskMembers(widths[2])
	maskRows()
	binary("add", VPADDQ)
	binary("subtract", VPSUBQ)
	binary("multiplySmall", VPMULDQ)
	extremes()
	skipToPair()
	extremes32("extremes32", false)
	extremes32("narrow64", true)
	unpack("unpackShort8", 8, true)
	snappySizes()
	snappyElements()
	Generate()
}

// function starts a function that keeps none of its pointers.
func function(name, signature string) {
	TEXT(name, NOSPLIT, signature)
	Pragma("noescape")
}

func pointer(name string) reg.Register { return Load(Param(name), GP64()) }

// spread returns a vector with a parameter in every lane.
func spread(w width, name string) reg.VecVirtual {
	y := YMM()
	VMOVQ(Load(Param(name), GP64()), y.AsX())
	w.broadcast(y.AsX(), y)
	return y
}

// loop runs body as many times as the parameter count says, which is at least once, and returns.
func loop(body func(), finish ...func()) {
	count := Load(Param("count"), GP64())
	Label("loop")
	body()
	DECQ(count)
	JNZ(LabelRef("loop"))
	for _, step := range finish {
		step()
	}
	VZEROUPPER()
	RET()
}

func at(base reg.Register, offset int) Mem { return Mem{Base: base, Disp: offset} }

func advance(bytes int, pointers ...reg.Register) {
	for _, p := range pointers {
		ADDQ(U32(bytes), p)
	}
}

// wordOf returns a bit for each of 64 rows, from the vectors of truths that test gives for each 32 bytes.
func wordOf(bits int, test func(offset int) reg.VecVirtual) reg.GPVirtual {
	word := GP64()
	for row := 0; row < 64; {
		part, truths := GP64(), test(row*bits/8)
		first := row
		row += 256 / bits
		switch bits {
		case 8:
			VPMOVMSKB(truths, part.As32())
		case 16:
			VPACKSSWB(test(row*2), truths, truths)
			VPERMQ(U8(0xd8), truths, truths) // packing interleaves the halves
			VPMOVMSKB(truths, part.As32())
			row += 16
		case 32:
			VMOVMSKPS(truths, part.As32())
		default:
			VMOVMSKPD(truths, part.As32())
		}
		if first == 0 {
			MOVQ(part, word)
		} else {
			SHLQ(U8(first), part)
			ORQ(part, word)
		}
	}
	return word
}

func maskRange(w width) {
	function(fmt.Sprint("maskRange", w.bits), fmt.Sprintf("func(mask *uint64, values *int%d, count int, low, high int64)", w.bits))
	mask, values, low, high := pointer("mask"), pointer("values"), spread(w, "low"), spread(w, "high")
	loop(func() {
		outside := wordOf(w.bits, func(offset int) reg.VecVirtual {
			x, below := YMM(), YMM()
			VMOVDQU(at(values, offset), x)
			w.greater(x, low, below)
			w.greater(high, x, x)
			VPOR(below, x, x)
			return x
		})
		NOTQ(outside)
		ANDQ(outside, at(mask, 0))
		advance(8, mask)
		advance(8*w.bits, values)
	})
}

func maskCompare(w width, name string, compare func(...Op)) {
	function(fmt.Sprint("mask", name, w.bits), fmt.Sprintf("func(mask *uint64, a, b *int%d, count int, flip uint64)", w.bits))
	mask, a, b, flip := pointer("mask"), pointer("a"), pointer("b"), pointer("flip")
	loop(func() {
		word := wordOf(w.bits, func(offset int) reg.VecVirtual {
			x := YMM()
			VMOVDQU(at(b, offset), x)
			compare(at(a, offset), x, x)
			return x
		})
		XORQ(flip, word)
		ANDQ(word, at(mask, 0))
		advance(8, mask)
		advance(8*w.bits, a, b)
	})
}

func maskMembers(w width) {
	function(fmt.Sprint("maskMembers", w.bits), fmt.Sprintf("func(mask *uint64, values *int%d, count int, bitmap *uint32, low, size int64)", w.bits))
	mask, values, bitmap := pointer("mask"), pointer("values"), pointer("bitmap")
	low, size, places := spread(widths[2], "low"), spread(widths[2], "size"), YMM()
	VPCMPEQD(places, places, places)
	VPSRLD(U8(27), places, places) // 31 in each lane
	loop(func() {
		word := wordOf(32, func(offset int) reg.VecVirtual {
			x, index, all, entries := YMM(), YMM(), YMM(), YMM()
			if w.bits == 16 {
				VPMOVSXWD(at(values, offset/2), x)
			} else {
				VMOVDQU(at(values, offset), x)
			}
			VPSUBD(low, x, x)
			VPMINUD(size, x, x)
			VPSRLD(U8(5), x, index)
			VPCMPEQD(all, all, all)
			VPXOR(entries, entries, entries)
			VPGATHERDD(all, Mem{Base: bitmap, Index: index, Scale: 4}, entries)
			VPANDN(places, x, x)
			VPSLLVD(x, entries, x) // the row's bit becomes the sign
			return x
		})
		ANDQ(word, at(mask, 0))
		advance(8, mask)
		advance(8*w.bits, values)
	})
}

// maskRows writes eight rows for each byte of the mask, from a table, and moves on by as many as are set.
func maskRows() {
	function("maskRows64", "func(out *int32, mask *uint64, count int, table *[256][8]uint8, eight int64) int")
	out, mask, table := pointer("out"), pointer("mask"), pointer("table")
	n, base, eight, sixtyFour := GP64(), YMM(), spread(widths[2], "eight"), YMM()
	XORQ(n, n)
	VPXOR(base, base, base)
	VPSLLD(U8(3), eight, sixtyFour)
	loop(func() {
		first := YMM()
		VMOVDQA(base, first)
		VPADDD(sixtyFour, base, base)
		CMPQ(at(mask, 0), U8(0))
		JE(LabelRef("next"))
		for i := range 8 {
			bits, rows := GP64(), YMM()
			MOVBQZX(at(mask, i), bits)
			VPMOVZXBD(Mem{Base: table, Index: bits, Scale: 8}, rows)
			VPADDD(first, rows, rows)
			VMOVDQU(rows, Mem{Base: out, Index: n, Scale: 4})
			POPCNTQ(bits, bits)
			ADDQ(bits, n)
			VPADDD(eight, first, first)
		}
		Label("next")
		advance(8, mask)
	}, func() { Store(n, ReturnIndex(0)) })
}

// group is how many rows the loops on 64-bit values take at a time.
const group = 16

func widen(w width) {
	function(fmt.Sprint("widen", w.bits), fmt.Sprintf("func(out *int64, values *int%d, count int)", w.bits))
	out, values := pointer("out"), pointer("values")
	loop(func() {
		for row := 0; row < group; row += 4 {
			x := YMM()
			w.widen(at(values, row*w.bits/8), x)
			VMOVDQU(x, at(out, 8*row))
		}
		advance(8*group, out)
		advance(group*w.bits/8, values)
	})
}

func binary(name string, instruction func(...Op)) {
	function(name+"64", "func(out, a, b *int64, count int)")
	out, a, b := pointer("out"), pointer("a"), pointer("b")
	loop(func() {
		for offset := 0; offset < 8*group; offset += 32 {
			x := YMM()
			VMOVDQU(at(a, offset), x)
			instruction(at(b, offset), x, x)
			VMOVDQU(x, at(out, offset))
		}
		advance(8*group, out, a, b)
	})
}

// extremes updates the least and the greatest value of each of group lanes.
func extremes() {
	function("extremes64", "func(lows, highs *[16]int64, values *int64, count int)")
	lows, highs, values := pointer("lows"), pointer("highs"), pointer("values")
	var low, high [group / 4]reg.VecVirtual
	for i := range low {
		low[i], high[i] = YMM(), YMM()
		VMOVDQU(at(lows, 32*i), low[i])
		VMOVDQU(at(highs, 32*i), high[i])
	}
	loop(func() {
		for i := range low {
			x, beats := YMM(), YMM()
			VMOVDQU(at(values, 32*i), x)
			VPCMPGTQ(x, low[i], beats)
			VPBLENDVB(beats, x, low[i], low[i])
			VPCMPGTQ(high[i], x, beats)
			VPBLENDVB(beats, x, high[i], high[i])
		}
		advance(8*group, values)
	}, func() {
		for i := range low {
			VMOVDQU(low[i], at(lows, 32*i))
			VMOVDQU(high[i], at(highs, 32*i))
		}
	})
}

// skipToPair finds the first of 32 × count places that has the byte first, and the byte last at a distance after it.
func skipToPair() {
	function("skipToPair32", "func(text *byte, count, distance int, first, last int64) int")
	text, distance := pointer("text"), pointer("distance")
	first, last, place := spread(widths[0], "first"), spread(widths[0], "last"), GP64()
	XORQ(place, place)
	ADDQ(text, distance)
	found := GP64()
	loop(func() {
		x, y := YMM(), YMM()
		VPCMPEQB(Mem{Base: text, Index: place, Scale: 1}, first, x)
		VPCMPEQB(Mem{Base: distance, Index: place, Scale: 1}, last, y)
		VPAND(x, y, x)
		VPMOVMSKB(x, found.As32())
		TESTQ(found, found)
		JZ(LabelRef("none"))
		BSFQ(found, found)
		ADDQ(found, place)
		JMP(LabelRef("done"))
		Label("none")
		ADDQ(U8(32), place)
	}, func() {
		Label("done")
		Store(place, ReturnIndex(0))
	})
}
