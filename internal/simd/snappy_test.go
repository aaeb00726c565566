package simd_test

import (
	"bytes"
	"encoding/binary"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/klauspost/compress/s2"

	"github.com/rellab-db/rellab/internal/simd"
)

// randomBlock returns a valid block with elements of every kind, length and offset, and what it decompresses to.
func randomBlock(random *rand.Rand) (block, plain []byte) {
	var elements []byte
	for range random.IntN(1 << random.IntN(13)) {
		kind, length := random.IntN(41)/10, 1+random.IntN(1<<(1+random.IntN(6)))
		if len(plain) == 0 || kind == 0 || kind == 3 {
			if random.IntN(50) == 0 {
				length = 1 + random.IntN(3000)
			}
			if length <= 60 {
				elements = append(elements, byte(length-1)<<2)
			} else {
				elements = binary.LittleEndian.AppendUint16(append(elements, 61<<2), uint16(length-1))
			}
			for range length {
				b := byte(random.Uint32())
				elements, plain = append(elements, b), append(plain, b)
			}
			continue
		}
		offset := 1 + random.IntN(min(len(plain), 1<<random.IntN(17), 0xffff))
		switch {
		case kind == 1 && offset < 2048:
			length = 4 + length%8
			elements = append(elements, byte(offset>>8<<5|(length-4)<<2|1), byte(offset))
		case kind == 4:
			elements = binary.LittleEndian.AppendUint32(append(elements, byte(length-1)<<2|3), uint32(offset))
		default:
			elements = binary.LittleEndian.AppendUint16(append(elements, byte(length-1)<<2|2), uint16(offset))
		}
		for range length {
			plain = append(plain, plain[len(plain)-offset])
		}
	}
	return append(binary.AppendUvarint(nil, uint64(len(plain))), elements...), plain
}

// decompress fails the test if a byte around the output changes.
func decompress(t *testing.T, block []byte, size int) ([]byte, bool) {
	fence := bytes.Repeat([]byte{0xa5}, 256)
	buffer := slices.Concat(fence, make([]byte, size), fence)
	out := buffer[len(fence):][:size:size]
	valid := simd.Snappy(out, block)
	if !bytes.HasPrefix(buffer, fence) || !bytes.HasSuffix(buffer, fence) {
		t.Fatal("it writes outside its output")
	}
	return out, valid
}

func TestSnappy(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for round := range 1500 {
		block, plain := randomBlock(random)
		for _, block := range [][]byte{block, s2.EncodeSnappy(nil, plain)} {
			if out, valid := decompress(t, block, len(plain)); !valid || !bytes.Equal(out, plain) {
				t.Fatalf("block %d is decompressed wrongly", round)
			}
		}
		if _, valid := decompress(t, block[:random.IntN(len(block))], len(plain)); valid {
			t.Fatalf("block %d is valid when it is cut short", round)
		}
		// S2 extends Snappy, so it may accept more damaged blocks, but never fewer.
		block[random.IntN(len(block))] = byte(random.Uint32())
		if out, valid := decompress(t, block, len(plain)); valid {
			if want, err := s2.Decode(nil, block); err != nil || !bytes.Equal(out, want) {
				t.Fatalf("damaged block %d is decompressed wrongly, or should give %v", round, err)
			}
		}
	}
}

func TestSnappyRefusesOffsetsOutsideTheOutput(t *testing.T) {
	literals := bytes.Repeat([]byte{3 << 2, 'a', 'b', 'c', 'd'}, 100)
	for offset, want := range map[uint16]bool{0: false, 1: true, 400: true, 401: false} {
		copied := binary.LittleEndian.AppendUint16([]byte{3<<2 | 2}, offset)
		if _, valid := decompress(t, slices.Concat(binary.AppendUvarint(nil, 804), literals, copied, literals), 804); valid != want {
			t.Errorf("with the offset %d, validity is %t", offset, valid)
		}
	}
}
