package simd

import "encoding/binary"

// The low two bits of a tag give the kind of its element. A copy's offset takes one, two or four more bytes.
const (
	snappyLiteral = iota
	snappyCopy1
	snappyCopy2
	snappyCopy4
)

// snappyLongLiteral is the least value of a tag's high six bits which says that a literal's length follows the tag.
const snappyLongLiteral = 60

// Snappy decompresses a block in Snappy's format, and reports whether that is valid and exactly fills out.
//
// A block is a series of elements, each either literal bytes or a copy of earlier output. A column of numbers has about
// two elements for each number, so the time goes to mispredicted branches and to loads that wait for recent stores.
// The assembly has neither.
func Snappy(out, in []byte) bool {
	size, read := binary.Uvarint(in)
	if read <= 0 || size != uint64(len(out)) {
		return false
	}
	var index snappyIndex
	written := 0
	for read < len(in) {
		written, read = index.decode(out, in, written, read)
		length, offset, headerSize := snappyHeader(in[read:])
		read += headerSize
		if read > len(in) || length > uint64(len(out)-written) {
			return false
		}
		end := written + int(length)
		switch {
		case in[read-headerSize]&3 == snappyLiteral:
			if end-written > len(in)-read {
				return false
			}
			read += copy(out[written:end], in[read:])
		case offset == 0 || offset > uint64(written):
			return false
		default: // A copy may overlap its source, and then repeats it.
			for from := written - int(offset); written < end; {
				written += copy(out[written:end], out[from:written])
			}
		}
		written = end
	}
	return written == len(out)
}

// snappyHeader decodes the tag of an element and the number after it. Their size may be more than in has.
func snappyHeader(in []byte) (length, offset uint64, size int) {
	var padded [4]byte
	copy(padded[:], in[1:])
	tag, number := uint64(in[0]), uint64(binary.LittleEndian.Uint32(padded[:]))
	switch {
	case tag&3 == snappyCopy1:
		return tag>>2&7 + 4, tag>>5<<8 | number&0xff, 2
	case tag&3 == snappyCopy2:
		return tag>>2 + 1, number & 0xffff, 3
	case tag&3 == snappyCopy4:
		return tag>>2 + 1, number, 5
	case tag>>2 < snappyLongLiteral:
		return tag>>2 + 1, 0, 1
	}
	bytes := int(tag>>2) - snappyLongLiteral + 1
	return number&(1<<(8*bytes)-1) + 1, 0, 1 + bytes
}
