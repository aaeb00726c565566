package main

import (
	. "github.com/mmcloughlin/avo/build"   //nolint:revive,staticcheck // avo is meant to read as assembly
	. "github.com/mmcloughlin/avo/operand" //nolint:revive,staticcheck // the same
	"github.com/mmcloughlin/avo/reg"
)

// The offsets of the fields of snappyTables, and of the sizes of pairs in snappyIndex.
const (
	lengthsAt   = 0
	masksAt     = 1024
	addendsAt   = 2048
	shufflesAt  = 3072
	pairSizesAt = 2048
)

// snappySizes finds, for each of 32 × count bytes, how many bytes the element would take whose tag it is, and how
// many that and the next element would. The latter is right only if the first takes at most 16.
func snappySizes() {
	function("snappySizes", "func(sizes, in *byte, count int)")
	sizes, in := pointer("sizes"), pointer("in")
	constant := func(low, high uint64) reg.VecVirtual {
		word, y := GP64(), YMM()
		MOVQ(U64(low), word)
		VMOVQ(word, y.AsX())
		MOVQ(U64(high), word)
		VPINSRQ(U8(1), word, y.AsX(), y.AsX())
		VINSERTI128(U8(1), y.AsX(), y, y)
		return y
	}
	const ones = 0x0101010101010101
	three, fifteen, places := constant(3*ones, 3*ones), constant(15*ones, 15*ones), constant(0x0706050403020100, 0x0f0e0d0c0b0a0908)
	leastSizes, lengthMasks := constant(0x05030202, 0), constant(0x3f, 0) // by the kind of element
	sizeOf := func(tags reg.VecVirtual) reg.VecVirtual {
		kinds, lengths, size := YMM(), YMM(), YMM()
		VPAND(three, tags, kinds)
		VPSRLW(U8(2), tags, lengths)
		VPSHUFB(kinds, leastSizes, size)
		VPSHUFB(kinds, lengthMasks, kinds)
		VPAND(kinds, lengths, lengths)
		VPADDB(lengths, size, size)
		return size
	}
	loop(func() {
		tags, later, next := YMM(), YMM(), YMM()
		VMOVDQU(at(in, 0), tags)
		VMOVDQU(at(in, 16), later)
		size := sizeOf(tags)
		VMOVDQU(size, at(sizes, 0))
		VPADDB(places, size, next)
		VPSHUFB(next, tags, tags)
		VPSHUFB(next, later, later)
		VPCMPGTB(fifteen, next, next)
		VPBLENDVB(next, later, tags, tags)
		VPADDB(sizeOf(tags), size, size)
		VMOVDQU(size, at(sizes, pairSizesAt))
		advance(32, sizes, in)
	})
}

// snappyElements decodes Snappy's elements, two a round, with no branch on their kind. The last 16 bytes of the output
// stay in a register, the window. Each step shifts up to 16 new bytes into that, and stores it. The first of sizes is
// for the byte at read.
func snappyElements() {
	function("snappyElements", "func(out, in, sizes *byte, tables *uint32, written, read, outEnd, inEnd int) (nowWritten, nowRead int)")
	out, in, sizes, tables := pointer("out"), pointer("in"), pointer("sizes"), pointer("tables")
	to, position, outEnd, inEnd := pointer("written"), pointer("read"), pointer("outEnd"), pointer("inEnd")
	// position is two bytes past a tag, so that a literal's bytes and a copy's both begin one byte before from.
	ADDQ(U8(2), in)
	ADDQ(out, to)
	ADDQ(out, outEnd)
	ADDQ(in, position)
	ADDQ(in, inEnd)
	SUBQ(position, sizes)
	next, afterNext, length, shuffle, from, far, window := GP64(), GP64(), GP64(), GP64(), GP64(), GP64(), XMM()
	shiftIn := func() {
		loaded, pair := XMM(), Mem{Base: tables, Index: shuffle, Scale: 1}
		VMOVDQU(at(from, -1), loaded)
		VPSHUFB(pair, window, window)
		VPSHUFB(pair.Offset(16), loaded, loaded)
		VPOR(loaded, window, window)
		VMOVDQU(window, at(to, -16))
	}
	element := func() {
		tag, distance := GP64(), shuffle
		entry := func(table int) Mem { return Mem{Base: tables, Index: tag, Scale: 4, Disp: table} }
		MOVBLZX(at(position, -2), tag.As32())
		MOVL(at(position, -1), distance.As32())
		ANDL(entry(masksAt), distance.As32())
		ADDL(entry(addendsAt), distance.As32())
		MOVQ(to, from)
		SUBQ(distance, from)
		CMPQ(from, out)
		JLE(LabelRef("done"))
		CMPQ(distance, far)
		CMOVQCS(position, from) // A near copy comes from the window. To load it too would wait for the last stores.
		CMOVQCC(far, distance)
		SHLL(U8(9), shuffle.As32())
		ADDL(entry(shufflesAt), shuffle.As32())
		MOVL(entry(lengthsAt), length.As32())
		MOVQ(next, position)
		CMPQ(length, far)
		JAE(LabelRef("long"))
		ADDQ(length, to)
		shiftIn()
	}
	MOVL(U32(16), far.As32())
	VMOVDQU(at(to, -16), window)

	Label("pair")
	MOVBLZX(Mem{Base: sizes, Index: position, Scale: 1}, next.As32())
	MOVBLZX(Mem{Base: sizes, Index: position, Scale: 1, Disp: pairSizesAt}, afterNext.As32())
	ADDQ(position, next)
	ADDQ(position, afterNext)
	element()
	MOVQ(afterNext, next)
	element()
	Label("check")
	CMPQ(position, inEnd)
	JAE(LabelRef("done"))
	CMPQ(to, outEnd)
	JB(LabelRef("pair"))

	Label("done")
	SUBQ(out, to)
	SUBQ(pointer("in"), position)
	SUBQ(U8(2), position)
	Store(to, ReturnIndex(0))
	Store(position, ReturnIndex(1))
	RET()

	// A long element takes the bytes beyond a multiple of 16 first, and then three times 16, whether it has them or not.
	// That costs less than a loop whose end is mispredicted.
	Label("long")
	part, end := length, next
	LEAQ(Mem{Base: to, Index: length, Scale: 1}, end)
	DECQ(part)
	ANDQ(U8(15), part)
	INCQ(part)
	ADDQ(part, to)
	shiftIn()
	ORL(U32(15*32), shuffle.As32())
	for _, step := range []reg.Register{part, far, far} {
		ADDQ(step, from)
		ADDQ(far, to)
		shiftIn()
	}
	MOVQ(end, to)
	VMOVDQU(at(to, -16), window)
	JMP(LabelRef("check"))
}
