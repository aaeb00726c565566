package sketch

import (
	"cmp"
	"math/bits"
	"slices"

	"github.com/rellab-db/rellab/stats/internal/sampling"
	"github.com/rellab-db/rellab/vector"
)

// Sketch has some values of an integer column, each with its exact number of rows. It has all the most common values.
// Any other value is drawn by its hash, with a probability in proportion to its rows. See Estan and Naughton,
// "End-biased Samples for Join Cardinality Estimation".
type Sketch struct {
	// entries are sorted by hash.
	entries []entry
	// rate times the rows of a value is the probability that the value has an entry.
	rate float64
	// slots links each row of the table's sample to its value.
	slots  []slot
	sample *vector.Vector
	design sampling.Design
	// isSampleKey is set for the unique key by whose hash the sample was drawn. Its entries are the sample's rows.
	isSampleKey bool
	// Collision is the probability that two random rows have the same value, given that neither is NULL.
	Collision float64
}

type entry struct{ hash, rows uint32 }

// slot is the index of an entry. For a value that has no entry, it is absent plus the band of the value.
type slot uint16

const (
	absent slot = 1 << 15
	null   slot = 1<<16 - 1
	bands       = 33
)

const (
	// EntryBytes is the memory that one entry takes.
	EntryBytes = 8
	// LinkBytes is the memory that the link from one sampled row to its entry takes.
	LinkBytes = 2
)

// Bytes returns the memory that the sketch takes.
func (k *Sketch) Bytes() int { return EntryBytes*len(k.entries) + LinkBytes*len(k.slots) }

// SampleRows returns the number of rows in the table's sample.
func (k *Sketch) SampleRows() int { return len(k.slots) }

// LowestRate returns the lowest probability with which a value or a row was drawn.
func (k *Sketch) LowestRate() float64 { return min(k.rate, k.design.Rate) }

// band returns the frequency class of a value with so many rows: 1, 2 to 3, 4 to 7, and so on.
func band(rows uint32) int { return bits.Len32(rows) }

func (k *Sketch) find(hash uint32) (int, bool) {
	return slices.BinarySearchFunc(k.entries, hash, func(e entry, hash uint32) int { return cmp.Compare(e.hash, hash) })
}

// Of returns a sketch of at most size entries.
func Of(f *Frequencies, size int, sample *vector.Vector, d sampling.Design) *Sketch {
	k := &Sketch{rate: 1, sample: sample, design: d}
	var values, rows [bands]float64
	total := 0.0
	for _, count := range f.counts {
		n, b := float64(count), band(count)
		values[b] = values[b] + 1
		rows[b] = rows[b] + n
		total += n
		k.Collision += n * n
	}
	k.Collision /= total * total
	if f.Distinct > size {
		k.rate = sampling.RateFor(0.97*float64(size), func(rate float64) (expected float64) {
			for b := range bands {
				expected += min(values[b], rate*rows[b])
			}
			return expected
		})
	}
	k.entries = make([]entry, 0, size)
	for i, count := range f.counts {
		if hash := sampling.Hash(f.value(i)); sampling.Drawn(hash, k.rate*float64(count)) {
			if len(k.entries) == size {
				return nil // The values correlate with their hashes, so the sketch would be biased.
			}
			k.entries = append(k.entries, entry{hash, count})
		}
	}
	k.link(f.of)
	return k
}

// OfUnique returns the sketch of a unique column of a table with so many rows. It returns nil unless the sample was
// drawn by that column's hash.
func OfUnique(sample *vector.Vector, d sampling.Design, rows int) *Sketch {
	k := &Sketch{rate: d.Rate, sample: sample, design: d, isSampleKey: true, Collision: 1 / float64(rows)}
	k.entries = make([]entry, 0, sample.Len)
	sampling.EachInt(sample, func(row int, key int64) {
		if hash := sampling.Hash(key); row >= d.Uniform || sampling.Drawn(hash, d.Rate) {
			k.entries = append(k.entries, entry{hash, 1})
		}
	})
	if len(k.entries) < sample.Len {
		return nil
	}
	k.link(func(int64) uint32 { return 1 })
	return k
}

// link puts the entries in order, and fills in the slots.
func (k *Sketch) link(rowsWith func(int64) uint32) {
	slices.SortFunc(k.entries, func(a, b entry) int { return cmp.Compare(a.hash, b.hash) })
	k.slots = slices.Repeat([]slot{null}, k.sample.Len)
	sampling.EachInt(k.sample, func(row int, key int64) {
		if i, found := k.find(sampling.Hash(key)); found {
			k.slots[row] = slot(i)
		} else {
			k.slots[row] = absent + slot(band(rowsWith(key)))
		}
	})
}

// Weigh estimates the rows with each value after filters and joins. It takes a weight for each row of the sample,
// which is 0 if a filter drops the row, and otherwise its fan-out in the joins.
//
// The rows of a value that are outside the sample are assumed to weigh like those in it. If the sample has few of
// them, the estimate leans on other values of the same frequency class.
func (k *Sketch) Weigh(weights []float32) Counts {
	// A tally sums over sampled rows (seen), and over the rows outside the sample that they represent (unseen).
	type tally struct{ seen, seenWeight, unseen, unseenWeight, probability float32 }
	var all tally
	var byBand [bands]tally
	byEntry := make([]tally, len(k.entries))
	for row, s := range k.slots {
		if s == null {
			continue
		}
		probability := float32(k.design.Probability(row))
		unseen, b := 1/probability-1, int(s-absent)
		if s < absent {
			t := &byEntry[s]
			*t = tally{t.seen + 1, t.seenWeight + weights[row], t.unseen + unseen, t.unseenWeight + unseen*weights[row], probability}
			b = band(k.entries[s].rows)
		}
		byBand[b].unseen += unseen
		byBand[b].unseenWeight += unseen * weights[row]
		all.unseen += unseen
		all.unseenWeight += unseen * weights[row]
	}
	const priorRows = 8
	prior := float32(priorRows / k.design.Rate)
	mean := func(t *tally, around float32) float32 { return (t.unseenWeight + prior*around) / (t.unseen + prior) }
	var means [bands]float32
	for b := range means {
		means[b] = mean(&byBand[b], all.unseenWeight/max(all.unseen, 1e-9))
	}
	result := Counts{values: make([]valueCount, 0, len(k.entries))}
	if k.isSampleKey {
		result.UniqueRate = k.rate
	}
	for i, e := range k.entries {
		t := &byEntry[i]
		if !k.isSampleKey {
			t.probability = min(1, float32(k.rate)*float32(e.rows))
		}
		if rows := t.seenWeight + max(0, float32(e.rows)-t.seen)*mean(t, means[band(e.rows)]); rows > 0 || k.isSampleKey {
			result.values = append(result.values, valueCount{e.hash, rows, t.probability})
		}
	}
	return result
}
