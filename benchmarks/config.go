package benchmarks

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/rellab-db/rellab/benchmarks/results"
	"github.com/rellab-db/rellab/benchmarks/workload"
	"github.com/rellab-db/rellab/cost"
	"github.com/rellab-db/rellab/internal/slice"
	"github.com/rellab-db/rellab/internal/spelling"
	"github.com/rellab-db/rellab/rewrite"
	"github.com/rellab-db/rellab/rewrite/joinorder"
	"github.com/rellab-db/rellab/verify/laws"
)

// Config says what to measure. Only Queries is required: a zero field has the default that its comment names.
type Config struct {
	Queries []workload.Query
	// Each query is planned in every combination of these four. The defaults are the estimators default,
	// textbook and true; the enumerators default, greedy and left-deep; the calibrated costs; and all rules.
	Estimators  []Estimator
	Enumerators []Enumerator
	CostModels  []CostModel
	RuleSets    []RuleSet
	// Programs are further estimators, enumerators and cost models.
	Programs []Program
	// Training has queries whose labelled sub-plans the programs may learn from.
	Training []workload.Query
	// Messages, if set, takes what the programs write to their standard error.
	Messages io.Writer
	// RunOn names the other systems that run each plan too: postgres and duckdb.
	RunOn []string
	// Postgres is the URL of a server. By default a private one is started. DuckDB is the path of its program.
	Postgres, DuckDB string
	// Indexes says which the other systems get (AllKeys).
	Indexes Indexes
	// Inserts is a script that changes the DB's tables after the run. The estimates are then measured again.
	Inserts string
	// Laws are added to every rule set. One that names a law in Without shows what the law is worth.
	Laws []*laws.Law
	// Aggregates says whether the plans that are timed may aggregate before they join.
	Aggregates Aggregates

	// Seed determines the random plans, noise, samples and generated data.
	Seed uint64
	// Each plan runs Warmup times (1), and is then timed Repeats times (5). A negative Warmup is none, and with negative Repeats no plan is run.
	Warmup, Repeats int
	// Samples is the number of random plans that each plan is ranked among (100). A negative number is none.
	Samples int
	// Timeout is for each planning and each run of a plan (10 s). A query's true counts may take ten times as long.
	Timeout time.Duration
	// MemoryLimit is in bytes, and Threads limits the threads of a plan. Their defaults are the executor's.
	MemoryLimit int64
	Threads     int
	// Diagram names the query of the plan diagram. By default it is the first of about five tables.
	Diagram string

	// Fill, if set, replaces each empty table with up to so many generated rows, on which the queries' joins are not empty.
	Fill int
	// KeepFiles makes every run read its files. By default they are read into memory once.
	KeepFiles bool
	// Data says in the report where the rows are from, and Generated that they are not real.
	Data      string
	Generated bool

	// Out is the folder for the results and the report. A run that was interrupted resumes from what it left there.
	Out string
	// Hints adds to Out each variant's queries with the hints of pg_hint_plan.
	Hints bool
	// Cache is the folder in which true counts are kept between runs.
	Cache string
	// Progress, if set, is called after each query.
	Progress func(done, total int, last *results.Query)
}

// Enumerator is a way to search the join orders.
type Enumerator struct {
	Name string
	// Enumerate is nil for the memo.
	Enumerate joinorder.Enumerator
}

// EnumeratorNamed returns the memo, or an enumerator of SET join_order. seed is for the one that is random.
func EnumeratorNamed(name string, seed uint64) (Enumerator, error) {
	const samples = 100
	all := maps.Clone(joinorder.Enumerators)
	all["memo"], all["random"] = nil, joinorder.Random(seed, samples)
	enumerate, known := all[strings.ToLower(name)]
	if !known {
		return Enumerator{}, unknown("enumerator", name, slices.Sorted(maps.Keys(all)))
	}
	return Enumerator{strings.ToLower(name), enumerate}, nil
}

func unknown(kind, name string, names []string) error {
	return fmt.Errorf("%w (there are %s)", spelling.Unknown(kind, name, "", names), strings.Join(names, ", "))
}

// CostModel is a way to cost plans.
type CostModel struct {
	Name string
	// Cost is nil for the DB's own costs, which SET cost_weights calibrates, and for the model textbook.
	Cost cost.Func
}

// CostModelNamed returns the cost model calibrated, cout or textbook.
func CostModelNamed(name string) (CostModel, error) {
	switch strings.ReplaceAll(strings.ToLower(name), "_", "") {
	case results.UsualCostModel, "default":
		return CostModel{Name: results.UsualCostModel}, nil
	case "cout":
		return CostModel{"cout", cost.COut}, nil
	case textbookCosts:
		return CostModel{Name: textbookCosts}, nil
	}
	return CostModel{}, unknown("cost model", name, []string{results.UsualCostModel, "cout", textbookCosts})
}

// textbookCosts names the model that counts pages.
const textbookCosts = "textbook"

// Aggregates says what to do with the rules that move aggregates below joins. They can make a count over a join
// take the same short time under any join order, which hides what a benchmark of join orders wants to see.
// The p-error, the regret and the rank are always those of the plan without them.
type Aggregates string

// The choices.
const (
	// Auto is Keep, except for a query whose best order still joins over 50 million rows. It is Push if a rule set lacks one of those rules.
	Auto Aggregates = "auto"
	// Keep runs every join in full.
	Keep Aggregates = "keep"
	// Push leaves the choice to the optimizer, as a query outside a benchmark does.
	Push Aggregates = "push"
)

// chooseVariants fills in the usual variants, and adds those of the programs and of the other systems.
func (c *Config) chooseVariants() (programs []*program, err error) {
	if c.Estimators == nil {
		c.Estimators = []Estimator{Named("default"), Named("textbook"), Named("true")}
	}
	if c.Enumerators == nil {
		c.Enumerators = []Enumerator{{"default", joinorder.Adaptive}, {"greedy", joinorder.Greedy}, {"left-deep", joinorder.LeftDeep}}
	}
	if c.CostModels == nil {
		c.CostModels = []CostModel{{Name: results.UsualCostModel}}
	}
	if c.RuleSets == nil {
		c.RuleSets = []RuleSet{Without()}
	}
	c.Estimators, c.Enumerators, c.CostModels = slices.Clip(c.Estimators), slices.Clip(c.Enumerators), slices.Clip(c.CostModels)
	for i, name := range c.RunOn {
		if !slices.Contains(systemNames, name) {
			return nil, unknown("system", name, systemNames)
		} else if slices.Contains(c.RunOn[:i], name) {
			return nil, fmt.Errorf("the system %s is named twice", name)
		} else if !slices.ContainsFunc(c.Estimators, func(e Estimator) bool { return e.system == name }) {
			c.Estimators = append(c.Estimators, Named(name))
		}
	}
	for name, given := range map[string]string{"postgres": c.Postgres, "duckdb": c.DuckDB} {
		if given != "" && !slices.ContainsFunc(c.Estimators, func(e Estimator) bool { return e.system == name }) {
			return nil, fmt.Errorf("--%s says where the system is, but nothing uses it; add --run-on %[1]s, or --estimator %[1]s", name)
		}
	}
	return c.addPrograms()
}

// complete fills in the other defaults, and checks the rest.
func (c *Config) complete() error {
	const maxRuns, maxThreads = 10_000, 1024
	c.Aggregates = cmp.Or(c.Aggregates, Auto)
	c.Timeout = cmp.Or(c.Timeout, 10*time.Second)
	c.Warmup = max(0, cmp.Or(c.Warmup, 1))
	c.Repeats = max(0, cmp.Or(c.Repeats, 5))
	c.Indexes = cmp.Or(c.Indexes, AllKeys)
	c.Samples = max(0, cmp.Or(c.Samples, 100))
	c.RuleSets = slices.Clone(c.RuleSets)
	for i := range c.RuleSets {
		set := &c.RuleSets[i]
		set.Extra = slices.Concat(set.Extra, laws.Rules(c.Laws))
		var err error
		if set.Without, err = withTopicsSpelledOut(set.Without); err != nil {
			return err
		} else if err := (rewrite.Optimizer{Extra: set.Extra}).Check(set.disabled()...); err != nil {
			return err
		}
		if c.Aggregates == Auto && slices.ContainsFunc(set.Without, func(rule string) bool { return slices.Contains(pushingRules, rule) }) {
			c.Aggregates = Push
		}
	}
	switch {
	case !slices.Contains([]Aggregates{Auto, Keep, Push}, c.Aggregates):
		return unknown("choice for aggregates", string(c.Aggregates), []string{string(Auto), string(Keep), string(Push)})
	case !slices.Contains([]Indexes{NoIndexes, PrimaryKeys, AllKeys}, c.Indexes):
		return unknown("choice of indexes", string(c.Indexes), []string{string(NoIndexes), string(PrimaryKeys), string(AllKeys)})
	case max(c.Repeats, c.Warmup, c.Samples) > maxRuns:
		return fmt.Errorf("there must be at most %d repeats, warm-up runs and samples", maxRuns)
	case c.Timeout < 0 || c.MemoryLimit < 0 || c.Threads < 0 || c.Threads > maxThreads:
		return fmt.Errorf("the timeout and the memory limit must be positive, and the threads from 1 to %d", maxThreads)
	case c.Fill > 0 && (len(c.Training) > 0 || c.Inserts != ""):
		return errors.New("--fill makes rows for the workload's queries alone, so --train and --inserts would find the tables empty")
	case c.Diagram != "" && !slices.Contains(c.queryNames(), c.Diagram):
		return spelling.Unknown("query", c.Diagram, " for the diagram", c.queryNames())
	}
	names := c.names()
	return errors.Join(
		checkNames("query", c.queryNames()), checkNames("estimator", names.Estimators), checkNames("enumerator", names.Enumerators),
		checkNames("cost model", names.CostModels), checkNames("rule set", names.RuleSets))
}

func (c *Config) queryNames() []string {
	return slice.Map(c.Queries, func(q workload.Query) string { return q.Name })
}

// names returns a setup with only the names of the variants.
func (c *Config) names() results.Setup {
	return results.Setup{
		Estimators:  slice.Map(c.Estimators, func(e Estimator) string { return e.Name }),
		Enumerators: slice.Map(c.Enumerators, func(e Enumerator) string { return e.Name }),
		CostModels:  slice.Map(c.CostModels, func(m CostModel) string { return m.Name }),
		RunOn:       c.RunOn,
		RuleSets:    slice.Map(c.RuleSets, func(s RuleSet) string { return s.Name }),
	}
}

func checkNames(kind string, names []string) error {
	if len(names) == 0 {
		return fmt.Errorf("a benchmark needs at least one %s", kind)
	}
	seen := make(map[string]bool)
	for _, name := range names {
		if name == "" || seen[name] {
			return fmt.Errorf("each %s needs a name of its own, which %q is not", kind, name)
		}
		seen[name] = true
	}
	return nil
}
