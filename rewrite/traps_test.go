package rewrite_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
)

// Each trap is a query that tempts a wrong rewrite, with the rows on which PostgreSQL and DuckDB agree.
func TestTraps(t *testing.T) {
	text, err := os.ReadFile("testdata/traps.jsonl")
	if err != nil {
		t.Fatal(err)
	}
	for line := range bytes.Lines(text) {
		var trap struct {
			Name, SQL string
			Setup     []string
			Rows      [][]any
		}
		if err := json.Unmarshal(line, &trap); err != nil {
			t.Fatal(err)
		}
		t.Run(trap.Name, func(t *testing.T) {
			var want []string
			for _, row := range trap.Rows {
				cells := make([]string, len(row))
				for i, value := range row {
					cells[i] = fmt.Sprint(value)
					if value == nil {
						cells[i] = "NULL"
					}
				}
				want = append(want, strings.Join(cells, ","))
			}
			slices.Sort(want)
			plan := planOf(t, open(t, strings.Join(trap.Setup, ";")), trap.SQL)
			if got, err := rowsOf(t, plan); err != nil || !slices.Equal(got, want) {
				t.Errorf("as written: got %v, %v; want %v", got, err, want)
			}
			checkSteps(t, plan, trap.SQL)
		})
	}
}
