package grade

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"runtime"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/rellab-db/rellab"
	"github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/sqlfront/ast"
	"github.com/rellab-db/rellab/verify"
)

// Options say how answers are graded.
type Options struct {
	// Options has the budgets of each comparison. Its IgnoreOrder holds for all questions.
	verify.Options
	// Language, if it is set, is that in which every answer is read.
	Language rellab.Language
	// Progress, if it is set, is told how many of the steps are done. It is not called twice at once.
	Progress func(done, total int)
}

// query is an answer that can be run. Answers whose plans have the same shape share one.
type query struct {
	text     string
	language rellab.Language
	syntax   ast.Statement
	plan     algebra.Rel
	shape    algebra.Rel
	check    *verify.Comparison
	err      error
	// failing has the positions of the question's counter-examples that refute it.
	failing []int
	// hint names the clause in which a single change makes it right, if there is one.
	hint string
}

// grading is the work on one question.
type grading struct {
	*Question
	db      *rellab.DB
	options verify.Options
	queries []*query
	shapes  shapes
	// pool has the different counter-examples of all answers.
	pool []verify.Database
}

// Grade grades some submissions. It first compares each answer with the solution. Each counter-example is then tried on
// all answers to that question, which may refute more of them, and tells which fail alike.
func (a *Assignment) Grade(ctx context.Context, submissions []*Submission, options Options) (*Results, error) {
	results := &Results{Title: a.Title, assignment: a}
	gradings := make([]*grading, len(a.Questions))
	for i, q := range a.Questions {
		gradings[i] = &grading{Question: q, db: a.DB, options: q.options(options.Options)}
	}
	for _, submission := range submissions {
		student := &Student{Name: submission.Student, Ignored: submission.Ignored}
		for i, answer := range submission.Answers {
			student.Marks = append(student.Marks, gradings[i].read(ctx, answer, options.Language))
		}
		results.Students = append(results.Students, student)
	}
	steps := &steps{report: options.Progress}
	for _, g := range gradings {
		steps.total += 3 * len(g.queries)
	}
	steps.inRounds(ctx, gradings, (*grading).compare)
	effort := sharedEffort(gradings) * cmp.Or(options.Effort, 1)
	steps.inRounds(ctx, gradings, func(g *grading, ctx context.Context, q *query) { g.search(ctx, q, effort) })
	steps.forEach(ctx, gradings, 0, steps.total, (*grading).screen)
	for _, student := range results.Students {
		for _, mark := range student.Marks {
			mark.conclude()
			student.Points, student.Possible = sum(student.Points, mark.Points), sum(student.Possible, mark.Possible)
		}
	}
	return results, ctx.Err()
}

// sum adds points as decimals, so that 0.1 and 0.2 make 0.3.
func sum(a, b float64) float64 { return math.Round((a+b)*1e9) / 1e9 }

// steps runs the steps of all gradings on all cores, and counts them.
type steps struct {
	sync.Mutex
	done, total int
	report      func(done, total int)
}

// inRounds takes a step for all queries. Most wrong answers fall to the counter-examples of earlier ones, and rounds of a
// fixed size keep that the same on every run.
func (s *steps) inRounds(ctx context.Context, gradings []*grading, step func(*grading, context.Context, *query)) {
	const round = 12
	for from := 0; slices.ContainsFunc(gradings, func(g *grading) bool { return from < len(g.queries) }); from += round {
		s.forEach(ctx, gradings, from, from+round, step)
	}
}

// forEach takes a step for the queries at some positions, and then gathers their counter-examples.
func (s *steps) forEach(ctx context.Context, gradings []*grading, from, to int, step func(*grading, context.Context, *query)) {
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for _, g := range gradings {
		for _, q := range g.queries[min(from, len(g.queries)):min(to, len(g.queries))] {
			group.Go(func() error {
				defer s.count()
				defer func() { // One answer must not cost the grades of all.
					if cause := recover(); cause != nil {
						q.err = fmt.Errorf("internal error: %v", cause)
					}
				}()
				if q.err == nil && ctx.Err() == nil {
					step(g, ctx, q)
				}
				return nil
			})
		}
	}
	_ = group.Wait() // A step keeps its error with its query.
	for _, g := range gradings {
		g.gather()
	}
}

func (s *steps) count() {
	s.Lock()
	defer s.Unlock()
	if s.done++; s.report != nil {
		s.report(s.done, s.total)
	}
}

// read returns the mark of an answer as far as it follows from the text.
func (g *grading) read(ctx context.Context, answer Answer, language rellab.Language) *Mark {
	mark := &Mark{Question: g.Name, File: answer.File, Possible: g.Points, answer: strings.Trim(answer.Text, "\r\n"), question: g.Question}
	if answer.File == "" {
		mark.Verdict, mark.Feedback = Missing, "No answer was found."
		return mark
	}
	q, err := parse(ctx, g.db, language, answer)
	if err != nil {
		mark.Verdict, mark.Error = Error, err.Error()
	} else if err = g.checkRules(ctx, q); err != nil {
		mark.Verdict, mark.Error = Forbidden, err.Error()
	} else {
		q.shape = g.shapes.of(q.plan)
		known := slices.IndexFunc(g.queries, func(other *query) bool {
			return other.language == q.language && algebra.Identical(other.shape, q.shape)
		})
		if known < 0 {
			known, g.queries = len(g.queries), append(g.queries, q)
		}
		mark.query, mark.columns = g.queries[known], algebra.Fields(q.plan.Props().Output)
	}
	return mark
}

func parse(ctx context.Context, db *rellab.DB, language rellab.Language, answer Answer) (*query, error) {
	if answer.Err != nil {
		return nil, answer.Err
	}
	script, err := db.PrepareIn(ctx, language, answer.File, answer.Text)
	if err != nil {
		return nil, err
	} else if script = withoutViews(script); len(script) != 1 {
		return nil, fmt.Errorf("%s: expected one query, found %d statements", answer.File, len(script))
	}
	q := &query{text: answer.Text, language: script[0].Language(), syntax: script[0].Statement}
	q.plan, err = script[0].Relation().BuildContext(ctx)
	return q, err
}

// withoutViews moves the views that a script creates into a WITH clause of its query, so that no answer changes the schema.
func withoutViews(script rellab.Script) (rest rellab.Script) {
	var views []*ast.CTE
	for _, statement := range script {
		switch n := statement.Statement.(type) {
		case *ast.CreateView:
			views = append(views, &ast.CTE{Span: n.Span, Name: n.Name[len(n.Name)-1], Columns: n.Columns, Query: n.Query})
			continue
		case *ast.Drop:
			if n.Kind == "VIEW" {
				continue
			}
		case *ast.Query:
			if views != nil {
				statement.Statement = &ast.Query{Span: n.Span, With: views, Body: n}
			}
		}
		rest = append(rest, statement)
	}
	if rest == nil {
		return script
	}
	return rest
}

func (g *grading) checkRules(ctx context.Context, q *query) error {
	if g.Language != "" && q.language != g.Language {
		return errors.New("the answer must be in " + map[rellab.Language]string{rellab.SQL: "SQL", rellab.Algebra: "relational algebra"}[g.Language])
	}
	for _, name := range g.Forbidden {
		if q.uses(ctx, g.db, name) {
			return fmt.Errorf("the answer uses %q, which this question forbids", name)
		}
	}
	return nil
}

// compare begins the check of an answer, which decides most.
func (g *grading) compare(ctx context.Context, q *query) {
	if g.IgnoreColumnOrder {
		g.compareInAnyOrder(ctx, q, g.pool...)
	} else {
		q.check, q.err = verify.BeginCheck(ctx, g.solution.plan, q.plan, g.on(slices.Concat(g.pool, g.Data)...))
	}
}

// isOpen reports whether more work may still refute an answer.
func (q *query) isOpen() bool { return q.err == nil && q.check != nil && q.check.IsOpen() }

func (q *query) isRefuted() bool {
	return q.err == nil && q.check != nil && q.check.Report().Verdict == verify.Refuted
}

// sharedEffort divides one budget among the answers that are open, so that the time of a class has a bound.
func sharedEffort(gradings []*grading) float64 {
	const budget, least, most = 120, 0.5, 5
	open := 0.0
	for _, g := range gradings {
		for _, q := range g.queries {
			if q.isOpen() {
				open++
			}
		}
	}
	return max(least, min(most, budget/open))
}

// search goes on with an open answer: first on the counter-examples of the others, and then on databases of its own.
// If that refutes one order of its columns, another may get its turn.
func (g *grading) search(ctx context.Context, q *query, effort float64) {
	for known := g.pool; q.isOpen(); {
		q.check.Try(ctx, g.pool...)
		q.check.Search(ctx, effort)
		if !q.isRefuted() || !g.IgnoreColumnOrder {
			return
		}
		known = append(slices.Clip(known), q.check.Report().Database)
		g.compareInAnyOrder(ctx, q, known...)
	}
}

// gather fills the pool, with the smallest databases first.
func (g *grading) gather() {
	seen := make(map[string]bool)
	g.pool = nil
	for _, q := range g.queries {
		if q.isRefuted() {
			report := q.check.Report()
			if key := strings.Join(report.Setup, ""); !seen[key] {
				seen[key], g.pool = true, append(g.pool, report.Database)
			}
		}
	}
	slices.SortStableFunc(g.pool, func(a, b verify.Database) int { return cmp.Compare(sizeOf(a), sizeOf(b)) })
}

func sizeOf(database verify.Database) (rows int) {
	for _, table := range database {
		rows += table.Rows.Len
	}
	return rows
}

// on returns the terms of a comparison that tries some databases.
func (g *grading) on(databases ...verify.Database) verify.Options {
	options := g.options
	options.Databases = databases
	return options
}

// screen tries all counter-examples on an answer, and looks for a hint if it is wrong.
func (g *grading) screen(ctx context.Context, q *query) {
	for position, err := range verify.Screen(ctx, g.solution.plan, q.plan, g.on(g.pool...)) {
		if q.failing, q.err = append(q.failing, position), err; err != nil {
			return
		}
	}
	if len(q.failing) > 0 && !q.isRefuted() { // The refuter has the last word, even over a proof.
		g.compare(ctx, q)
		g.search(ctx, q, cmp.Or(g.options.Effort, 1))
	}
	if q.isRefuted() {
		q.hint = g.hintFor(ctx, q)
	}
}
