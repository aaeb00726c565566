package truth

import (
	"context"
	"slices"

	"github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/benchmarks/internal/joingraph"
	"github.com/rellab-db/rellab/cost"
	"github.com/rellab-db/rellab/rewrite"
	"github.com/rellab-db/rellab/rewrite/engine"
	"github.com/rellab-db/rellab/stats"
	"github.com/rellab-db/rellab/vecexec"
	"github.com/rellab-db/rellab/vector"
)

// Counter counts the rows of sub-plans. It belongs to one goroutine. The zero Counter is ready.
type Counter struct {
	// Cache has the counts that are known, and gets the new ones.
	Cache Cache
	// Statistics, if set, are those by which the executor's plans are chosen, and Options how they are run.
	Statistics *stats.Cache
	Options    vecexec.Options

	// The work that sub-plans share, and its size.
	inputs   map[joingraph.Key]*input
	messages map[joingraph.Key]*message
	texts    *vector.TextSet
	bytes    int
}

// maxSharedBytes is the size at which the shared work is dropped, to be done again where it is needed.
const maxSharedBytes = 512 << 20

// Count returns the cardinality of a sub-plan. The number is exact up to 2⁵³, and rounded beyond.
func (c *Counter) Count(ctx context.Context, s joingraph.SubPlan) (float64, error) {
	key := s.Key()
	if rows, known := c.Cache.counts[key]; known {
		return rows, nil
	}
	if err := ctx.Err(); err != nil {
		return 0, err
	}
	if c.inputs == nil || c.bytes > maxSharedBytes {
		c.inputs = make(map[joingraph.Key]*input)
		c.messages = make(map[joingraph.Key]*message)
		c.texts, c.bytes = new(vector.TextSet), 0
	}
	rows, err := c.count(ctx, s)
	if err == nil {
		c.Cache.add(key, rows)
	}
	return rows, err
}

// Func returns Count in the form that an estimator takes. It reports a sub-plan that cannot be counted as unknown.
func (c *Counter) Func(ctx context.Context) joingraph.Func {
	return func(s joingraph.SubPlan) (float64, bool) {
		rows, err := c.Count(ctx, s)
		return rows, err == nil
	}
}

func (c *Counter) count(ctx context.Context, s joingraph.SubPlan) (float64, error) {
	if s.Joins() == 0 && algebra.Is[*algebra.Scan](s.Graph.Inputs[s.Set.First()]) {
		loaded, err := c.input(ctx, s)
		if err != nil {
			return 0, err
		}
		return float64(loaded.rows), nil
	}
	if !joinsByClasses(s) {
		return c.countByRunning(ctx, s)
	} else if center := centerOf(s); center != nil {
		messages, err := c.messagesTo(ctx, s, center)
		if err != nil {
			return 0, err
		}
		return matches(messages), nil
	}
	for input := range s.Set.All() {
		part := joingraph.SubPlan{Graph: s.Graph, Set: s.Set.Minus(stats.SetOfInputs(input))}
		if rows, known := c.Cache.counts[part.Key()]; known && rows == 0 {
			return 0, nil
		}
	}
	return c.countCyclic(ctx, s)
}

func (c *Counter) countByRunning(ctx context.Context, s joingraph.SubPlan) (rows float64, err error) {
	err = c.run(ctx, s.Counting(), func(chunk *vector.Chunk) error {
		if chunk.Len > 0 {
			rows = float64(chunk.Columns[0].Int(0))
		}
		return nil
	})
	return rows, err
}

// joinsByClasses reports whether a sub-plan is connected, and all its join predicates are equalities of columns.
func joinsByClasses(s joingraph.SubPlan) bool {
	joinsOtherwise := func(p joingraph.Predicate) bool { return p.Inputs.Len() > 1 && p.Inputs.SubsetOf(&s.Set) }
	isMixed := func(class joingraph.Class) bool {
		return class.Inputs.Intersect(s.Set).Len() > 1 && slices.ContainsFunc(class.Members, func(m joingraph.Member) bool { return isInt(m) != isInt(class.Members[0]) })
	}
	return s.Joins() > 0 && !slices.ContainsFunc(s.Graph.Predicates, joinsOtherwise) && !slices.ContainsFunc(s.Graph.Classes, isMixed) && len(s.Components()) == 1
}

// centerOf returns the class that links the most inputs, if the inputs and the classes form a tree, and else nil.
func centerOf(s joingraph.SubPlan) (center *joingraph.Class) {
	links, most := 0, 1
	for i := range s.Graph.Classes {
		class := &s.Graph.Classes[i]
		linked := class.Inputs.Intersect(s.Set).Len()
		links += max(0, linked-1)
		if linked > most {
			center, most = class, linked
		}
	}
	if links != s.Joins() {
		return nil
	}
	return center
}

func (c *Counter) run(ctx context.Context, plan algebra.Rel, emit func(*vector.Chunk) error) (err error) {
	if c.Statistics == nil {
		c.Statistics = new(stats.Cache)
	}
	options := engine.Options{Costs: cost.NewModel(stats.NewEstimator(ctx, c.Statistics))}
	plan, err = rewrite.Optimize(ctx, plan, options)
	if err != nil {
		return err
	}
	return vecexec.Run(ctx, plan, c.Options, emit)
}
