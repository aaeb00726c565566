package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/jedib0t/go-pretty/v6/table"
	"github.com/spf13/cobra"

	"github.com/rellab-db/rellab"
	"github.com/rellab-db/rellab/benchmarks"
	"github.com/rellab-db/rellab/benchmarks/generate"
	"github.com/rellab-db/rellab/benchmarks/results"
	"github.com/rellab-db/rellab/benchmarks/workload"
	"github.com/rellab-db/rellab/internal/slice"
	"github.com/rellab-db/rellab/sqlfront/parser"
)

// benchFlags are the flags of bench, beyond those that go straight into its configuration.
type benchFlags struct {
	benchmarks.Config
	laws                                                  lawFlags
	joins                                                 generate.Joins
	isGraph                                               bool
	training, inserts                                     string
	queries, memory                                       string
	data, shapes, estimators, enumerators, costs, without []string
}

func benchCommand() *cobra.Command {
	f := &benchFlags{joins: generate.DefaultJoins}
	command := &cobra.Command{
		Use:   "bench [flags]",
		Short: "Compare estimators, enumerators, cost models and rule sets on a workload",
		Long:  "Compare estimators, enumerators, cost models and rule sets on a workload.\nWith no --queries it generates chain, star, cycle and clique joins.",
		Example: `  rellab bench
  rellab bench -d tables/ --queries queries/ --estimator default,textbook,true --enumerator default,greedy --out run1
  rellab bench -d tables/ --queries queries/ --estimator default,mine=estimates.txt --out run2
  rellab bench -d tables/ --queries queries/ --laws mine.laws --without my-law
  rellab bench -d tables/ --queries queries/ --estimator 'default,true,mine=exec:python3 model.py' --run-on postgres,duckdb
  rellab bench compare run1 run2`,
		Args: cobra.NoArgs,
		RunE: f.run,
	}
	f.workloadFlags(command)
	f.laws.add(command)
	flags := command.Flags()
	flags.StringVar(&f.Out, "out", "bench", "the folder for results.json and report.html")
	flags.StringArrayVar(&f.estimators, "estimator", []string{"default", "textbook", "true"},
		"default, textbook, pessimistic, true, postgres, duckdb, sampling[:ROWS], noisy[:DEVIATION], NAME=FILE or NAME=exec:COMMAND")
	flags.StringArrayVar(&f.enumerators, "enumerator", []string{"default", "greedy", "left-deep"},
		"default, dphyp, memo, left-deep, greedy, ikkbz, linearized, random or as-written (or NAME=exec:COMMAND)")
	flags.StringArrayVar(&f.costs, "cost", []string{results.UsualCostModel}, "the cost models: calibrated, cout or textbook (or NAME=exec:COMMAND)")
	flags.StringVar(&f.training, "train", "", "queries whose labelled sub-plans each COMMAND finds in the file $RELLAB_TRAINING")
	flags.StringSliceVar(&f.RunOn, "run-on", nil, "also run each plan on these systems: postgres, duckdb")
	flags.StringVar(&f.Postgres, "postgres", "", "the URL of a PostgreSQL to use (default: start a private one)")
	flags.StringVar(&f.DuckDB, "duckdb", "", "DuckDB's command-line program (default: $RELLAB_DUCKDB, or duckdb)")
	flags.StringVar((*string)(&f.Indexes), "indexes", string(benchmarks.AllKeys), "the keys that get indexes in the other systems: none, primary or all")
	flags.BoolVar(&f.Hints, "hints", false, "write each variant's join orders and estimates as hints for pg_hint_plan")
	flags.StringVar(&f.inserts, "inserts", "", "a script that adds rows, after which the estimates are measured again")
	flags.StringSliceVar(&f.without, "without", nil, "also plan without each of these: a rule, topic:WORDS, runtime-filters or block-skipping; a+b is without both")
	flags.StringVar((*string)(&f.Aggregates), "aggregates", string(benchmarks.Auto), "keep joins whole, push aggregates below them, or auto: push only for joins too large to run")
	flags.IntVar(&f.Warmup, "warmup", 1, "runs of each plan before it is timed")
	flags.IntVar(&f.Repeats, "repeats", 5, "timed runs of each plan; with 0 none is run")
	flags.IntVar(&f.Samples, "samples", 100, "random plans to rank each plan among")
	flags.DurationVar(&f.Timeout, "timeout", 10*time.Second, "for each planning and each run of a plan")
	flags.StringVar(&f.Diagram, "diagram", "", "the query of the plan diagram (default: one of about five tables)")
	command.AddCommand(benchSubPlansCommand(), benchGenerateCommand(), benchCompareCommand())
	return command
}

// workloadFlags adds the flags that say what the queries and the data are.
func (f *benchFlags) workloadFlags(command *cobra.Command) {
	flags := command.Flags()
	dataFlag(command, &f.data)
	cache, err := os.UserCacheDir()
	if err == nil {
		cache = filepath.Join(cache, "rellab")
	}
	flags.StringVar(&f.queries, "queries", "", "a file of SQL, or a folder of .sql files")
	flags.IntVar(&f.Fill, "fill", 0, "generate up to this many rows for each empty table, such that the queries find some")
	flags.BoolVar(&f.KeepFiles, "keep-files", false, "read the files in each run, and not into memory once")
	flags.StringVar(&f.Cache, "cache", cache, "the folder in which true counts are kept; empty for none")
	flags.StringVar(&f.memory, "memory-limit", "", "for each run of a plan, such as 2GB (default: 60% of the machine's)")
	flags.IntVar(&f.Threads, "threads", 0, "for each run of a plan (default: one a core)")
	flags.Uint64Var(&f.Seed, "seed", 1, "for random plans, noise, samples and generated data")
	flags.StringSliceVar(&f.shapes, "shape", []string{"chain", "star", "cycle", "clique"}, "with no --queries: the shapes of the joins")
	flags.BoolVar(&f.isGraph, "graph", false, "with no --queries: count patterns in a graph with --rows edges and that --skew")
	flags.IntVar(&f.joins.Tables, "tables", f.joins.Tables, "with no --queries: the most tables in a join")
	flags.IntVar(&f.joins.Rows, "rows", f.joins.Rows, "with no --queries: the rows of the largest table")
	flags.Float64Var(&f.joins.Skew, "skew", f.joins.Skew, "with no --queries: the Zipf exponent of the keys")
	flags.Float64Var(&f.joins.Correlation, "correlation", f.joins.Correlation, "with no --queries: from 0, for independent columns, to 1")
}

// open reads or generates the workload, and returns its data.
func (f *benchFlags) open(ctx context.Context) (db *rellab.DB, err error) {
	if f.memory != "" {
		limit, err := humanize.ParseBytes(f.memory)
		if err != nil || limit < humanize.MByte || limit > math.MaxInt64 {
			return nil, errors.New("--memory-limit must be a size of at least 1MB, such as 256MB or 4GiB")
		}
		f.MemoryLimit = int64(limit)
	}
	if f.queries != "" {
		if f.Queries, err = workload.LoadIn(parser.Dialect{Base: dialectOf(ctx)}, f.queries); err != nil {
			return nil, err
		}
		f.Data = cmp.Or(strings.Join(f.data, ", "), "the sample data")
		return openData(ctx, f.data)
	}
	if db, err = rellab.OpenWith(ctx, rellab.Options{AnyFile: true, Dialect: parser.Dialect{Base: dialectOf(ctx)}}, f.data...); err != nil {
		return nil, err
	}
	if slices.ContainsFunc(db.Columns(ctx), func(c rellab.ColumnInfo) bool { return c.TableSchema == nil }) {
		return nil, errors.New("give the queries for this data with --queries PATH")
	}
	if graph := (generate.Graph{Edges: f.joins.Rows, Skew: f.joins.Skew, Seed: f.Seed}); f.isGraph {
		f.Data, f.Generated = graph.String(), true
		f.Queries, err = graph.Create(db)
		return db, err
	}
	f.joins.Seed, f.joins.Shapes = f.Seed, nil
	for _, shape := range f.shapes {
		f.joins.Shapes = append(f.joins.Shapes, generate.Shape(shape))
	}
	f.Data, f.Generated = f.joins.String(), true
	f.Queries, err = f.joins.Create(db)
	return db, err
}

func (f *benchFlags) run(command *cobra.Command, _ []string) (err error) {
	if f.Out == "" || f.Repeats < 0 || f.Warmup < 0 || f.Samples < 0 || f.Timeout <= 0 {
		return errors.New("--out needs a folder, --timeout must be positive, and --repeats, --warmup and --samples not negative")
	}
	f.Warmup, f.Repeats, f.Samples = cmp.Or(f.Warmup, -1), cmp.Or(f.Repeats, -1), cmp.Or(f.Samples, -1)
	if err := f.chooseVariants(); err != nil {
		return err
	}
	if f.Laws, err = f.laws.load(command); err != nil {
		return err
	}
	db, err := f.open(command.Context())
	if err != nil {
		return err
	}
	if err := f.readScripts(command.Context()); err != nil {
		return err
	}
	f.Progress, f.Messages = benchProgress(command.ErrOrStderr()), command.ErrOrStderr()
	run, err := benchmarks.Run(command.Context(), db, f.Config)
	if err != nil {
		return err
	}
	for _, note := range run.Setup.Notes {
		command.PrintErrln(note)
	}
	command.PrintErrf("Wrote results.json and report.html to %s, in %.1f s.\n", f.Out, run.Setup.Seconds)
	if _, err := fmt.Fprintln(command.OutOrStdout(), tablesOf(run)); err != nil {
		return err
	}
	for _, r := range run.Results() {
		if slices.ContainsFunc(r.Timings(), func(t results.Timing) bool { return t.Status == results.WrongRows }) {
			return errFinding
		}
	}
	return nil
}

// readScripts reads the training queries and the inserts.
func (f *benchFlags) readScripts(ctx context.Context) (err error) {
	if f.training != "" {
		if f.Training, err = workload.LoadIn(parser.Dialect{Base: dialectOf(ctx)}, f.training); err != nil {
			return err
		}
	}
	if f.inserts != "" {
		f.Inserts, err = readFile(f.inserts)
	}
	return err
}

// benchProgress prints a line a second at most, and one for each query with a failure or a note.
func benchProgress(messages io.Writer) func(done, total int, last *results.Query) {
	start, measured := time.Now(), 0
	var printed time.Time
	return func(done, total int, last *results.Query) {
		measured++
		remarks := last.Notes
		for _, r := range last.Results {
			if i := slices.IndexFunc(r.Timings(), func(t results.Timing) bool { return t.Status != results.OK }); i >= 0 {
				t := r.Timings()[i]
				remarks = append([]string{fmt.Sprintf("%s under %s, on %s: %s", t.Status, r.Label(), t.System, t.Error)}, remarks...)
				break
			}
		}
		if len(remarks) == 0 && done < total && time.Since(printed) < time.Second {
			return
		}
		printed = time.Now()
		left := time.Since(start) / time.Duration(measured) * time.Duration(total-done)
		line := fmt.Sprintf("[%d/%d] %s, about %v left", done, total, last.Name, left.Round(time.Second))
		_, _ = fmt.Fprintln(messages, strings.Join(append([]string{line}, remarks...), "\n  ")) // Progress is not worth a failure.
	}
}

// tablesOf returns the summary. The tables of a paper follow where the run has more than rellab's estimators and executor.
func tablesOf(run *results.Run) string {
	text := summaryTable(run)
	if len(run.Setup.Systems) == 0 && len(run.Setup.RuleSets) == 1 && run.AfterInserts == nil {
		return text
	}
	row := func(cells []string) table.Row { return slice.Map(cells, func(cell string) any { return cell }) }
	for _, given := range run.Tables() {
		t := table.NewWriter()
		t.AppendHeader(row(given.Head))
		t.AppendRows(slice.Map(given.Rows, row))
		text += "\n\n" + given.Title + "\n" + t.Render()
	}
	return text
}

func summaryTable(run *results.Run) string {
	t := table.NewWriter()
	t.AppendHeader(table.Row{"estimator / enumerator", "q-error 50%", "95%", "p-error 50%", "90%", "max", "plan ms", "run ms", "failed"})
	for _, s := range run.Summarize() {
		t.AppendRow(table.Row{s.Label(), s.QError.Median, s.QError.P95, s.PError.Median, s.PError.P90, s.PError.Max, s.PlanMS, s.ExecMS, s.Failures})
	}
	if run.Setup.Generated {
		t.SetCaption("The data is generated.")
	}
	return t.Render()
}

func benchSubPlansCommand() *cobra.Command {
	f, lines := &benchFlags{joins: generate.DefaultJoins}, benchmarks.Lines{}
	command := &cobra.Command{
		Use:     "subplans [flags]",
		Short:   "Print every connected sub-plan of a workload as SQL, one a line, for an estimator outside rellab",
		Example: "  rellab bench subplans -d data/ --queries workload.sql > subplans.sql",
		Args:    cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) (err error) {
			if f.Laws, err = f.laws.load(command); err != nil {
				return err
			}
			db, err := f.open(command.Context())
			if err != nil {
				return err
			}
			return benchmarks.WriteLines(command.Context(), db, f.Config, command.OutOrStdout(), lines)
		},
	}
	f.workloadFlags(command)
	f.laws.add(command)
	command.Flags().BoolVar(&lines.Counts, "counts", false, "print the true count for each of those lines")
	command.Flags().BoolVar(&lines.IDs, "ids", false, "begin each line with the sub-plan's id and a tab")
	command.Flags().BoolVar(&lines.JSON, "json", false, "print each sub-plan as JSON, with its id, tables, joins and filters")
	return command
}
