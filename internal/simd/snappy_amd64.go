//go:build !purego

package simd

import (
	"sync"
	"unsafe"
)

// HasSnappy reports whether [Snappy] has assembly on this processor.
func HasSnappy() bool { return hasAVX2 }

// snappyIndex has the sizes of the elements, and of the pairs of them, that could begin in a stretch of the input.
// To go from one pair to the next then takes one load, where one element would take a load and some arithmetic.
type snappyIndex struct {
	// sizes has those of single elements, and then those of pairs.
	sizes    [2][2048]uint8
	from, to int
}

// decode decodes some elements. It stops at one that is rare or invalid, or is near an end of a buffer.
func (x *snappyIndex) decode(out, in []byte, written, read int) (nowWritten, nowRead int) {
	const margin = 160 // more than a pair of elements reads or writes
	outEnd := len(out) - margin
	if written < snappyWindow || written >= outEnd || uint64(len(out)) >= 1<<32 {
		return written, read
	}
	if read >= x.to {
		count := groupsOf(32, min(len(in)-margin-read, len(x.sizes[0])))
		if count <= 0 {
			return written, read
		}
		snappySizes(&x.sizes[0][0], &in[read], count)
		x.from, x.to = read, read+32*count
	}
	return snappyElements(&out[0], &in[0], &x.sizes[0][read-x.from], &theSnappyTables().lengths[0], written, read, outEnd, x.to)
}

// snappyTables tells the assembly what each tag means, and how each element changes the window of the last 16 bytes.
type snappyTables struct {
	// lengths has the bytes that an element adds to the output.
	lengths [256]uint32
	// The word after the tag, under the mask and plus the addend, is the distance: one less than a copy's offset.
	// That of a literal is zero, and an element that is left to Go gets an impossible one.
	masks, addends [256]uint32
	// firstShuffles has the offset in this structure of an element's shuffles, were its distance zero.
	firstShuffles [256]uint32
	// shuffles has, for each distance up to 16 and each length from 1, the bytes to take from the window and from memory.
	shuffles [snappyWindow + 1][snappyWindow]struct{ window, memory [snappyWindow]uint8 }
}

const snappyWindow = 16

var theSnappyTables = sync.OnceValue(func() *snappyTables {
	const minusOne = 1<<32 - 1
	t := new(snappyTables)
	for tag := range uint32(256) {
		length, row := tag>>2+1, uint32(0)
		switch {
		case tag&3 == snappyLiteral && tag>>2 < snappyLongLiteral:
			row = snappyWindow
		case tag&3 == snappyCopy1:
			length, t.masks[tag], t.addends[tag] = tag>>2&7+4, 0xff, tag>>5<<8-1
		case tag&3 == snappyCopy2:
			t.masks[tag], t.addends[tag] = 0xffff, minusOne
		default:
			t.addends[tag] = minusOne
		}
		t.lengths[tag] = length
		t.firstShuffles[tag] = uint32(unsafe.Offsetof(t.shuffles)) + (row*snappyWindow+(length-1)%snappyWindow)*2*snappyWindow
	}
	t.fillShuffles()
	return t
})

func (t *snappyTables) fillShuffles() {
	const zero = 0x80
	for distance := range t.shuffles {
		for last := range snappyWindow {
			shuffle, kept := &t.shuffles[distance][last], snappyWindow-1-last
			for i := range snappyWindow {
				shuffle.window[i], shuffle.memory[i] = zero, zero
				switch {
				case i < kept:
					shuffle.window[i] = uint8(i + last + 1)
				case distance < snappyWindow:
					shuffle.window[i] = uint8(snappyWindow - 1 - distance + (i-kept)%(distance+1))
				default:
					shuffle.memory[i] = uint8(i - kept)
				}
			}
		}
	}
}
