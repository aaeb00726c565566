package keys

import (
	"math/bits"
	"sync/atomic"

	"github.com/rellab-db/rellab/internal/slice"
	"github.com/rellab-db/rellab/vector"
)

// table finds the number of a key that is packed in words, by linear probing.
type table struct {
	// A slot has the high half of a key's hash, then its number plus one.
	slots []uint64
	shift uint
	// words has each word of the key with each number.
	words [][]uint64
}

const tagBits = 0xffffffff << 32

// reset empties the slots, and makes room for this many keys.
func (t *table) reset(keys int) {
	size := bits.Len(uint(2*max(keys, 4) - 1))
	t.slots, t.shift = zeroed(t.slots, 1<<size), uint(64-size)
}

func (t *table) capacity() int { return len(t.slots) / 2 }

// hashRows returns a hash of each row's words, whose high bits are good.
func hashRows(hashes []uint64, words [][]uint64) []uint64 {
	hashes = slice.Sized(hashes, len(words[0]))
	clear(hashes)
	for _, word := range words {
		for i, x := range word[:len(hashes)] {
			hashes[i] = scramble(hashes[i] ^ x)
		}
	}
	return hashes
}

func scramble(x uint64) uint64 {
	x *= 0x9e3779b97f4a7c15
	return (x ^ x>>32) * 0xd6e8feb86659fd93
}

// warm prefetches the slots of some hashes, and then the keys that are likely there. Its loops have no branches, so
// their cache misses overlap.
func (t *table) warm(hashes []uint64) (ignored uint64) {
	const cachedSlots = 1 << 16
	if len(t.slots) <= cachedSlots {
		return 0
	}
	for _, hash := range hashes {
		ignored += atomic.LoadUint64(&t.slots[hash>>(t.shift&63)])
	}
	for _, words := range t.words {
		for i := 0; i < len(hashes) && len(words) > 0; i++ {
			slot := atomic.LoadUint64(&t.slots[hashes[i]>>(t.shift&63)])
			ignored += words[(uint32(slot)-1)&-uint32(vector.Bit(slot != 0)&vector.Bit((slot^hashes[i])&tagBits == 0))]
		}
	}
	return ignored
}

func (t *table) holds(slot, hash uint64, words [][]uint64, row int) bool {
	if (slot^hash)&tagBits != 0 {
		return false
	}
	for w, word := range words {
		if t.words[w][uint32(slot)-1] != word[row] {
			return false
		}
	}
	return true
}

// find returns the slot that has the key of a row, or the empty one where it belongs.
func (t *table) find(hash uint64, words [][]uint64, row int) *uint64 {
	for at, mask := hash>>(t.shift&63), uint64(len(t.slots)-1); ; at++ {
		if slot := &t.slots[at&mask]; *slot == 0 || t.holds(*slot, hash, words, row) {
			return slot
		}
	}
}

// claim enters the key with a number, whose words are in place, and returns the number
// of the first equal key. Several threads may call it at once.
func (t *table) claim(hash uint64, number int) int32 {
	for at, mask := hash>>(t.shift&63), uint64(len(t.slots)-1); ; at++ {
		slot := &t.slots[at&mask]
		if atomic.LoadUint64(slot) == 0 && atomic.CompareAndSwapUint64(slot, 0, newSlot(hash, number)) {
			return int32(number)
		}
		if taken := atomic.LoadUint64(slot); t.holds(taken, hash, t.words, number) {
			return numberIn(taken)
		}
	}
}

// grow moves the keys to slots with room for this many.
func (t *table) grow(keys int) {
	old := t.slots
	t.slots = nil
	t.reset(keys)
	mask := uint64(len(t.slots) - 1)
	for _, slot := range old {
		if slot != 0 {
			at := slot >> (t.shift & 63)
			for t.slots[at&mask] != 0 {
				at++
			}
			t.slots[at&mask] = slot
		}
	}
}

func newSlot(hash uint64, number int) uint64 { return hash&tagBits | uint64(number+1) }

// numberIn returns -1 for an empty slot.
func numberIn(slot uint64) int32 { return int32(uint32(slot)) - 1 }

// zeroed returns n zeros, in the memory of buffer if that is enough.
func zeroed[T int32 | uint64](buffer []T, n int) []T {
	if cap(buffer) < n {
		buffer = make([]T, n)
	}
	clear(buffer[:n]) // A new page that is read before it is written takes two faults.
	return buffer[:n]
}
