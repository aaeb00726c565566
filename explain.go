package rellab

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/internal/explain"
	"github.com/rellab-db/rellab/internal/logical"
	"github.com/rellab-db/rellab/internal/matview"
	"github.com/rellab-db/rellab/internal/spelling"
	rb "github.com/rellab-db/rellab/relbuilder"
	"github.com/rellab-db/rellab/rewrite"
	"github.com/rellab-db/rellab/rewrite/engine"
	"github.com/rellab-db/rellab/rewrite/joinorder"
	"github.com/rellab-db/rellab/sqlfront"
	"github.com/rellab-db/rellab/sqlfront/ast"
	"github.com/rellab-db/rellab/stats"
	"github.com/rellab-db/rellab/vecexec"
	"github.com/rellab-db/rellab/vector"
)

// Stage is a point on a query's way from text to rows.
type Stage string

// The stages, in order. The first two exist only for SQL.
const (
	// AST is the syntax tree.
	AST Stage = "ast"
	// Validated is the SQL with every column qualified.
	Validated Stage = "validated"
	// Logical is the plan as it was written.
	Logical Stage = "logical"
	// Optimized is the plan after rewriting.
	Optimized Stage = "optimized"
	// Physical is that plan with its join methods and estimated rows.
	Physical Stage = "physical"
)

// ExplainOptions say what to show. The zero value is the physical plan as text.
type ExplainOptions struct {
	Stage Stage
	// Format is "text", "json", "dot", "svg", "algebra", "latex" or "go". In JSON each operator has "op", "est_rows" and "inputs".
	Format string
	// Analyze runs the plan, and adds each operator's true number of rows and its time: "rows" and "time_ms".
	Analyze bool
	// Profile is Analyze with the runtime filters on, as in an ordinary run. The rows are then those that each operator
	// really handled, and can be far fewer than its cardinality.
	Profile bool
	// Costs adds each operator's cost, and what that is made of.
	Costs bool
	// Subsets adds System R's table: the best plan that the join enumerator found for each subset of the tables.
	Subsets bool
	// Alternatives adds the plans that lost, with their costs, for each choice that the optimizer made by cost.
	Alternatives bool
	// Views adds, for each materialized view on the query's tables, whether the plan reads it, and if not why.
	Views bool
}

// Check fills in the defaults, and returns an error for options that do not exist or do not go together.
func (o *ExplainOptions) Check() error {
	o.Stage, o.Format = cmp.Or(o.Stage, Physical), cmp.Or(o.Format, "text")
	o.Analyze = o.Analyze || o.Profile
	switch {
	case !slices.Contains([]Stage{AST, Validated, Logical, Optimized, Physical}, o.Stage):
		return fmt.Errorf("no stage %q; there are ast, validated, logical, optimized and physical", o.Stage)
	case !slices.Contains(explain.Formats, o.Format):
		return fmt.Errorf("no format %q; there are %s", o.Format, strings.Join(explain.Formats, ", "))
	case o.Format != "text" && o.Format != "json" && (o.Stage == AST || o.Stage == Validated):
		return fmt.Errorf("the stage %s is no plan, so its formats are text and json", o.Stage)
	case o.Costs && (o.Stage == AST || o.Stage == Validated):
		return fmt.Errorf("the stage %s is no plan, so it has no costs", o.Stage)
	case (o.Subsets || o.Alternatives || o.Views) && o.Stage != Optimized && o.Stage != Physical:
		return fmt.Errorf("the optimizer has not run at the stage %s, so there is no search to show", o.Stage)
	case (o.Subsets || o.Alternatives || o.Views) && o.Format != "text" && o.Format != "json":
		return fmt.Errorf("the search is shown in the formats text and json, and not in %s", o.Format)
	case o.Analyze && (o.Stage == AST || o.Stage == Validated):
		return fmt.Errorf("the stage %s is no plan, so it cannot be analyzed", o.Stage)
	}
	return nil
}

// Explain shows the plan of a relation.
func (db *DB) Explain(ctx context.Context, relation rb.Rel, options ExplainOptions) (_ string, err error) {
	defer contain(&err)
	if err := options.Check(); err != nil {
		return "", err
	}
	if options.Stage == AST || options.Stage == Validated {
		return "", errors.New("only SQL has the stages ast and validated")
	}
	planning := db.planning(ctx)
	plan := explain.Plan{Physical: options.Stage == Physical, Profiled: options.Profile}
	if explainer, ok := planning.costs.Estimator.(stats.Explainer); ok {
		plan.Arithmetic = explainer.Arithmetic
	}
	plan.Root, err = db.buildToShow(ctx, relation)
	if err == nil && options.Stage == Logical && (options.Format == "algebra" || options.Format == "latex") {
		plan.Root, err = rewrite.Readable(ctx, plan.Root)
	}
	if err == nil {
		plan.Costs = planning.costs.Hinted(plan.Root)
		plan.Estimate = stats.EstimatorFunc(plan.Costs.Rows).Rows
		plan.ShowCosts, plan.CostDetails = options.Costs || plan.Physical && plan.Costs.PageIO != nil, options.Costs
	}
	if err == nil && options.Stage != Logical {
		plan.Search = explain.Search{Subsets: options.Subsets, Alternatives: options.Alternatives}
		if options.Views {
			plan.Search.Views = new(matview.Report)
			planning.views = db.store.Views.Reporting(plan.Search.Views)
		}
		plan.Root, err = planning.watch(ctx, logical.FixClock(plan.Root, time.Now()), db.settings.get(), &plan.Search)
	}
	if err == nil && options.Analyze {
		err = db.profile(ctx, &plan)
	}
	if err != nil {
		return "", err
	}
	return plan.As(options.Format)
}

// watch optimizes a plan, and records as much of the search as is asked for.
func (p planning) watch(ctx context.Context, plan algebra.Rel, s settings, search *explain.Search) (algebra.Rel, error) {
	if search.Alternatives {
		p.choices = func(choice engine.Choice) { search.Choices = append(search.Choices, choice) }
	}
	if search.Subsets || search.Alternatives {
		enumerate := s.rewriter.Enumerator
		if enumerate == nil {
			enumerate = joinorder.Adaptive
		}
		s.rewriter.Enumerator = joinorder.Tabulating(enumerate, func(t joinorder.Table) { search.Tables = append(search.Tables, t) })
	}
	return p.optimize(ctx, plan, s)
}

func (db *DB) profile(ctx context.Context, plan *explain.Plan) error {
	profile := &vecexec.Profile{AsRun: plan.Profiled}
	plan.Run = profile
	rows, err := db.start(ctx, plan.Root, nil, profile)
	if err != nil {
		return err
	}
	return rows.discard()
}

// Explain shows a stage of a query, or the syntax tree of any statement.
func (s *Statement) Explain(ctx context.Context, options ExplainOptions, args ...any) (string, error) {
	if s.algebra != nil {
		return s.db.Explain(ctx, *s.algebra, options)
	}
	lowering := &sqlfront.Lowering{Builder: s.db.Builder(), File: s.file, Dialect: s.Dialect, Args: args}
	return s.db.explainSQL(ctx, lowering, s.Statement, options)
}

func (db *DB) explainSQL(ctx context.Context, lowering *sqlfront.Lowering, statement ast.Statement, options ExplainOptions) (string, error) {
	if err := options.Check(); err != nil {
		return "", err
	}
	query, isQuery := statement.(*ast.Query)
	switch asJSON := options.Format == "json"; {
	case options.Stage == AST && asJSON:
		return explain.JSON(ast.Outline(statement))
	case options.Stage == AST:
		return ast.Outline(statement).String(), nil
	case !isQuery:
		return "", lowering.File.Errorf(statement.Pos(), "EXPLAIN of a statement that is no query is not supported")
	case options.Stage != Validated:
		return db.Explain(ctx, lowering.Query(query), options)
	}
	text, err := lowering.Validated(ctx, query)
	if err == nil && options.Format == "json" {
		return explain.JSON(map[string]string{"sql": text})
	}
	return text + "\n", err
}

// explainStatement runs EXPLAIN, whose result is one cell.
func (db *DB) explainStatement(ctx context.Context, lowering *sqlfront.Lowering, n *ast.Explain) (*Rows, error) {
	var options ExplainOptions
	for _, option := range n.Options {
		err := options.set(option.Name, strings.ToLower(option.Value))
		if err != nil {
			return nil, lowering.File.Errorf(option.Span, "%v", err)
		}
	}
	text, err := db.explainSQL(ctx, lowering, n.Statement, options)
	if err != nil {
		return nil, err
	}
	return oneCell("plan", vector.TextValue(strings.TrimSuffix(text, "\n"))), nil
}

func (o *ExplainOptions) set(name, value string) error {
	switches := map[string]*bool{"analyze": &o.Analyze, "profile": &o.Profile, "costs": &o.Costs, "subsets": &o.Subsets, "alternatives": &o.Alternatives, "views": &o.Views}
	switch {
	case name == "stage":
		o.Stage = Stage(value)
	case name == "format":
		o.Format = value
	case switches[name] != nil:
		on, err := vector.Parse(vector.Boolean, value)
		if err != nil {
			return err
		}
		*switches[name] = on.Bool()
	default:
		return spelling.Unknown("option", name, " of EXPLAIN", append([]string{"stage", "format"}, slices.Sorted(maps.Keys(switches))...))
	}
	return o.Check()
}
