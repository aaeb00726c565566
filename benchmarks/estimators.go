package benchmarks

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/rellab-db/rellab/adapter/memory"
	"github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/benchmarks/internal/joingraph"
	"github.com/rellab-db/rellab/benchmarks/internal/truth"
	"github.com/rellab-db/rellab/benchmarks/results"
	"github.com/rellab-db/rellab/benchmarks/subplan"
	"github.com/rellab-db/rellab/catalog"
	"github.com/rellab-db/rellab/internal/hashing"
	"github.com/rellab-db/rellab/internal/spelling"
	"github.com/rellab-db/rellab/stats"
	"github.com/rellab-db/rellab/vecexec"
	"github.com/rellab-db/rellab/vector"
)

// Estimator is an estimator to measure. [Named], [Own], [OfSubPlans] and [FromFile] make them.
type Estimator struct {
	Name string
	open func(*session) (stats.Factory, error)
	// needsCounts is set for one that answers from the true counts, and isTrue if it leaves them as they are.
	needsCounts, isTrue bool
	// system is set for another system's estimator.
	system string
	// statistics is set for one outside this process. It returns their time to build, and their size.
	statistics func(*session) (ms, bytes results.Number)
}

// Named returns a built-in estimator, or one that is registered with the DB:
//
//	default, textbook   those of SET estimator
//	postgres, duckdb    those of the other systems
//	true                the true counts
//	noisy, noisy:S      each true count times log-normal noise with σ = S (1)
//	sampling, sampling:N   the join of uniform samples of N rows of each table (10,000)
func Named(name string) Estimator {
	name = strings.ToLower(name)
	if slices.Contains(systemNames, name) {
		return estimatorOfSystem(name)
	}
	kind, text, given := strings.Cut(name, ":")
	return Estimator{Name: name, needsCounts: kind == "true" || kind == "noisy", isTrue: name == "true", open: func(s *session) (stats.Factory, error) {
		usual, takesNumber := map[string]float64{"noisy": 1, "sampling": 10_000}[kind]
		number, err := strconv.ParseFloat(text, 64)
		switch {
		case name == "true":
			return s.truth(), nil
		case takesNumber && !given:
			number = usual
		case takesNumber && (err != nil || !(number > 0) || math.IsInf(number, 0)):
			return nil, fmt.Errorf("the estimator %s takes a positive number, as in %s:%g", name, kind, usual)
		}
		switch kind {
		case "noisy":
			return s.noisy(number), nil
		case "sampling":
			return s.sampling(number), nil
		}
		factory, err := s.db.Estimator(name)
		if errors.As(err, new(*spelling.UnknownError)) {
			err = unknown("estimator", name, []string{"default", "textbook", "pessimistic", "sampling", "true", "noisy", "postgres", "duckdb"})
		}
		return factory, err
	}}
}

// Own returns a user's estimator, which is asked about every operator as one of [rellab.DB.RegisterEstimator] is.
func Own(name string, factory stats.Factory) Estimator {
	return Estimator{Name: name, open: func(*session) (stats.Factory, error) { return factory, nil }}
}

// OfSubPlans returns a user's estimator that is asked only about connected joins of tables. The default estimator does the rest.
func OfSubPlans(name string, rows func(subplan.SubPlan) float64) Estimator {
	return Estimator{Name: name, open: func(s *session) (stats.Factory, error) {
		return s.factoryOf(func(context.Context) joingraph.Func {
			return func(p joingraph.SubPlan) (float64, bool) {
				if !joinsTables(p) {
					return 0, false
				}
				return rows(p), true
			}
		}), nil
	}}
}

func joinsTables(p joingraph.SubPlan) bool {
	for i := range p.Set.All() {
		if !algebra.Is[*algebra.Scan](p.Graph.Inputs[i]) {
			return false
		}
	}
	return true
}

// factoryOf returns the estimator that asks a function of sub-plans, and falls back on the default estimator.
func (s *session) factoryOf(source func(context.Context) joingraph.Func) stats.Factory {
	return func(ctx context.Context, cache *stats.Cache) stats.Estimator {
		return joingraph.NewEstimator(&s.namer, source(ctx), stats.NewEstimator(ctx, cache))
	}
}

// askingOnce returns an estimator that asks a slow source about each sub-plan of a query only once. A planning that gets a
// stored answer is still charged the time that the answer took, by way of [session.recalled].
func (s *session) askingOnce(ask func(joingraph.SubPlan) (float64, error)) stats.Factory {
	type answer struct {
		rows float64
		err  error
		took time.Duration
	}
	var of *query
	var answers map[joingraph.Key]answer
	return s.factoryOf(func(ctx context.Context) joingraph.Func {
		charged := make(map[joingraph.Key]bool)
		if of != s.current {
			of, answers = s.current, make(map[joingraph.Key]answer)
		}
		return func(p joingraph.SubPlan) (float64, bool) {
			key := p.Key()
			a, isKnown := answers[key]
			if !joinsTables(p) || !isKnown && ctx.Err() != nil {
				return 0, false
			} else if !isKnown {
				elapsed := s.stopwatch()
				a.rows, a.err = ask(p)
				a.took = elapsed()
				answers[key] = a
			} else if !charged[key] {
				s.recalled += a.took
			}
			charged[key] = true
			return orAbort(a.rows, a.err), true
		}
	})
}

// stopwatch returns a function that tells the time from now on, without that in which a program started.
func (s *session) stopwatch() func() time.Duration {
	start, startups := time.Now(), s.startups
	return func() time.Duration { return time.Since(start) - (s.startups - startups) }
}

func (s *session) truth() stats.Factory { return s.factoryOf(s.counter.Func) }

// noisy seeds the noise with the sub-plan's key, so that a sub-plan always gets the same estimate.
func (s *session) noisy(deviation float64) stats.Factory {
	return s.factoryOf(func(ctx context.Context) joingraph.Func {
		count := s.counter.Func(ctx)
		return func(p joingraph.SubPlan) (float64, bool) {
			rows, known := count(p)
			key := p.Key()
			return max(1, rows) * math.Exp(deviation*rand.New(rand.NewPCG(key[0]^s.Seed, key[1])).NormFloat64()), known
		}
	})
}

// sampler keeps a sample for each alias of each table, so that a table which joins itself has two.
type sampler struct {
	*session
	size    float64
	samples map[sampleOf]sample
}

type sampleOf struct {
	table *catalog.Table
	alias string
}

type sample struct {
	table *catalog.Table
	// scale is the number of rows that each sampled row represents.
	scale float64
}

// sampledGraph is a graph over samples, with the scale of each input.
type sampledGraph struct {
	*joingraph.Graph
	scales []float64
	guess  func(stats.InputSet) float64
}

// sampling joins the samples. If their join is empty, it takes the textbook's estimate, capped at what one sampled row represents.
func (s *session) sampling(size float64) stats.Factory {
	sampler := &sampler{s, size, make(map[sampleOf]sample)}
	return s.factoryOf(func(ctx context.Context) joingraph.Func {
		counter := &truth.Counter{Statistics: s.db.Statistics(), Options: s.execution}
		graphs := make(map[*joingraph.Graph]sampledGraph)
		return func(p joingraph.SubPlan) (float64, bool) {
			g, known := graphs[p.Graph]
			if !known {
				g = sampler.graph(ctx, p.Graph)
				graphs[p.Graph] = g
			}
			if g.Graph == nil || !joinsTables(p) {
				return 0, false
			}
			rows, err := counter.Count(ctx, joingraph.SubPlan{Graph: g.Graph, Set: p.Set})
			scale := 1.0
			for i := range p.Set.All() {
				scale *= g.scales[i]
			}
			if rows == 0 && scale > 1 {
				return min(scale, g.guess(p.Set)), err == nil
			}
			return rows * scale, err == nil
		}
	})
}

// graph returns the same join over samples. Its Graph is nil if a table cannot be read.
func (s *sampler) graph(ctx context.Context, whole *joingraph.Graph) (g sampledGraph) {
	j := stats.InnerJoin{Where: whole.Where}
	for _, input := range whole.Inputs {
		scale := 1.0
		if scan, ok := input.(*algebra.Scan); ok {
			drawn, err := s.draw(ctx, sampleOf{scan.Table, scan.Alias})
			if err != nil {
				return g
			}
			input, scale = scanOf(drawn.table, scan), drawn.scale
		}
		j.Inputs = append(j.Inputs, input)
		g.scales = append(g.scales, scale)
	}
	g.Graph = s.namer.Graph(j)
	g.guess = whole.Ask(stats.NewTextbook(ctx, s.db.Statistics()))
	return g
}

func (s *sampler) draw(ctx context.Context, of sampleOf) (sample, error) {
	rows := s.db.Statistics().Of(ctx, of.table).Rows
	if drawn, known := s.samples[of]; known {
		return drawn, nil
	} else if rows <= s.size {
		return sample{of.table, 1}, nil
	}
	var chunks []*vector.Chunk
	kept := 0
	plan := algebra.NewSample(algebra.NewScan(of.table, of.alias, new(algebra.IDs)), s.size/rows, s.Seed^hashing.Text(of.alias))
	err := vecexec.Run(ctx, plan, s.execution, func(chunk *vector.Chunk) error {
		chunks = append(chunks, chunk)
		kept += chunk.Len
		return nil
	})
	if err != nil {
		return sample{}, err
	}
	table, err := memory.FromChunks(of.table.Name, of.table.Fields(), chunks...)
	if err == nil {
		s.samples[of] = sample{table, rows / float64(max(1, kept))}
	}
	return s.samples[of], err
}
