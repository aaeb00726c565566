package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime/debug"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/rellab-db/rellab"
	"github.com/rellab-db/rellab/lab/grade"
	"github.com/rellab-db/rellab/sqlfront/parser"
)

func gradeCommand() *cobra.Command {
	var c comparison
	var format, folder string
	command := &cobra.Command{
		Use:   "grade [flags] ASSIGNMENT FOLDER",
		Short: "Grade the answers in a folder against an assignment or a single solution",
		Long: `ASSIGNMENT is a file with a schema and lines such as "-- @question 1". Each file or folder in FOLDER is then a student's.
Or it is one solution, or its file. Each .sql, .ra and .txt file under FOLDER is then an answer.`,
		Example: `  rellab grade homework.sql submissions/ --out grades/
  rellab grade -d schema.sql solution.sql answers/ > grades.csv
  rellab grade --format gradescope homework.sql submission/ > results.json`,
	}
	c.flags(command)
	command.Flags().StringVar(&format, "format", "", "csv, json, summary, or gradescope for a FOLDER that is one student's (default: summary with --out, else csv)")
	command.Flags().StringVar(&folder, "out", "", "write every format into this folder, with a page and a Gradescope file for each student")
	command.RunE = func(command *cobra.Command, args []string) error {
		if format == "" {
			format = map[bool]string{true: "csv", false: "summary"}[folder == ""]
		}
		if err := checkFormat(format, "csv", "json", "summary", "gradescope"); err != nil {
			return err
		}
		results, err := c.grade(command, args[0], args[1], format == "gradescope")
		if err == nil && folder != "" {
			err = writeGrades(folder, results)
		}
		if err != nil {
			return err
		}
		return map[string]func(io.Writer) error{
			"csv": results.WriteCSV, "json": results.WriteJSON, "summary": results.WriteSummary, "gradescope": results.Students[0].WriteGradescope,
		}[format](command.OutOrStdout())
	}
	return command
}

func (c *comparison) grade(command *cobra.Command, source, folder string, isOneStudent bool) (*grade.Results, error) {
	ctx, student := command.Context(), ""
	assignment, err := c.assignment(ctx, source)
	if err != nil {
		return nil, err
	} else if isOneStudent {
		student = filepath.Base(folder)
	}
	submissions, ignored, err := assignment.ReadSubmissions(os.DirFS(folder), student)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", folder, err)
	}
	for _, submission := range submissions {
		ignored = append(ignored, submission.Ignored...)
	}
	for _, note := range ignored {
		command.PrintErrln(note)
	}
	// Grading makes much garbage and keeps little, so the collector would otherwise take a fifth of its time.
	const heapGrowth = 400
	defer debug.SetGCPercent(debug.SetGCPercent(heapGrowth))
	return assignment.Grade(ctx, submissions, grade.Options{Options: c.options, Language: rellab.Language(c.language), Progress: progressBar(command.ErrOrStderr())})
}

// assignment reads one, or makes one of a solution. An answer cannot read files, which its feedback would then show.
func (c *comparison) assignment(ctx context.Context, source string) (*grade.Assignment, error) {
	open := func(ctx context.Context, hasSchema bool) (*rellab.DB, error) {
		if hasSchema && len(c.data) == 0 {
			return rellab.OpenWith(ctx, rellab.Options{Dialect: parser.Dialect{Base: dialectOf(ctx)}})
		}
		return openDataWith(ctx, rellab.Options{}, c.data)
	}
	name, text, err := textOf("solution", source)
	if err != nil {
		return nil, err
	} else if grade.IsAssignment(text) {
		return grade.Parse(ctx, name, text, open)
	}
	db, err := open(ctx, false)
	if err != nil {
		return nil, err
	}
	return grade.OfSolution(ctx, db, rellab.Language(c.language), name, text)
}

// progressBar returns what draws one: in place on a terminal, and elsewhere as a line every few seconds.
func progressBar(messages io.Writer) func(done, total int) {
	const width = 30
	pause, end, shown, last := 5*time.Second, "\n", false, time.Now()
	if file, ok := messages.(*os.File); ok && term.IsTerminal(int(file.Fd())) {
		pause, end = time.Second/10, "\r"
	}
	return func(done, total int) {
		if done == total && shown {
			end = "\n"
		} else if time.Since(last) < pause {
			return
		}
		shown, last = true, time.Now()
		_, _ = fmt.Fprintf(messages, "[%-*s] %3d%%%s", width, strings.Repeat("#", width*done/total), 100*done/total, end) // Progress is not worth a failure.
	}
}

func writeGrades(folder string, results *grade.Results) (err error) {
	write := func(content func(io.Writer) error, names ...string) {
		var text bytes.Buffer
		path := filepath.Join(append([]string{folder}, names...)...)
		if err == nil {
			err = errors.Join(content(&text), os.MkdirAll(filepath.Dir(path), 0o755))
		}
		if err == nil {
			err = os.WriteFile(path, text.Bytes(), 0o600)
		}
	}
	write(results.WriteCSV, "answers.csv")
	write(results.WriteTotals, "totals.csv")
	write(results.WriteJSON, "grades.json")
	write(results.WriteSummary, "summary.txt")
	for _, student := range results.Students {
		write(func(out io.Writer) error { return results.WritePage(out, student) }, "feedback", student.Name+".html")
		write(student.WriteGradescope, "gradescope", student.Name+".json")
	}
	return err
}
