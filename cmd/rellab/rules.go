package main

import (
	"context"
	"fmt"
	"io"
	"slices"

	"github.com/spf13/cobra"

	"github.com/rellab-db/rellab/internal/present"
	"github.com/rellab-db/rellab/lab/rulecheck"
	"github.com/rellab-db/rellab/rewrite"
	"github.com/rellab-db/rellab/rewrite/engine"
)

func rulesCommand() *cobra.Command {
	var check bool
	var options rulecheck.Options
	command := &cobra.Command{
		Use:     "rules [flags] [RULE...]",
		Short:   "List the rewrite rules with their laws, or check them on random plans and data",
		Example: "  rellab rules\n  rellab rules --check --seed 7 push-filter-into-join",
		RunE: func(command *cobra.Command, names []string) error {
			if err := (rewrite.Optimizer{}).Check(names...); err != nil {
				return err
			}
			rules := slices.DeleteFunc(rewrite.Rules(), func(rule engine.Rule) bool { return len(names) > 0 && !slices.Contains(names, rule.Name) })
			if check {
				return checkRules(command.Context(), rules, options, command.OutOrStdout())
			}
			return present.Rules(present.Printer{Out: command.OutOrStdout()}, rules)
		},
	}
	command.Flags().BoolVar(&check, "check", false, "run both sides of each rule, and print the smallest counter-example")
	command.Flags().Uint64Var(&options.Seed, "seed", 0, "the seed of the plans and the data")
	command.Flags().UintVar(&options.Plans, "plans", rulecheck.DefaultPlans, "the most plans to try a rule on")
	return command
}

func checkRules(ctx context.Context, rules []engine.Rule, options rulecheck.Options, out io.Writer) error {
	checker, err := rulecheck.New(ctx, options)
	if err != nil {
		return err
	}
	var finding error
	for _, rule := range rules {
		report, err := checker.Check(ctx, rule)
		if err != nil {
			return err
		}
		if _, err := fmt.Fprintln(out, report); err != nil {
			return err
		}
		if report.Counterexample != nil {
			finding = errFinding
		}
	}
	return finding
}
