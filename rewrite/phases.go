package rewrite

import (
	"slices"

	"github.com/rellab-db/rellab/rewrite/engine"
	"github.com/rellab-db/rellab/rewrite/internal/rules/aggregates"
	"github.com/rellab-db/rellab/rewrite/internal/rules/columns"
	"github.com/rellab-db/rellab/rewrite/internal/rules/empty"
	"github.com/rellab-db/rellab/rewrite/internal/rules/filters"
	"github.com/rellab-db/rellab/rewrite/internal/rules/joins"
	"github.com/rellab-db/rellab/rewrite/internal/rules/limits"
	"github.com/rellab-db/rellab/rewrite/internal/rules/remote"
	"github.com/rellab-db/rellab/rewrite/internal/rules/scalar"
	"github.com/rellab-db/rellab/rewrite/internal/rules/sharing"
	"github.com/rellab-db/rellab/rewrite/internal/rules/subqueries"
	"github.com/rellab-db/rellab/rewrite/joinorder"
)

// A phase that has run costs little the next time: it visits only what has changed since.
var simplifying = []*engine.Phase{
	inline, prune, normalize,
	decorrelate, normalize, inline, inlineLarge, normalize,
	infer, normalize,
	filterShared, normalize,
	inferFromDisjunctions, normalize,
	prune, shareSubplans, group,
}

var phases = append(slices.Clip(simplifying), orderJoins, groupThroughJoins, groupEarly, pushLimits, shareSubexpressions, chooseBuildSides, runAtSource)

// textbook takes the steps of a course, one law at a time.
var textbook = []*engine.Phase{
	phase("split selections", engine.TopDown, filters.SplitFilter),
	phase("push selections", engine.TopDown,
		filters.PushFilterIntoJoin, filters.PushFilterIntoProject, filters.SwapFilters,
		filters.PushFilterIntoUnion, filters.PushFilterIntoDifference, filters.PushFilterIntoIntersection),
	phase("make joins", engine.BottomUp, filters.MergeFilterIntoJoin, filters.MergeFilters),
	phase("push projections", engine.TopDown,
		columns.MergeProjections, columns.RemoveProjection,
		columns.PushProjectIntoFilter, columns.PushProjectIntoJoin, columns.PushProjectIntoUnion),
}

// exploring has the rules whose results a memo keeps side by side. Outside a memo each is tried once.
var exploring = phase("explore", engine.Once, append(slices.Clip(joinorder.Laws), aggregates.ExtremeToTopOne)...)

func phase(name string, strategy engine.Strategy, rules ...engine.Rule) *engine.Phase {
	return &engine.Phase{Name: name, Strategy: strategy, Rules: rules}
}

var (
	inline = phase("inline", engine.WholePlan, sharing.InlineShared)
	prune  = phase("prune", engine.WholePlan, columns.PruneColumns)

	normalize = phase("normalize", engine.TopDown,
		scalar.FoldConstants, scalar.SimplifyCase, scalar.SimplifyCoalesce,
		scalar.SimplifyConnectives, scalar.PushNegation, scalar.FactorDisjunction, scalar.EqualitiesToIn,
		scalar.ConstantToTheRight, scalar.UnwrapCast,

		empty.EmptyInput, empty.EmptyJoin, empty.EmptyBranch,

		filters.SimplifyFilter, filters.MergeFilters, filters.SimplifyJoinCondition, filters.PrunePartition, filters.SimplifyRanges,

		joins.CommuteRightJoin, joins.OuterToInner, joins.OuterToInnerBelowJoin, joins.LeftToAnti,
		joins.MarkToSemi, joins.MarkToAnti, joins.SingleToLeft, joins.LeftToProduct, joins.SimplifyExistence,
		joins.RemoveLeftJoin, joins.RemoveForeignKeyJoin,

		filters.PushFilterIntoJoin, filters.MergeFilterIntoJoin, filters.PushJoinCondition,
		filters.PushFilterIntoProject, filters.PushFilterIntoAggregate, filters.PushFilterIntoWindow,
		filters.PushFilterIntoSort, filters.PushFilterIntoExpand, filters.PushFilterIntoTimeWindow,
		filters.PushFilterIntoUnion, filters.PushFilterIntoDifference, filters.PushFilterIntoIntersection,

		subqueries.PullCorrelatedFilter, subqueries.PullCorrelatedProjection, subqueries.PullCorrelatedExpand, subqueries.RemoveUnitJoin,

		columns.MergeProjections, columns.RemoveProjection, columns.LiftProjection, columns.FlattenUnion,
		limits.MergeLimit, limits.PushLimitIntoProject, limits.RemoveSort,
		aggregates.RemoveDistinct, aggregates.RemoveAggregate,
	)

	decorrelate = phase("decorrelate", engine.BottomUp,
		subqueries.PullCorrelatedFilter, subqueries.PullCorrelatedProjection,
		subqueries.SearchList, subqueries.CompareWithList, subqueries.DecorrelateAggregate, subqueries.Decorrelate)

	inlineLarge           = phase("inline by cost", engine.WholePlan, sharing.InlineLargeResults)
	infer                 = phase("infer", engine.Once, filters.InferThroughEqualities, joins.ScreenByScalarSubquery)
	filterShared          = phase("filter shared plans", engine.WholePlan, sharing.PushFiltersIntoShared)
	inferFromDisjunctions = phase("infer from ORs", engine.Once, filters.InferFromDisjunction)
	shareSubplans         = phase("share subplans", engine.WholePlan, sharing.ShareSubplans)
	shareSubexpressions   = phase("share subexpressions", engine.Once, columns.ShareSubexpressions, columns.ComputeBeforeJoin)
	group                 = phase("group", engine.Once, aggregates.DropDeterminedKeys, aggregates.SplitDistinctAggregate, aggregates.SeparateDistinctAggregates, aggregates.CompareWithExtreme, aggregates.WindowToJoin)
	orderJoins            = phase("order joins", engine.WholePlan, joinorder.OrderJoins)
	groupThroughJoins     = phase("group through joins", engine.Once, aggregates.AggregateThroughJoins)
	groupEarly            = phase("group early", engine.Once, aggregates.AggregateEagerly)

	pushLimits = phase("push limits", engine.TopDown,
		limits.MergeLimit, limits.PushLimitIntoProject, limits.PushLimitIntoUnion, limits.PushLimitIntoJoin, limits.LimitExistence,
		columns.MergeProjections)

	runAtSource      = phase("run at the source", engine.WholePlan, remote.RunAtSource)
	chooseBuildSides = phase("choose build sides", engine.Once, joinorder.ChooseBuildSide)
)
