package rewrite

import (
	"slices"
	"sync"

	"github.com/rellab-db/rellab/internal/law/catalogue"
	"github.com/rellab-db/rellab/internal/lawrule"
	"github.com/rellab-db/rellab/internal/slice"
	"github.com/rellab-db/rellab/rewrite/engine"
	"github.com/rellab-db/rellab/rewrite/internal/memo"
	"github.com/rellab-db/rellab/rewrite/internal/passes/aggregates"
	"github.com/rellab-db/rellab/rewrite/internal/passes/columns"
	"github.com/rellab-db/rellab/rewrite/internal/passes/filters"
	"github.com/rellab-db/rellab/rewrite/internal/passes/joins"
	"github.com/rellab-db/rellab/rewrite/internal/passes/remote"
	"github.com/rellab-db/rellab/rewrite/internal/passes/scalar"
	"github.com/rellab-db/rellab/rewrite/internal/passes/sharing"
	"github.com/rellab-db/rellab/rewrite/internal/passes/sorted"
	"github.com/rellab-db/rellab/rewrite/internal/passes/subqueries"
	"github.com/rellab-db/rellab/rewrite/internal/passes/views"
	"github.com/rellab-db/rellab/rewrite/joinorder"
)

// A phase that has run costs little the next time: it visits only what has changed since.
var phases = []*engine.Phase{
	readViews, inline, prune, normalize,
	decorrelate, normalize, inline, normalize,
	infer, normalize,
	filterShared, normalize,
	inferFromDisjunctions, normalize,
	prune, shareSubplans, group,
	orderJoins, inlineLarge, pushLimits, search, shareSubexpressions,
}

// exploring has the rules that an exhaustive search applies until they find nothing new. Where one is named, it is tried once.
var exploring = phase("explore", engine.Once, append(slices.Clip(joinorder.Laws), aggregates.ExtremeToTopOne)...)

// constants has the rules that simplify an expression, and leave the operators as they are.
var constants = []*engine.Phase{phase("simplify constants", engine.TopDown,
	scalar.FoldConstants, scalar.SimplifyCase, scalar.SimplifyCoalesce, scalar.SimplifyConnectives, scalar.EqualitiesToIn,
	law("constant-to-the-right"), scalar.UnwrapCast)}

// law returns the rule that a law of the catalogue makes. The other rules are passes, which are written in Go.
func law(name string) engine.Rule { return lawrule.Builtin(name) }

// byHand has all laws, for those that no engine applies unless it is asked to. Each is tried once at each operator.
var byHand = sync.OnceValue(func() *engine.Phase {
	return phase("by name", engine.Once, slice.Map(catalogue.Laws(), lawrule.Rule)...)
})

func phase(name string, strategy engine.Strategy, rules ...engine.Rule) *engine.Phase {
	return &engine.Phase{Name: name, Strategy: strategy, Rules: rules}
}

// optional makes a phase one that the costs may do without. The others follow it where it has changed the plan.
func optional(p *engine.Phase, then ...*engine.Phase) *engine.Phase {
	p.Optional, p.Then = true, then
	return p
}

// searching returns the phase in which rules offer alternatives. A rule sees those of the rules before it.
func searching(how memo.Search, rules ...engine.Rule) *engine.Phase {
	return &engine.Phase{Name: "search", Strategy: engine.Once, Search: how.Run, Rules: rules}
}

var (
	readViews = phase("read views", engine.WholePlan, views.ReadMaterializedView)
	inline    = phase("inline", engine.WholePlan, sharing.InlineShared)
	prune     = phase("prune", engine.WholePlan, columns.PruneColumns)

	normalize = phase("normalize", engine.TopDown,
		scalar.FoldConstants, scalar.SimplifyCase, scalar.SimplifyCoalesce,
		scalar.SimplifyConnectives, law("push-negation"), scalar.FactorDisjunction, scalar.EqualitiesToIn,
		law("constant-to-the-right"), scalar.UnwrapCast,

		law("empty-input"), law("empty-join"), law("empty-branch"),

		filters.SimplifyFilter, filters.MergeFilterChain, law("merge-filters"), filters.SimplifyJoinCondition, filters.PrunePartition, filters.SimplifyRanges,

		law("commute-right-join"), law("outer-to-inner"), joins.OuterToInnerBelowJoin, law("left-to-anti"),
		law("mark-to-semi"), law("mark-to-anti"), law("single-to-left"), law("left-to-product"), law("simplify-existence"),
		law("remove-left-join"), joins.RemoveForeignKeyJoin,

		law("push-filter-into-join"), law("merge-filter-into-join"), law("push-join-condition"),
		law("push-filter-into-project"), law("push-filter-into-aggregate"), law("push-filter-into-window"),
		law("push-filter-into-sort"), law("push-filter-into-expand"), law("push-filter-into-time-window"), filters.PushFilterIntoCustom,
		law("push-filter-into-union"), law("push-filter-into-difference"), law("push-filter-into-intersection"),

		subqueries.PullCorrelatedFilter, subqueries.PullCorrelatedProjection, subqueries.PullCorrelatedExpand, law("remove-unit-join"),

		law("merge-projections"), law("remove-projection"), law("lift-projection"), columns.FlattenUnion,
		law("merge-limit"), law("push-limit-into-project"), law("remove-sort"),
		law("remove-distinct"), aggregates.RemoveAggregate,
	)

	decorrelate = optional(phase("decorrelate", engine.BottomUp,
		subqueries.PullCorrelatedFilter, subqueries.PullCorrelatedProjection,
		subqueries.SearchList, subqueries.CompareWithList, subqueries.DecorrelateAggregate, subqueries.Decorrelate))

	inlineLarge = optional(phase("inline by cost", engine.WholePlan, sharing.InlineLargeResults), normalize, infer, normalize, prune, orderJoins)

	infer                 = phase("infer", engine.Once, filters.InferThroughEqualities, joins.ScreenByScalarSubquery)
	filterShared          = phase("filter shared plans", engine.WholePlan, sharing.PushFiltersIntoShared)
	inferFromDisjunctions = phase("infer from ORs", engine.Once, filters.InferFromDisjunction)
	shareSubplans         = phase("share subplans", engine.WholePlan, sharing.ShareSubplans)
	shareSubexpressions   = phase("share subexpressions", engine.Once, law("merge-projections"), columns.ShareSubexpressions, columns.ComputeBeforeJoin)
	group                 = phase("group", engine.Once, aggregates.DropDeterminedKeys, aggregates.SplitDistinctAggregate)
	orderJoins            = phase("order joins", engine.WholePlan, joinorder.OrderJoins)

	pushLimits = phase("push limits", engine.TopDown,
		law("merge-limit"), law("push-limit-into-project"), law("push-limit-into-union"), law("push-limit-into-join"), law("limit-existence"),
		law("merge-projections"))

	search = searching(memo.Search{Enumerator: joinorder.Adaptive},
		views.UseMaterializedView,
		aggregates.SeparateDistinctAggregates, aggregates.CompareWithExtreme, aggregates.WindowToJoin, aggregates.ExtremeToTopOne,
		aggregates.AggregateThroughJoins, aggregates.AggregateEagerly,
		remote.AggregateAtSourceFirst, remote.JoinAtSourceFirst, remote.DistinctAtSourceFirst,
		joinorder.ChooseBuildSide, joins.UseMultiwayJoin, sorted.UseMergeJoin, sorted.UseSortedAggregate, sorted.SkipSort, remote.RunAtSource)
)
