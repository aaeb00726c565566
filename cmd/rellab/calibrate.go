package main

import (
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/jedib0t/go-pretty/v6/table"
	"github.com/spf13/cobra"

	"github.com/rellab-db/rellab/benchmarks/calibrate"
	"github.com/rellab-db/rellab/cost"
)

func calibrateCommand() *cobra.Command {
	options := calibrate.DefaultOptions
	command := &cobra.Command{
		Use:   "calibrate [flags]",
		Short: "Fit the cost model to this machine, and print the script that makes the optimizer use the fit",
		Example: `  rellab calibrate > weights.sql
  rellab query -d weights.sql -d data/ -f report.sql`,
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			measurements, err := calibrate.Measure(command.Context(), options)
			if err != nil {
				return err
			}
			weights, err := calibrate.Fit(measurements)
			if err != nil {
				return err
			}
			return printCalibration(command.OutOrStdout(), measurements, weights)
		},
	}
	command.Flags().IntVar(&options.Rows, "rows", options.Rows, "the size of the largest tables")
	command.Flags().IntVar(&options.Runs, "runs", options.Runs, "how often each plan is timed; the best time counts")
	return command
}

// printCalibration writes a script, with the report as its comments.
func printCalibration(out io.Writer, measurements []calibrate.Measurement, fitted cost.Weights) error {
	milliseconds := func(d time.Duration) string { return fmt.Sprintf("%.2f", d.Seconds()*1000) }
	times := table.NewWriter()
	times.AppendHeader(table.Row{"plan", "time, ms", "default cost", "fitted cost"})
	for _, m := range measurements {
		times.AppendRow(table.Row{m.Name, milliseconds(m.Time), milliseconds(m.Cost(cost.DefaultWeights)), milliseconds(m.Cost(fitted))})
	}
	agreement := func(name string, w cost.Weights) string {
		a := calibrate.Compare(measurements, w)
		return fmt.Sprintf("\n%s weights: correlation of cost with time %.3f; off by a factor of %.2f at the median, %.2f at worst", name, a.Correlation, a.Median, a.Worst)
	}
	report := times.Render() + agreement("default", cost.DefaultWeights) + agreement("fitted", fitted)
	setting, err := json.Marshal(fitted)
	if err == nil {
		_, err = fmt.Fprintf(out, "-- %s\nSET cost_weights = '%s';\n", strings.ReplaceAll(report, "\n", "\n-- "), setting)
	}
	return err
}
