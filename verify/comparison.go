package verify

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/internal/slice"
	"github.com/rellab-db/rellab/verify/internal/refute"
)

// Comparison is a [CheckAnswer] in steps, for a caller that shares one budget out among many answers.
type Comparison struct {
	plans [2]algebra.Rel
	rules refute.Rules
	// search is nil once no more work can change the report.
	search *refute.Search
	report Report
	// large has the databases that wait for the end of the search.
	large []Database
	// timeLeft is what remains of the options' Time.
	timeLeft time.Duration
}

// BeginCheck takes the first step of [CheckAnswer]: the small ones of the options' Databases, a short search, and the proof.
func BeginCheck(ctx context.Context, solution, answer algebra.Rel, options Options) (*Comparison, error) {
	return begin(ctx, [...]algebra.Rel{solution, answer}, options, rulesOf(solution, options))
}

func begin(ctx context.Context, plans [2]algebra.Rel, options Options, rules refute.Rules) (_ *Comparison, err error) {
	c := &Comparison{plans: plans, rules: rules, report: Report{Verdict: NotRefuted, Setup: []string{}}, timeLeft: cmp.Or(options.Time, DefaultTime)}
	if c.search, err = newSearch(ctx, plans, rules); err != nil {
		return nil, err
	}
	var small []Database
	c.large, small = slice.Partition(options.Databases, isLarge)
	c.step(ctx, func(ctx context.Context) *refute.Counterexample {
		found := c.firstWithin(ctx, small)
		if found == nil {
			found = c.search.Run(ctx, firstWork)
		}
		if found == nil && isProved(ctx, plans, c.search.Plans, rules) {
			c.report.Verdict = Proved
		}
		return found
	})
	// A proof holds only for the databases on which both plans work.
	if c.report.Verdict == Proved && !mayFailAlone(plans, rules) {
		c.search = nil
	}
	return c, ctx.Err()
}

// IsOpen reports whether more work may still refute the answer.
func (c *Comparison) IsOpen() bool { return c.search != nil }

// Report returns the verdict so far.
func (c *Comparison) Report() *Report { return new(c.report) }

// Try runs an open comparison on some more databases.
func (c *Comparison) Try(ctx context.Context, databases ...Database) {
	c.step(ctx, func(ctx context.Context) *refute.Counterexample { return c.firstWithin(ctx, databases) })
}

// Search goes on with an open comparison for some effort, as in [Options], and then tries the large databases.
func (c *Comparison) Search(ctx context.Context, effort float64) {
	c.step(ctx, func(ctx context.Context) *refute.Counterexample {
		return c.search.Run(ctx, int(effort*allWork)-firstWork)
	})
	c.Try(ctx, c.large...)
	c.large = nil
}

func (c *Comparison) firstWithin(ctx context.Context, databases []Database) (found *refute.Counterexample) {
	for i := 0; i < len(databases) && found == nil; i++ {
		found = c.search.Try(ctx, databases[i])
	}
	return found
}

// step does some work on an open comparison in the time that is left, and brings the report up to date.
func (c *Comparison) step(ctx context.Context, work func(context.Context) *refute.Counterexample) {
	if !c.IsOpen() {
		return
	}
	deadline := time.Now().Add(c.timeLeft)
	ctx, cancel := context.WithDeadline(ctx, deadline)
	defer cancel()
	found, report := work(ctx), &c.report
	if found != nil && c.rules.Plausible {
		found, report.NeedsNull = c.search.WithoutNulls(ctx, found, firstWork)
	}
	c.timeLeft = time.Until(deadline)
	report.Tried, report.IsCut, report.Reason, report.Obstacle = c.search.Tried, ctx.Err() != nil, "", ""
	if found != nil {
		report.refute(found, c.plans)
		c.search = nil
	} else if report.Verdict == NotRefuted {
		report.Reason = cmp.Or(unknownOperator(c.plans[0]), unknownOperator(c.plans[1]))
		if err := c.search.Obstacle(); err != nil {
			report.Obstacle = err.Error()
		}
	}
}

// isLarge reports whether a database may take longer to run on, or to shrink, than the search does.
func isLarge(database Database) bool {
	return slices.ContainsFunc(database, func(table Content) bool { return table.Rows.Len > 1000 })
}
