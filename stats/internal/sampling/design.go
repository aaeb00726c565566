package sampling

import (
	"math"
	"math/rand/v2"

	"github.com/rellab-db/rellab/vector"
)

// Design says how the rows of a sample were drawn.
//
// A row is drawn if the hash of its unique key is below its inclusion probability. All samples and sketches use the
// same hash, so they tend to hold the same keys (Vengerov and others, "Join Size Estimation Subject to Filter
// Conditions"). A row with an outlying number has a higher probability, because it may decide the cardinality of a
// join: the customer with a vast balance probably has many orders too.
type Design struct {
	// Uniform is the number of rows, at the start of the sample, that are a uniform sample. The outliers follow them.
	Uniform int
	// Rate is the probability with which a row that is no outlier was drawn.
	Rate float64
	// probabilities has the inclusion probability of each row. It is nil if that is Rate for all.
	probabilities []float32
}

// Probability returns the probability with which a row of the sample was drawn.
func (d *Design) Probability(row int) float64 {
	if d.probabilities == nil {
		return d.Rate
	}
	return float64(d.probabilities[row])
}

// Bytes returns the memory that the design takes.
func (d *Design) Bytes() int { return ProbabilityBytes * len(d.probabilities) }

// Selectivity returns the fraction of the table that some rows of the sample represent.
func (d *Design) Selectivity(rows []int32) float64 {
	if d.probabilities == nil {
		return float64(len(rows)) / float64(d.Uniform)
	}
	var some, all float32
	for _, row := range rows {
		some += 1 / d.probabilities[row]
	}
	for _, probability := range d.probabilities {
		all += 1 / probability
	}
	return float64(some / all)
}

// Hash is Fibonacci hashing. Of consecutive keys, those with low hashes are evenly spaced.
func Hash(key int64) uint32 { return uint32(uint64(key) * 0x9E3779B97F4A7C15 >> 32) }

// Drawn reports whether a key with a hash is in a sample that includes it with a probability.
func Drawn(hash uint32, probability float64) bool { return float64(hash) < probability*(1<<32) }

// Draw picks about size rows of a table. unique is the position of a unique integer column, or -1 if there is none.
func Draw(all *vector.Chunk, unique, size int) ([]int32, Design) {
	if unique < 0 || all.Len <= min(size, maxRows) {
		if all.Len > min(size, maxRows) {
			size = min(size, MaxUniformRows)
		}
		rows := Stratified(all.Len, size)
		return rows, Design{Uniform: len(rows), Rate: float64(len(rows)) / float64(max(1, all.Len))}
	}
	weights := outlierWeights(all)
	d := Design{Rate: float64(min(size, MaxUniformRows)) / float64(all.Len)}
	if weights != nil {
		d.Rate = RateFor(float64(min(size, maxRows)), func(rate float64) (expected float64) {
			for _, weight := range weights {
				expected += min(1, rate*float64(weight))
			}
			return expected
		})
	}
	var rows, outliers []int32
	EachInt(all.Columns[unique], func(row int, key int64) {
		if hash := Hash(key); Drawn(hash, d.Rate) {
			rows = append(rows, int32(row))
		} else if weights != nil && Drawn(hash, d.Rate*float64(weights[row])) {
			outliers = append(outliers, int32(row))
		}
	})
	if n := len(rows) + len(outliers); n > size+size/16 || float64(len(rows)) < d.Rate*float64(all.Len)/2 {
		return Draw(all, -1, size) // The keys correlate with their hashes, so this sample is biased.
	}
	d.Uniform = len(rows)
	rows = append(rows, outliers...)
	if weights != nil {
		d.probabilities = make([]float32, len(rows))
		for i, row := range rows {
			d.probabilities[i] = min(1, float32(d.Rate)*weights[row])
		}
	}
	return rows, d
}

// RateFor returns the sampling rate at which the expected size of a sample is just under size. The function expected
// must be concave.
func RateFor(size float64, expected func(rate float64) float64) float64 {
	const rounds = 6
	rate := 1e-12
	for range rounds {
		rate *= size / expected(rate)
	}
	return min(1, rate)
}

// outlierWeights returns a weight of at least 1 for each row, which grows with its values in the integer columns that
// have a long tail. It returns nil if no column has one.
func outlierWeights(all *vector.Chunk) []float32 {
	const longTail, probes = 16, 4096
	var weights []float32
	for _, column := range all.Columns {
		if !column.Type.IsInteger() || column.Dict != nil {
			continue
		}
		sum, rows := 0.0, Stratified(all.Len, probes)
		for _, row := range rows {
			if !column.IsNull(int(row)) {
				sum += math.Abs(float64(column.Int(int(row))))
			}
		}
		mean := sum / float64(len(rows))
		if mean == 0 || float64(column.Limits().Magnitude()) < longTail*mean {
			continue
		}
		if weights == nil {
			weights = make([]float32, all.Len)
		}
		EachInt(column, func(row int, x int64) { weights[row] += float32(math.Sqrt(math.Abs(float64(x)) / mean)) })
	}
	for row, weight := range weights {
		weights[row] = max(1, weight*weight/4)
	}
	return weights
}

// Stratified cuts the rows into n equal stretches and picks one row of each. It returns all rows if there are at most
// n. The choice is pseudo-random, and the same on every call.
func Stratified(rows, n int) []int32 {
	random := rand.New(rand.NewPCG(uint64(rows), 1))
	picked := make([]int32, min(rows, n))
	for i := range picked {
		from, to := i*rows/len(picked), (i+1)*rows/len(picked)
		picked[i] = int32(from + random.IntN(to-from))
	}
	return picked
}

// EachInt visits the rows of an integer column that are not NULL.
func EachInt(column *vector.Vector, visit func(row int, x int64)) {
	part, scratch := new(vector.Vector), &vector.Vector{Type: column.Type}
	for from := 0; from < column.Len; from += vector.BatchSize {
		part.View(column, from, min(from+vector.BatchSize, column.Len))
		plain := part.Plain(scratch)
		for i, x := range plain.Ints() {
			if plain.Nulls == nil || !plain.Nulls[i] {
				visit(from+i, x)
			}
		}
	}
}

// The limits on the rows of a sample.
const (
	// MaxUniformRows is the limit for a uniform sample.
	MaxUniformRows = 4096
	// maxRows is the limit for a sample that has outliers, or that is the whole table.
	maxRows = 8192
)

// ProbabilityBytes is the memory that the inclusion probability of one row takes.
const ProbabilityBytes = 4
