package rewrite

import (
	"context"
	"slices"
	"sync"

	"github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/internal/slice"
	"github.com/rellab-db/rellab/rewrite/engine"
	"github.com/rellab-db/rellab/rewrite/internal/passes/subqueries"
	course "github.com/rellab-db/rellab/rewrite/internal/passes/textbook"
)

// textbook takes the steps of a course, one law at a time.
var textbook = []*engine.Phase{
	inline, unnest,
	coursePhase("split selections", engine.TopDown, course.Cascading(law("split-filter"), pushingSelections)),
	coursePhase("push selections", engine.TopDown, append(slices.Clip(pushingSelections), law("push-join-condition"))...),
	coursePhase("reorder leaves", engine.TopDown, course.ReorderLeaves),
	coursePhase("make joins", engine.BottomUp, law("merge-filter-into-join"), law("merge-filters")),
	coursePhase("push projections", engine.TopDown,
		law("merge-projections"), law("remove-projection"),
		law("push-project-into-filter"), law("push-project-into-join"), law("push-project-into-union"), law("push-project-into-aggregate")),
}

var pushingSelections = slice.Map([]string{
	"outer-to-inner", "push-filter-into-join", "push-filter-into-project",
	"push-filter-into-division", "push-filter-into-union", "push-filter-into-difference", "push-filter-into-intersection",
	"push-filter-into-distinct", "push-filter-into-aggregate", "push-filter-into-window", "push-filter-into-sort",
}, func(name string) engine.Rule { return course.PastSelections(law(name)) })

// unnest makes joins of subqueries, where a few laws can: ⋉ for EXISTS, ▷ for NOT EXISTS, and ⨯ for a single value.
var unnest = coursePhase("unnest subqueries", engine.TopDown,
	subqueries.PullCorrelatedFilter, subqueries.PullCorrelatedProjection,
	law("mark-to-semi"), law("mark-to-anti"), law("single-to-left"), law("left-to-product"))

var readable = []*engine.Phase{inline, unnest, coursePhase("merge projections", engine.TopDown, law("merge-projections"), law("remove-projection"))}

// Readable returns a plan of SQL as a teacher would write it in algebra. It turns subqueries into joins and merges
// projections, but optimizes nothing.
func Readable(ctx context.Context, plan algebra.Rel) (algebra.Rel, error) {
	return engine.Run(ctx, plan, readable, engine.Options{})
}

// coursePhase returns a phase that takes a division for one operator.
func coursePhase(name string, strategy engine.Strategy, rules ...engine.Rule) *engine.Phase {
	p := phase(name, strategy, rules...)
	p.Composite = course.Divisions
	return p
}

// textbookHomes returns the textbook's phases for rules that are named. There a law applies just as it is written.
var textbookHomes = sync.OnceValue(func() []*engine.Phase {
	return []*engine.Phase{
		phase("split selections", engine.TopDown, law("split-filter")),
		phase("push selections", engine.TopDown, law("swap-filters")),
		phase("reorder leaves", engine.TopDown, course.ReorderLeaves),
		textbook[len(textbook)-1],
	}
})
