// Package equiv finds out whether two queries give the same rows on every database
// that has their tables' columns and constraints.
//
// Results are compared as bags, column by column, and a database on which a query fails
// counts for nothing. docs/lab.md says what can be proved.
package equiv

import (
	"context"
	"time"

	rb "github.com/rellab-db/rellab/relbuilder"
	"github.com/rellab-db/rellab/verify"
)

// A check's answer is that of package verify.
type (
	// Report is a verdict with its grounds.
	Report = verify.Report
	// Verdict is the answer to "are they equivalent?".
	Verdict = verify.Verdict
	// Result is what a query gives on the counter-example.
	Result = verify.Result
	// Failure is a database on which only one query fails.
	Failure = verify.Failure
)

// The verdicts.
const (
	Proved     = verify.Proved
	Refuted    = verify.Refuted
	NotRefuted = verify.NotRefuted
)

// DefaultTime is enough for most exercises of a course.
const DefaultTime = 1800 * time.Millisecond

// Check compares two queries for at most some time. It reads none of their tables' rows.
func Check(ctx context.Context, a, b rb.Rel, most time.Duration) (*Report, error) {
	first, err := a.BuildContext(ctx)
	if err != nil {
		return nil, err
	}
	second, err := b.BuildContext(ctx)
	if err != nil {
		return nil, err
	}
	return verify.Equivalent(ctx, first, second, most)
}
