package stats

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"weak"

	"github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/internal/slice"
	"github.com/rellab-db/rellab/vector"
)

// correction is the logarithm of how many times more pairs of two inputs agree on
// several columns than would if the columns were independent.
type correction struct {
	inputs [2]int
	value  float64
}

// keyPart is one equality between two inputs.
type keyPart [2]*member

func (e *estimator) corrections(inputs []algebra.Rel, classes [][]member) []correction {
	if len(classes) < 2 {
		return nil
	}
	keys := make(map[[2]int][]keyPart)
	for _, class := range classes {
		for i := range class {
			for k := range class {
				if a, b := &class[i], &class[k]; a.input < b.input {
					pair := [2]int{a.input, b.input}
					keys[pair] = append(keys[pair], keyPart{a, b})
				}
			}
		}
	}
	var corrections []correction
	for pair, parts := range keys {
		if len(parts) > 1 {
			rows := max(e.Rows(inputs[pair[0]]), e.Rows(inputs[pair[1]]))
			corrections = append(corrections, correction{pair, e.correlation(parts, rows)})
		}
	}
	slice.Sort(corrections, func(a, b correction) int {
		return cmp.Or(cmp.Compare(b.value, a.value), slices.Compare(a.inputs[:], b.inputs[:]))
	})
	return corrections
}

// correlation returns the correction for a key, by the parts of it that join the same two scans.
func (e *estimator) correlation(parts []keyPart, rows float64) float64 {
	total := 0.0
	for len(parts) > 0 {
		a, b := parts[0][0].scan, parts[0][1].scan
		together := func(part keyPart) bool { return part[0].scan == a && part[1].scan == b }
		group := slices.DeleteFunc(slices.Clone(parts), func(part keyPart) bool { return !together(part) })
		if parts = slices.DeleteFunc(parts, together); len(group) > 1 {
			total += e.measuredCorrelation(group, rows)
		}
	}
	return total
}

func (e *estimator) measuredCorrelation(parts []keyPart, rows float64) float64 {
	if parts[0][0].scan == nil || parts[0][1].scan == nil {
		independent := 0.0
		for _, part := range parts {
			independent += logarithm(commonDomain(part[0].profile, part[1].profile))
		}
		return max(0, independent-logarithm(rows))
	}
	tables := [2]Table{e.table(parts[0][0].scan), e.table(parts[0][1].scan)}
	// One order of the columns, whichever table comes first, lets the samples be used again.
	first := 0
	if tables[1].Rows > tables[0].Rows {
		first = 1
	}
	slice.Sort(parts, func(a, b keyPart) int { return a[first].position - b[first].position })
	var positions [2][]int
	independent := 0.0
	for _, part := range parts {
		independent += logarithm(max(tables[0].Distinct(part[0].position), tables[1].Distinct(part[1].position)))
		for side, m := range part {
			positions[side] = append(positions[side], m.position)
			independent -= m.notNull
		}
	}
	share := agreement(tables[first], tables[1-first], positions[first], positions[1-first])
	return max(0, independent+logarithm(share))
}

// compositeKey names the join of some columns of a table with some of another.
type compositeKey struct {
	other     weak.Pointer[synopsis]
	positions string
}

// agreement returns the share of the pairs of rows of two tables that agree on several columns.
func agreement(large, small Table, largeKey, smallKey []int) float64 {
	const mostKept = 32
	s, key := large.synopsis, compositeKey{weak.Make(small.synopsis), fmt.Sprint(largeKey, smallKey)}
	s.mutex.Lock()
	share, ok := s.agreements[key]
	s.mutex.Unlock()
	if ok {
		return share
	}
	a, b := large.Sample(largeKey), small.Sample(smallKey)
	if a == nil || b == nil || a.Len == 0 || b.Len == 0 {
		return 1 / max(1, large.Rows) // A key has no more values than the larger table has rows.
	}
	// If one table's keys are among the other's, rows of both agree as often as those of the one with more keys.
	share = min(selfAgreement(a, large.Rows), selfAgreement(b, small.Rows))
	if s != small.synopsis || !slices.Equal(largeKey, smallKey) {
		// That holds unless the samples agree more or less often than chance can explain.
		const deviations = 3
		pairs, agreeing := float64(a.Len)*float64(b.Len), agreeingPairs(a, b)
		if expected := share * pairs; math.Abs(agreeing-expected) > deviations*math.Sqrt(max(1, expected)) || pairs >= large.Rows*small.Rows {
			share = agreeing / pairs
		}
	}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if len(s.agreements) == 0 || len(s.agreements) == mostKept {
		s.agreements = make(map[compositeKey]float64)
	}
	s.agreements[key] = share
	return share
}

// selfAgreement returns the share of the pairs of a table's rows that agree, from a sample.
func selfAgreement(sample *vector.Chunk, rows float64) float64 {
	n := float64(sample.Len)
	return 1/rows + max(0, agreeingPairs(sample, sample)-n)/(n*n)
}

func agreeingPairs(a, b *vector.Chunk) (pairs float64) {
	counts := make(map[uint64]float64, a.Len)
	hashRows(a.Columns, func(_ int, hash uint64) { counts[hash]++ })
	hashRows(b.Columns, func(_ int, hash uint64) { pairs += counts[hash] })
	return pairs
}

// correct returns the sum of the corrections within a set. Three inputs that share a key
// have three pairs but only two joins, so it leaves out each pair that closes a cycle.
func (g *joinGraph) correct(set *InputSet) float64 {
	if len(g.corrections) == 0 {
		return 0
	}
	g.components = g.components[:0]
	for input := range g.rows {
		g.components = append(g.components, input)
	}
	root := func(input int) int {
		for g.components[input] != input {
			g.components[input] = g.components[g.components[input]]
			input = g.components[input]
		}
		return input
	}
	sum := 0.0
	for _, c := range g.corrections {
		if !set.Has(c.inputs[0]) || !set.Has(c.inputs[1]) {
			continue
		}
		if a, b := root(c.inputs[0]), root(c.inputs[1]); a != b {
			g.components[a], sum = b, sum+c.value
		}
	}
	return sum
}
