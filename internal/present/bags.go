package present

import (
	"context"
	"fmt"

	"github.com/rellab-db/rellab"
	"github.com/rellab-db/rellab/algebra"
	rb "github.com/rellab-db/rellab/relbuilder"
)

// SetsAndBags says where a plan, as it was written, has other rows on sets than on bags. It runs parts of the plan
// to find out, and returns "" if there is no difference on this data.
func SetsAndBags(ctx context.Context, db *rellab.DB, plan algebra.Rel) (string, error) {
	var implied []*algebra.Aggregate
	algebra.WalkAll(plan, func(r algebra.Rel) {
		if a, ok := r.(*algebra.Aggregate); ok && a.Implied && a.Props().IsClosed() {
			implied = append(implied, a)
		}
	})
	for _, set := range implied {
		onBags, onSets, err := countBothWays(ctx, db, set.Input)
		switch {
		case err != nil:
			return "", err
		case onBags > onSets && algebra.Rel(set) == plan:
			return fmt.Sprintf("The algebra works on sets, so the result has %s. SQL keeps duplicates, and would give %d without DISTINCT.", rows(onSets), onBags), nil
		case onBags > onSets:
			return fmt.Sprintf("The algebra works on sets, so duplicates are dropped before rows are grouped, counted or sorted, which leaves %s. "+
				"SQL would keep all %d.", rows(onSets), onBags), nil
		}
	}
	onBags, onSets, err := countBothWays(ctx, db, plan)
	if err != nil || onBags == onSets {
		return "", err
	}
	return fmt.Sprintf("SQL works on bags, so the result has %s, with duplicates. With DISTINCT, or in the algebra on sets, it would have %d.", rows(onBags), onSets), nil
}

// countBothWays counts the rows of a relation with and without their duplicates. Both are 0 where the two cannot differ, or cannot be counted.
func countBothWays(ctx context.Context, db *rellab.DB, r algebra.Rel) (onBags, onSets int64, _ error) {
	if p := r.Props(); p.HasKey(p.Cols) || len(p.Output) == 0 || p.Streams || !algebra.IsRepeatable(r) {
		return 0, 0, nil
	}
	count := func(relation rb.Rel) (int64, error) {
		counts, err := rellab.Collect[int64](ctx, db, relation.Aggregate(nil, rb.Count()))
		if err != nil {
			return 0, err
		}
		return counts[0], nil
	}
	onBags, err := count(db.Builder().From(r))
	if err == nil {
		onSets, err = count(db.Builder().From(r).Distinct())
	}
	return onBags, onSets, err
}

func rows(count int64) string {
	if count == 1 {
		return "1 row"
	}
	return fmt.Sprint(count, " rows")
}
