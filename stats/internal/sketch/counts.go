package sketch

import (
	"math/bits"

	"github.com/rellab-db/rellab/stats/internal/sampling"
)

// Counts has the estimated number of rows of a relation for some values of a join key.
type Counts struct {
	// values are sorted by hash.
	values []valueCount
	// UniqueRate is the sampling rate if the values are a sample of a unique key, and otherwise 0. Such a sample also
	// lists the values whose rows were filtered out, so a value that this rate would have drawn and that is not listed is
	// not in the table.
	UniqueRate float64
	// index is an open-addressing hash table. It holds the position of each value plus 1, and 0 in an empty slot.
	index []uint16
}

type valueCount struct {
	hash uint32
	// probability is the inclusion probability of the value.
	rows, probability float32
}

// Total estimates the cardinality of the relation, including the values that are not listed.
func (a Counts) Total() float64 {
	sum := 0.0
	for _, k := range a.values {
		sum += float64(k.rows / k.probability)
	}
	return sum
}

// Indexed returns the counts with a hash table of their values, so that lookups need not build one.
func (a Counts) Indexed() Counts {
	if a.index != nil {
		return a
	}
	a.index = make([]uint16, 2<<bits.Len(uint(len(a.values))))
	for i, k := range a.values {
		at := a.home(k.hash)
		for a.index[at] != 0 {
			at = (at + 1) & (len(a.index) - 1)
		}
		a.index[at] = uint16(i + 1)
	}
	return a
}

// home returns the first slot to probe. It hashes again, since the hashes in a sample are mostly low.
func (a Counts) home(hash uint32) int {
	return int(sampling.Hash(int64(hash))>>16) & (len(a.index) - 1)
}

// find returns the value with a hash, or nil.
func (a Counts) find(hash uint32) *valueCount {
	for at := a.home(hash); a.index[at] != 0; at = (at + 1) & (len(a.index) - 1) {
		if k := &a.values[a.index[at]-1]; k.hash == hash {
			return k
		}
	}
	return nil
}

// Join returns the counts of the equi-join of two relations: for each value, the product of its rows.
func (a Counts) Join(b Counts) Counts {
	both := Counts{values: make([]valueCount, 0, len(a.values)), UniqueRate: min(a.UniqueRate, b.UniqueRate)}
	if a.UniqueRate == 0 && b.UniqueRate > 0 {
		for i, matches := range b.lookUp(a.values) {
			if x := a.values[i]; matches > 0 {
				both.values = append(both.values, valueCount{x.hash, x.rows * matches, x.probability})
			}
		}
		return both
	}
	for x, y := a.values, b.values; len(x) > 0 && len(y) > 0; {
		switch {
		case x[0].hash < y[0].hash:
			x = x[1:]
		case x[0].hash > y[0].hash:
			y = y[1:]
		default:
			// Both sides drew the value by the same hash, so it is in both with the lower of the two probabilities.
			both.values = append(both.values, valueCount{x[0].hash, x[0].rows * y[0].rows, min(x[0].probability, y[0].probability)})
			x, y = x[1:], y[1:]
		}
	}
	return both
}

// lookUp returns the rows that a sample of a unique key has for each wanted value. Where the sample says nothing about
// a value, it returns the mean over the wanted values of the same frequency class. Leaving such values out and scaling
// up the rest would be unbiased too, but one very common value would then swing the estimate.
func (a Counts) lookUp(wanted []valueCount) []float32 {
	const unknown, priorValues = -1, 4
	bandOf := func(k valueCount) int { return band(uint32(min(k.rows, 1<<31))) }
	var weights, sums [bands]float32
	var allWeight, allSum float32
	a = a.Indexed()
	matches := make([]float32, len(wanted))
	for i, w := range wanted {
		probability := float32(a.UniqueRate)
		if found := a.find(w.hash); found != nil {
			matches[i], probability = found.rows, found.probability
		} else if !sampling.Drawn(w.hash, a.UniqueRate) {
			matches[i] = unknown
			continue
		}
		b, represents := bandOf(w), 1/probability-1
		weights[b], sums[b] = weights[b]+represents, sums[b]+represents*matches[i]
		allWeight, allSum = allWeight+represents, allSum+represents*matches[i]
	}
	// Without evidence, a value is assumed to be in the table and to have the average count.
	prior := float32(priorValues / a.UniqueRate)
	usual := float32(a.Total()*a.UniqueRate) / float32(max(1, a.drawnUniformly()))
	mean := (allSum + prior/priorValues*usual) / (allWeight + prior/priorValues)
	var means [bands]float32
	for b := range means {
		mean = (sums[b] + prior*mean) / (weights[b] + prior)
		means[b] = mean
	}
	for i, w := range wanted {
		if matches[i] == unknown {
			matches[i] = means[bandOf(w)]
		}
	}
	return matches
}

func (a Counts) drawnUniformly() (n int) {
	for n < len(a.values) && sampling.Drawn(a.values[n].hash, a.UniqueRate) {
		n++
	}
	return n
}

// Multiply multiplies the weight of each row of the sample by its fan-out in a join with another relation.
func (k *Sketch) Multiply(weights []float32, other Counts) {
	rows, wanted := make([]int, 0, len(k.slots)), make([]valueCount, 0, len(k.slots))
	for row, s := range k.slots {
		switch {
		case weights[row] == 0 || s == null:
			weights[row] = 0
			continue
		case s < absent:
			wanted = append(wanted, valueCount{hash: k.entries[s].hash, rows: float32(k.entries[s].rows)})
		default:
			wanted = append(wanted, valueCount{hash: sampling.Hash(k.sample.Int(row)), rows: float32(uint64(1) << (s - absent - 1))})
		}
		rows = append(rows, row)
	}
	if other.UniqueRate > 0 && !k.isSampleKey {
		for i, matches := range other.lookUp(wanted) {
			weights[rows[i]] *= matches
		}
		return
	}
	other = other.Indexed()
	for i, row := range rows {
		switch found := other.find(wanted[i].hash); {
		case found == nil:
			weights[row] = 0
		case k.isSampleKey:
			weights[row] *= found.rows * max(1, float32(k.design.Probability(row))/found.probability)
		default:
			weights[row] *= found.rows / found.probability
		}
	}
}
