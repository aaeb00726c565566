package rewrite

import (
	"github.com/rellab-db/rellab/rewrite/internal/passes/aggregates"
	"github.com/rellab-db/rellab/rewrite/internal/passes/columns"
	"github.com/rellab-db/rellab/rewrite/internal/passes/filters"
	"github.com/rellab-db/rellab/rewrite/internal/passes/joins"
	"github.com/rellab-db/rellab/rewrite/internal/passes/remote"
	"github.com/rellab-db/rellab/rewrite/internal/passes/sharing"
	"github.com/rellab-db/rellab/rewrite/internal/passes/sorted"
	"github.com/rellab-db/rellab/rewrite/internal/passes/subqueries"
)

// ExecutorRules returns the names of the rules that add operators or conditions to spare rellab's
// executor work. A plan for another engine is shorter without them, and that engine has its own.
func ExecutorRules() []string {
	return []string{
		joins.ScreenByScalarSubquery.Name, filters.InferThroughEqualities.Name, filters.InferFromDisjunction.Name,
		sharing.InlineLargeResults.Name, sharing.PushFiltersIntoShared.Name, sharing.ShareSubplans.Name,
		aggregates.DropDeterminedKeys.Name, aggregates.SplitDistinctAggregate.Name, aggregates.AggregateEagerly.Name,
		"push-limit-into-union", "push-limit-into-join", "limit-existence", columns.ShareSubexpressions.Name, columns.ComputeBeforeJoin.Name,
		aggregates.SeparateDistinctAggregates.Name, aggregates.CompareWithExtreme.Name, aggregates.WindowToJoin.Name, aggregates.AggregateThroughJoins.Name, remote.RunAtSource.Name,
		remote.AggregateAtSourceFirst.Name, remote.JoinAtSourceFirst.Name, remote.DistinctAtSourceFirst.Name,
		aggregates.ExtremeToTopOne.Name, sorted.UseMergeJoin.Name, sorted.UseSortedAggregate.Name, sorted.SkipSort.Name,
		subqueries.CompareWithList.Name, joins.UseMultiwayJoin.Name,
	}
}
