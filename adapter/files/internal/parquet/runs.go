package parquet

import (
	"encoding/binary"
	"errors"

	"github.com/rellab-db/rellab/internal/simd"
)

var errRuns = errors.New("the file is corrupt: a page has fewer values than it claims")

// decodeRuns reads numbers of the given width in the hybrid of run-length encoding and
// bit packing, and fills out with the entries of table at those positions.
func decodeRuns[T any](out []T, data []byte, width uint, table []T) error {
	for len(out) > 0 {
		header, size := binary.Uvarint(data)
		if size <= 0 || header>>32 != 0 || width > 32 {
			return errRuns
		}
		data = data[size:]
		count := int(header >> 1)
		if header&1 == 0 {
			count, size = min(count, len(out)), int(width+7)/8
			if size > len(data) {
				return errRuns
			}
			fill(out[:count], table[bitsAt(data, 0, width)])
		} else {
			count, size = min(8*count, len(out)), count*int(width)
			if count*int(width) > 8*len(data) {
				return errRuns
			}
			unpack(out[:count], data, width, table)
		}
		out, data = out[count:], data[min(size, len(data)):]
	}
	return nil
}

func fill[T any](out []T, value T) {
	for i := range out {
		out[i] = value
	}
}

// unpack fills out with the entries of table at bit-packed positions.
func unpack[T any](out []T, data []byte, width uint, table []T) {
	done := 0
	switch table := any(&table).(type) {
	case *[]int8:
		done = simd.Unpack(*any(&out).(*[]int8), data, width, *table)
	case *[]int16:
		done = simd.Unpack(*any(&out).(*[]int16), data, width, *table)
	case *[]int32:
		done = simd.Unpack(*any(&out).(*[]int32), data, width, *table)
	case *[]int64:
		done = simd.Unpack(*any(&out).(*[]int64), data, width, *table)
	}
	// Eight positions take width bytes, and four narrow ones fit in a word.
	out, data = out[done:], data[done/8*int(width):]
	if width <= 15 {
		shift, mask := width&15, uint64(1)<<width-1
		for ; len(out) >= 8 && len(data) >= 16; out, data = out[8:], data[shift:] {
			word := binary.LittleEndian.Uint64(data)
			out[0] = table[word&mask]
			word >>= shift
			out[1] = table[word&mask]
			word >>= shift
			out[2] = table[word&mask]
			word >>= shift
			out[3] = table[word&mask]
			word = binary.LittleEndian.Uint64(data[shift/2:]) >> (shift & 1 * 4)
			out[4] = table[word&mask]
			word >>= shift
			out[5] = table[word&mask]
			word >>= shift
			out[6] = table[word&mask]
			word >>= shift
			out[7] = table[word&mask]
		}
	}
	for i := range out {
		out[i] = table[bitsAt(data, uint(i)*width, width)]
	}
}

// bitsAt returns the number of up to 64 bits that starts at a bit of data.
func bitsAt(data []byte, bit, width uint) uint64 {
	data = data[bit/8:]
	if len(data) < 9 {
		var padded [9]byte
		copy(padded[:], data)
		data = padded[:]
	}
	word := binary.LittleEndian.Uint64(data)>>(bit%8) | uint64(data[8])<<(64-bit%8)
	return word & (1<<width - 1)
}

// decodeDeltas fills out from DELTA_BINARY_PACKED, and returns the bytes that follow.
func decodeDeltas[T int32 | int64](out []T, data []byte) (rest []byte, err error) {
	unsigned := func() uint64 {
		number, size := binary.Uvarint(data)
		if size <= 0 {
			err = errRuns
			return 0
		}
		data = data[size:]
		return number
	}
	signed := func() T {
		zigzag := unsigned()
		return T(zigzag>>1 ^ -(zigzag & 1))
	}
	perBlock, miniblocks, count, value := unsigned(), unsigned(), unsigned(), signed()
	if err != nil || count != uint64(len(out)) || miniblocks == 0 || perBlock < miniblocks || perBlock>>31 != 0 {
		return nil, errRuns
	}
	if count == 0 {
		return data, nil
	}
	perMiniblock := int(perBlock / miniblocks)
	out[0], out = value, out[1:]
	for len(out) > 0 && err == nil {
		least := signed()
		widths := data[:miniblocks]
		data = data[miniblocks:]
		for ; len(widths) > 0 && len(out) > 0; widths = widths[1:] {
			n, width := min(perMiniblock, len(out)), uint(widths[0])
			if width > 64 || n*int(width) > 8*len(data) {
				return nil, errRuns
			}
			for i := range out[:n] {
				value += least + T(bitsAt(data, uint(i)*width, width))
				out[i] = value
			}
			out, data = out[n:], data[min(perMiniblock*int(width)/8, len(data)):]
		}
	}
	return data, err
}

// appendRuns encodes numbers of the given width as [decodeRuns] reads them. Bits are packed
// in groups of eight numbers, so a run of equal ones can begin only where a group ends.
func appendRuns[T int16 | int64](out []byte, numbers []T, width uint) []byte {
	const shortestRun = 16
	for len(numbers) > 0 {
		packed, run := 0, 0
		for ; packed < len(numbers); packed, run = min(packed+8, len(numbers)), 0 {
			for packed+run < len(numbers) && numbers[packed+run] == numbers[packed] {
				run++
			}
			if run >= shortestRun || packed+run == len(numbers) {
				break
			}
		}
		if packed > 0 {
			out = appendPacked(binary.AppendUvarint(out, uint64((packed+7)/8<<1|1)), numbers[:packed], width)
		}
		if run > 0 {
			out = binary.AppendUvarint(out, uint64(run)<<1)
			out = binary.LittleEndian.AppendUint64(out, uint64(numbers[packed]))[:len(out)+int(width+7)/8]
		}
		numbers = numbers[packed+run:]
	}
	return out
}

// appendPacked packs numbers of up to 32 bits, the lowest bit first, and fills their last group of eight with zeros.
func appendPacked[T byte | int16 | int64](out []byte, numbers []T, width uint) []byte {
	end := len(out) + (len(numbers)+7)/8*int(width)
	var word uint64
	var used uint
	for _, number := range numbers {
		word |= uint64(number) << used
		used += width
		if used >= 32 {
			out = binary.LittleEndian.AppendUint32(out, uint32(word))
			word, used = word>>32, used-32
		}
	}
	for ; len(out) < end; word >>= 8 {
		out = append(out, byte(word))
	}
	return out
}
