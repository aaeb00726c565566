package main

import (
	"context"
	"encoding/csv"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/rellab-db/rellab"
	"github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/internal/present"
	"github.com/rellab-db/rellab/lab/equiv"
	rb "github.com/rellab-db/rellab/relbuilder"
	"github.com/rellab-db/rellab/verify"
)

func gradeCommand() *cobra.Command {
	var c comparison
	command := &cobra.Command{
		Use:     "grade [flags] SOLUTION FOLDER",
		Short:   "Compare each .sql, .ra and .txt file under a folder with a solution, and print a CSV of the verdicts",
		Example: `  rellab grade -d schema.sql solution.sql answers/ > grades.csv`,
	}
	c.flags(command)
	command.RunE = func(command *cobra.Command, args []string) error {
		ctx := command.Context()
		// An answer must not read files, which the CSV would then show.
		db, err := openDataWith(ctx, rellab.Options{}, c.data)
		if err != nil {
			return err
		}
		solution, err := c.query(db, "solution", args[0]).BuildContext(ctx)
		if err != nil {
			return err
		}
		answers, others, err := answersIn(args[1])
		if err != nil {
			return err
		}
		for _, name := range others {
			command.PrintErrf("%q is not graded, since it is no .sql, .ra or .txt file\n", name)
		}
		records := [][]string{{"file", "verdict", "counterexample", "expected", "got", "error"}}
		for _, name := range answers {
			record := c.grade(ctx, name, solution, c.file(db, filepath.Join(args[1], name)))
			if err := ctx.Err(); err != nil {
				return err
			}
			records = append(records, record)
		}
		return csv.NewWriter(command.OutOrStdout()).WriteAll(records)
	}
	return command
}

// answersIn returns the files under a folder that are answers, and the others that are not hidden.
func answersIn(folder string) (answers, others []string, err error) {
	err = fs.WalkDir(os.DirFS(folder), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case name != "." && strings.HasPrefix(entry.Name(), ".") && entry.IsDir():
			return fs.SkipDir
		case entry.IsDir() || strings.HasPrefix(entry.Name(), "."):
		case entry.Type().IsRegular() && slices.Contains([]string{".sql", ".ra", ".txt"}, strings.ToLower(filepath.Ext(name))):
			answers = append(answers, name)
		default:
			others = append(others, name)
		}
		return nil
	})
	if err != nil {
		return nil, nil, fmt.Errorf("%s: %w", folder, err)
	} else if answers == nil {
		return nil, nil, fmt.Errorf("%s has no .sql, .ra or .txt file", folder)
	}
	return answers, others, nil
}

func (c *comparison) grade(ctx context.Context, name string, solution algebra.Rel, answer rb.Rel) []string {
	var results [2]strings.Builder
	var report *equiv.Report
	plan, err := answer.BuildContext(ctx)
	if err == nil {
		report, err = verify.Equivalent(ctx, solution, plan, c.time)
	}
	for i := 0; i < len(results) && err == nil && report.Verdict == equiv.Refuted; i++ {
		err = present.Result(present.Printer{Out: &results[i], Format: "csv"}, report.Results[i])
	}
	if err != nil {
		return asText(name, "error", "", "", "", err.Error())
	} else if failure := report.Failure; failure != nil {
		message := [...]string{"the solution", "the answer"}[failure.Query] + " fails on this database: " + failure.Message
		return asText(name, string(report.Verdict), strings.Join(failure.Setup, "\n"), "", "", message)
	}
	return asText(name, string(report.Verdict), strings.Join(report.Setup, "\n"), results[0].String(), results[1].String(), "")
}

// asText puts an apostrophe before each cell that a spreadsheet would take for a formula.
func asText(cells ...string) []string {
	for i, cell := range cells {
		if strings.IndexAny(cell, "=+-@\t\r") == 0 {
			cells[i] = "'" + cell
		}
	}
	return cells
}
