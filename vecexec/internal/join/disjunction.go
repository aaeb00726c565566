package join

import (
	"slices"

	"github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/internal/logical"
)

// alternativesOf returns a join's condition once for each term of an OR of equalities, or nil if it has no such OR.
// Each condition excludes the earlier terms, so that a pair of rows matches only once. That is left out where
// duplicate matches do no harm, as in a semi join.
func alternativesOf(j *algebra.Join) (conditions []algebra.Conjuncts) {
	for at, conjunct := range j.On {
		terms, ok := logical.AsAlternatives(conjunct, j.Left.Props().Cols, j.Right.Props().Cols)
		if !ok || j.Method == algebra.MergeJoin {
			continue
		}
		before := j.On[:at]
		for _, term := range terms {
			conditions = append(conditions, slices.Concat(before, algebra.ConjunctsOf(term), j.On[at+1:], j.Test))
			if j.Kind.OutputsRight() || algebra.CanFail(conjunct) { // A term guards the later ones.
				before = before.And(algebra.Not(algebra.Coalesce(term, algebra.False)))
			}
		}
		break
	}
	return conditions
}

// splitByTerms gives each term of an OR an index of its own, if the index for the whole condition leaves many
// candidates for each probe row.
func (j *hashJoin) splitByTerms(whole *Matcher) error {
	const rowsPerSearch = 8
	conditions := alternativesOf(j.Join)
	if x := whole.index; conditions == nil || x == nil || x.Starts == nil || len(x.Rows) < rowsPerSearch*len(conditions)*x.Distinct() {
		return nil
	}
	j.matchers = nil
	for _, condition := range conditions {
		m := NewMatcher(j.runtime, j.largestTable, j.rows, j.Input(j.probe).Props().Cols, condition)
		if err := m.prepare(j.runtime.Team()); err != nil {
			return err
		}
		j.matchers = append(j.matchers, m)
	}
	return nil
}
