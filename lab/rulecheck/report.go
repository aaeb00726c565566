package rulecheck

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/internal/logical"
	"github.com/rellab-db/rellab/rewrite/engine"
)

// Report is what came of testing a rule.
type Report struct {
	Rule engine.Rule
	// Plans is the number of plans on which the rule fired, and Runs that of databases in all. With no plans, nothing was tested.
	Plans, Runs int
	// Counterexample is the smallest that was found, or nil.
	Counterexample *Counterexample
}

// Counterexample is a plan and a database on which a rule is wrong.
type Counterexample struct {
	// Setup is the SQL statements that make the database.
	Setup []string
	// Before is the plan, and After what the rule made of it: nil if the rule panicked.
	Before, After algebra.Rel
	// Want and Got are their rows.
	Want, Got []string
	// Err is set in place of Got if After is not valid, or fails.
	Err error

	rows int
}

func (c *Counterexample) size() int {
	return c.rows + len(c.Setup) + 2*logical.Size(c.Before)
}

func (r Report) String() string {
	switch {
	case r.Counterexample != nil:
		return fmt.Sprintf("%s: UNSOUND\n%s", r.Rule.Name, r.Counterexample)
	case r.Plans == 0:
		return r.Rule.Name + ": not tested, since it fired on no plan"
	}
	return fmt.Sprintf("%s: ok, on %d plans and %d databases", r.Rule.Name, r.Plans, r.Runs)
}

func (c *Counterexample) String() string {
	rows := func(rows []string) string { return "gives " + cmp.Or(strings.Join(rows, " "), "no rows") }
	text := strings.Join(c.Setup, "\n") + "\nThe plan\n" + algebra.Format(c.Before)
	switch {
	case c.After == nil:
		return text + c.Err.Error()
	case c.Err != nil:
		return text + "becomes\n" + algebra.Format(c.After) + "which fails: " + c.Err.Error()
	}
	return text + rows(c.Want) + ", but\n" + algebra.Format(c.After) + rows(c.Got)
}
