package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/rellab-db/rellab"
	"github.com/rellab-db/rellab/benchmarks"
	"github.com/rellab-db/rellab/benchmarks/generate"
	"github.com/rellab-db/rellab/benchmarks/results"
	"github.com/rellab-db/rellab/benchmarks/workload"
	"github.com/rellab-db/rellab/internal/slice"
)

func benchGenerateCommand() *cobra.Command {
	var queries generate.Queries
	var data []string
	var folder string
	var fraction float64
	command := &cobra.Command{
		Use:   "generate [flags]",
		Short: "Print queries that count joins of your own tables, one a line",
		Example: `  rellab bench generate -d tables/ --count 100 --seed 1 > queries.sql
  rellab bench generate -d tables/ --count 1000 --out workload/`,
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			if !(0 <= fraction && fraction <= 1) || queries.MinTables < 1 || queries.MaxTables < 1 || !(queries.MaxRows > 0) {
				return errors.New("--test must be from 0 to 1, and --min-tables, --max-tables and --max-rows positive")
			}
			db, err := openData(command.Context(), data)
			if err != nil {
				return err
			}
			queries.Found = func(joins []string) { command.PrintErrf("The joins are:\n  %s\n", strings.Join(joins, "\n  ")) }
			made, err := queries.Generate(command.Context(), db)
			if err != nil {
				return err
			} else if folder == "" {
				_, err = io.WriteString(command.OutOrStdout(), linesOf(made))
				return err
			}
			training, test := generate.Split(made, fraction)
			command.PrintErrf("%d queries are for training, and %d for testing.\n", len(training), len(test))
			return errors.Join(writeSet(command.Context(), db, folder, "train", training), writeSet(command.Context(), db, folder, "test", test))
		},
	}
	dataFlag(command, &data)
	flags := command.Flags()
	flags.IntVar(&queries.Count, "count", 100, "the number of queries")
	flags.Uint64Var(&queries.Seed, "seed", 1, "the same seed and data give the same queries")
	flags.IntVar(&queries.MinTables, "min-tables", 2, "the fewest tables in a query")
	flags.IntVar(&queries.MaxTables, "max-tables", 12, "the most tables in a query")
	flags.Float64Var(&queries.MaxRows, "max-rows", 100e6, "the most rows that a query counts")
	flags.StringArrayVar(&queries.Joins, "join", nil, "a join such as orders.customer=customer.id; repeatable (default: the declared or discovered keys)")
	flags.StringVar(&folder, "out", "", "write train.sql and test.sql into this folder, with their labelled sub-plans as train.jsonl and test.jsonl")
	flags.Float64Var(&fraction, "test", 0.2, "with --out: the fraction of the templates that are for testing")
	return command
}

func linesOf(queries []generate.Query) string {
	return slice.Join(queries, "", func(q generate.Query) string { return q.SQL + ";\n" })
}

// writeSet writes some queries, and their sub-plans with the true counts.
func writeSet(ctx context.Context, db *rellab.DB, folder, name string, queries []generate.Query) error {
	path, text := filepath.Join(folder, name), linesOf(queries)
	if err := errors.Join(os.MkdirAll(folder, 0o750), results.WriteFile(path+".sql", []byte(text))); err != nil {
		return err
	}
	var labelled bytes.Buffer
	if len(queries) > 0 {
		config := benchmarks.Config{Queries: workload.Parse(name, text)}
		if err := benchmarks.WriteLines(ctx, db, config, &labelled, benchmarks.Lines{Counts: true, JSON: true}); err != nil {
			return fmt.Errorf("%s.jsonl: %w", path, err)
		}
	}
	return results.WriteFile(path+".jsonl", labelled.Bytes())
}
