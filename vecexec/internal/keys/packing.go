package keys

import (
	"math"
	"math/bits"

	"github.com/rellab-db/rellab/internal/slice"
	"github.com/rellab-db/rellab/vector"
)

// domain is the codes that a key column may have.
type domain struct {
	bounds vector.Bounds
	// nullable is set if NULL is a key of its own.
	nullable bool
}

// packing puts the codes of a key into words, as the digits of numbers with mixed radixes.
type packing struct {
	digits []digit
	words  int
	// size is the number of values of the one word, or MaxUint64 if there are more words.
	size uint64
}

type digit struct {
	column, word int
	weight       uint64
	// The digit is a code minus low, and null for NULL. With keep zero, it only tells NULL apart.
	low        int64
	keep, null uint64
}

func newPacking(domains []domain) packing {
	p := packing{words: 1, size: 1}
	add := func(d digit, radix uint64) {
		if over, _ := bits.Mul64(p.size, radix); over != 0 || p.size > 1 && radix == math.MaxUint64 {
			p.words, p.size = p.words+1, 1
		}
		d.word, d.weight = p.words-1, p.size
		p.digits, p.size = append(p.digits, d), p.size*radix
	}
	// The first column is the most significant, so rows in key order fill an array in order.
	for i := len(domains) - 1; i >= 0; i-- {
		d, width := domains[i], domains[i].bounds.Width()
		value := digit{column: i, low: d.bounds.Min, keep: math.MaxUint64}
		if width < 1<<63 {
			value.null = width + 1
			add(value, width+1+uint64(vector.Bit(d.nullable)))
			continue
		}
		add(value, math.MaxUint64) // a whole word, with no room for NULL
		if d.nullable {
			add(digit{column: i, null: 1}, 2)
		}
	}
	if p.words > 1 {
		p.size = math.MaxUint64
	}
	return p
}

// pack fills words, which has a slice for each word, with the keys of codes. A row with
// a code outside its domain gets meaningless words.
func (p *packing) pack(words [][]uint64, codes []*vector.Vector) {
	for w := range words {
		if len(p.digits) == 0 {
			clear(words[w])
		}
	}
	for i, d := range p.digits {
		v, out := codes[d.column], words[d.word]
		values, low, weight := v.Ints()[:len(out)], d.low, d.weight&d.keep
		first := i == 0 || p.digits[i-1].word != d.word
		switch {
		case v.Nulls != nil:
			if first {
				clear(out)
			}
			forNull := d.null * d.weight
			for row, null := range v.Nulls[:len(out)] {
				term := uint64(values[row]-low) * weight
				if null {
					term = forNull
				}
				out[row] += term
			}
		case first:
			for row, x := range values {
				out[row] = uint64(x-low) * weight
			}
		default:
			for row, x := range values {
				out[row] += uint64(x-low) * weight
			}
		}
	}
}

// sizedWords returns count slices of n words, in the memory of words where that is enough.
func sizedWords(words [][]uint64, count, n int) [][]uint64 {
	words = slice.Sized(words, count)
	for w := range words {
		words[w] = slice.Sized(words[w], n)
	}
	return words
}
