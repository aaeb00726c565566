package correction

import (
	"math"
	"slices"

	"github.com/rellab-db/rellab/stats/internal/estimate"
	"github.com/rellab-db/rellab/stats/internal/joinsize"
	"github.com/rellab-db/rellab/vector"
)

// commonValueClass corrects a class by the most common values of its members. It serves keys that have no sketches,
// such as texts and the columns of large files. A value that is common on two sides gives the join at least the
// product of its rows, however high the distinct counts are.
type commonValueClass struct {
	members joinsize.Class
	// fractions has, for each such value, the fraction of each member's rows that have it.
	fractions [][]float64
}

func (f *Finder) commonValues(j *join) (found []joinsize.Correction) {
	hasSummary := func(m *joinsize.Member) bool { return m.Summary != nil && j.isTableColumn(m) }
	for index, members := range j.Classes {
		if !j.isOffered(index) {
			continue
		}
		var fractions [][]float64
		for _, value := range commonOnTwoSides(members, hasSummary) {
			ofValue := make([]float64, len(members))
			for i := range members {
				if m := &members[i]; hasSummary(m) {
					ofValue[i] = m.Summary.SelectivityEqual(value, m.Domain)
				} else {
					ofValue[i] = 1 / m.Domain
				}
			}
			fractions = append(fractions, ofValue)
		}
		if fractions != nil {
			j.claim(index)
			found = append(found, &commonValueClass{members, fractions})
		}
	}
	return found
}

// commonOnTwoSides returns values that are far more frequent than the average in at least two members.
func commonOnTwoSides(members joinsize.Class, hasSummary func(*joinsize.Member) bool) (values []vector.Value) {
	const uneven, maxValues = 3, 32
	var seen []vector.Value
	for i := range members {
		m := &members[i]
		if !hasSummary(m) {
			continue
		}
		for _, common := range m.Summary.MostCommon {
			same := func(v vector.Value) bool { return v.Compare(common.Value) == 0 }
			switch {
			case common.Fraction*m.Domain <= uneven || len(values) == maxValues:
			case !slices.ContainsFunc(seen, same):
				seen = append(seen, common.Value)
			case !slices.ContainsFunc(values, same):
				values = append(values, common.Value)
			}
		}
	}
	return values
}

// LogFactor implements [joinsize.Correction]. It raises the estimate to the rows that the common values alone yield,
// and never lowers it.
func (c *commonValueClass) LogFactor(set estimate.InputSet) float64 {
	total := 0.0
	for _, ofValue := range c.fractions {
		product := 1.0
		for i, fraction := range ofValue {
			if set.Has(c.members[i].Input) {
				product *= fraction
			}
		}
		total += product
	}
	if formula := c.members.LogSelectivity(&set); formula < 0 && total > 0 {
		return max(0, math.Log(total)-formula)
	}
	return 0
}
