package main

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/jedib0t/go-pretty/v6/table"
	"github.com/spf13/cobra"

	"github.com/rellab-db/rellab/benchmarks/results"
)

func benchCompareCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "compare BEFORE AFTER",
		Short:   "Show what changed between the folders of two runs, and whether it is beyond noise",
		Example: "  rellab bench compare before/ after/",
		Args:    cobra.ExactArgs(2),
		RunE: func(command *cobra.Command, args []string) error {
			beforeSetup, before, beforeErr := results.Read(args[0])
			afterSetup, after, afterErr := results.Read(args[1])
			if err := errors.Join(beforeErr, afterErr); err != nil {
				return err
			}
			c := results.Compare(beforeSetup, afterSetup, before, after)
			if len(c.Variants) == 0 {
				return errors.New("the runs have no query and variant in common")
			}
			_, err := fmt.Fprintln(command.OutOrStdout(), comparisonText(c))
			if err == nil && beforeSetup.Fingerprint == afterSetup.Fingerprint && slices.ContainsFunc(c.Changes, results.Change.OtherRows) {
				return errFinding
			}
			return err
		},
	}
}

func comparisonText(c results.Comparison) string {
	parts := slices.Clone(c.Differences)
	if c.OnlyBefore+c.OnlyAfter > 0 {
		parts = append(parts, fmt.Sprintf("%d results are only in the first run, and %d only in the second.", c.OnlyBefore, c.OnlyAfter))
	}
	variants := table.NewWriter()
	variants.AppendHeader(table.Row{"variant", "queries", "new plans", "run time", "planning time", "p-error 90%", "worst q-error 50%"})
	for _, v := range c.Variants {
		variants.AppendRow(table.Row{
			v.Label(), v.Queries, v.NewPlans, ratioText(v.Exec), ratioText(v.Plan),
			changeText(v.PError[0].P90, v.PError[1].P90), changeText(v.QErrorMax[0].Median, v.QErrorMax[1].Median),
		})
	}
	parts = append(parts, variants.Render())
	if len(c.Changes) == 0 {
		return strings.Join(append(parts, "No query has another plan, status or rows, or a time that differs beyond noise."), "\n")
	}
	changes := table.NewWriter()
	changes.AppendHeader(table.Row{"query", "variant", "run ms", "time", "p-error", "change"})
	for _, change := range c.Changes {
		before, after := change.Before, change.After
		var what []string
		if change.OtherRows() {
			what = append(what, "OTHER ROWS")
		}
		if before.Status != after.Status {
			what = append(what, changeText(before.Status, after.Status))
		}
		if change.NewPlan() {
			what = append(what, "new plan")
		}
		changes.AppendRow(table.Row{
			after.Query, after.Label(), changeText(before.ExecMS, after.ExecMS), verdict(change.BeyondNoise, after.ExecMS/before.ExecMS),
			changeText(before.PError, after.PError), strings.Join(what, ", "),
		})
	}
	return strings.Join(append(parts, changes.Render()), "\n")
}

func changeText[T results.Number | results.Status](before, after T) string {
	if fmt.Sprint(before) == fmt.Sprint(after) {
		return fmt.Sprint(after)
	}
	return fmt.Sprintf("%v → %v", before, after)
}

func ratioText(r results.Ratio) string {
	if !r.Mean.Known() {
		return verdict(false, r.Mean)
	}
	return fmt.Sprintf("×%v (%v to %v), %s", r.Mean, r.Low, r.High, verdict(r.BeyondNoise(), r.Mean))
}

func verdict(beyondNoise bool, ratio results.Number) string {
	switch {
	case !ratio.Known():
		return "not timed"
	case !beyondNoise:
		return "within noise"
	case ratio > 1:
		return "slower"
	}
	return "faster"
}
