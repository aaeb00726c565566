package correction

import (
	"cmp"
	"slices"

	"github.com/rellab-db/rellab/internal/slice"
	"github.com/rellab-db/rellab/stats/internal/estimate"
	"github.com/rellab-db/rellab/stats/internal/joinsize"
	"github.com/rellab-db/rellab/stats/internal/profile"
	"github.com/rellab-db/rellab/stats/internal/synopsis"
)

// compositeKeys corrects joins on several columns. The formula multiplies the selectivities of the equalities, which is
// far too low if the columns are correlated, as the ticket and the item of a return are with those of its sale.
type compositeKeys struct {
	// pairs is in falling order of value.
	pairs []correlatedPair
	// components is scratch space for a union-find over the inputs.
	components []int
}

// correlatedPair is two inputs that join on several columns.
type correlatedPair struct {
	inputs [2]int
	// value is the logarithm of the ratio between their join's selectivity and that of independent columns.
	value float64
}

// keyPart is one equality between two inputs.
type keyPart [2]*joinsize.Member

func (f *Finder) compositeKeys(j *join) []joinsize.Correction {
	if len(j.Classes) < 2 {
		return nil
	}
	keys := make(map[[2]int][]keyPart)
	for _, class := range j.Classes {
		for i := range class {
			for k := range class {
				if a, b := &class[i], &class[k]; a.Input < b.Input {
					pair := [2]int{a.Input, b.Input}
					keys[pair] = append(keys[pair], keyPart{a, b})
				}
			}
		}
	}
	var pairs []correlatedPair
	for pair, parts := range keys {
		if len(parts) > 1 {
			rows := max(f.estimator.Rows(j.inputs[pair[0]]), f.estimator.Rows(j.inputs[pair[1]]))
			pairs = append(pairs, correlatedPair{pair, f.correlation(parts, rows)})
		}
	}
	if pairs == nil {
		return nil
	}
	slice.Sort(pairs, func(a, b correlatedPair) int {
		return cmp.Or(cmp.Compare(b.value, a.value), slices.Compare(a.inputs[:], b.inputs[:]))
	})
	return []joinsize.Correction{&compositeKeys{pairs: pairs, components: make([]int, len(j.inputs))}}
}

// correlation returns the value for a pair of inputs. It measures together the equalities that join the same two
// scans.
func (f *Finder) correlation(parts []keyPart, rows float64) float64 {
	total := 0.0
	for len(parts) > 0 {
		a, b := parts[0][0].Scan, parts[0][1].Scan
		together := func(part keyPart) bool { return part[0].Scan == a && part[1].Scan == b }
		group := slices.DeleteFunc(slices.Clone(parts), func(part keyPart) bool { return !together(part) })
		parts = slices.DeleteFunc(parts, together)
		if len(group) > 1 {
			total += f.measuredCorrelation(group, rows)
		}
	}
	return total
}

func (f *Finder) measuredCorrelation(parts []keyPart, rows float64) float64 {
	if parts[0][0].Scan == nil || parts[0][1].Scan == nil {
		independent := 0.0
		for _, part := range parts {
			independent += joinsize.Log(profile.CommonDomain(part[0].Column, part[1].Column))
		}
		return max(0, independent-joinsize.Log(rows))
	}
	tables := [2]synopsis.Table{f.tables.Table(parts[0][0].Scan), f.tables.Table(parts[0][1].Scan)}
	// The columns are put in the same order whichever table comes first, so that the cached selectivity is found again.
	first := 0
	if tables[1].Rows > tables[0].Rows {
		first = 1
	}
	slice.Sort(parts, func(a, b keyPart) int { return a[first].Position - b[first].Position })
	var positions [2][]int
	independent := 0.0
	for _, part := range parts {
		independent += joinsize.Log(max(tables[0].Distinct(part[0].Position), tables[1].Distinct(part[1].Position)))
		for side, m := range part {
			positions[side] = append(positions[side], m.Position)
			independent -= m.NotNull
		}
	}
	selectivity := synopsis.JoinSelectivity(tables[first], tables[1-first], positions[first], positions[1-first])
	return max(0, independent+joinsize.Log(selectivity))
}

// LogFactor implements [joinsize.Correction]. Three inputs with the same composite key form three pairs but only two
// joins, so it leaves out each pair that closes a cycle.
func (k *compositeKeys) LogFactor(set estimate.InputSet) float64 {
	for input := range k.components {
		k.components[input] = input
	}
	root := func(input int) int {
		for k.components[input] != input {
			k.components[input] = k.components[k.components[input]]
			input = k.components[input]
		}
		return input
	}
	sum := 0.0
	for _, c := range k.pairs {
		if !set.Has(c.inputs[0]) || !set.Has(c.inputs[1]) {
			continue
		}
		if a, b := root(c.inputs[0]), root(c.inputs[1]); a != b {
			k.components[a] = b
			sum += c.value
		}
	}
	return sum
}
