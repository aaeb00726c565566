package benchmarks_test

import (
	"bufio"
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/rellab-db/rellab/benchmarks"
	"github.com/rellab-db/rellab/benchmarks/results"
	"github.com/rellab-db/rellab/cost"
)

// TestMain lets the test's own binary be the program that a benchmark starts.
func TestMain(m *testing.M) {
	if len(os.Args) == 3 && os.Args[1] == "behave" {
		behave(os.Args[2])
		return
	}
	os.Exit(m.Run())
}

func behave(how string) {
	var tables int
	for lines, asked := bufio.NewScanner(os.Stdin), 0; lines.Scan(); asked++ {
		var line struct {
			ID, SQL, Query, Operator string
			Tables                   []string
			Joins, Filters           []json.RawMessage
			Rows, Cost               json.RawMessage
		}
		must(0, json.Unmarshal(lines.Bytes(), &line))
		switch {
		case how == "cout" && line.Operator == "join":
			fmt.Printf("{\"cost\": %s}\n", line.Rows)
		case how == "cout":
			fmt.Println(`{"cost": 0}`)
		case how == "chain" && line.Tables != nil:
			tables = len(line.Tables)
			fmt.Println(`{"cost_of": [0, 1]}`)
		case how == "chain" && string(line.Cost) != "null":
			tree := "0"
			for i := 1; i < tables; i++ {
				tree = fmt.Sprintf("[%s, %d]", tree, i)
			}
			fmt.Printf("{\"plan\": %s}\n", tree)
		case how == "twice":
			fmt.Println(`{"plan": [0, 0]}`)
		case asked < 3 || how == "count":
			time.Sleep(time.Millisecond)
			fmt.Printf("{\"id\": %q, \"rows\": %d, \"bytes\": 42}\n", line.ID, 100*len(line.Tables)+10*len(line.Joins)+len(line.Filters))
		case how == "die":
			os.Exit(3)
		case how == "stall":
			time.Sleep(time.Minute)
		default:
			fmt.Println(how)
		}
	}
}

func behaving(role benchmarks.Role, how string) benchmarks.Program {
	return benchmarks.Program{Role: role, Name: "mine", Command: fmt.Sprintf("'%s' behave '%s'", must(os.Executable()), how)}
}

const chainOfThree = "SELECT count(*) FROM t1 JOIN t2 ON t1.k2 = t2.k1 JOIN t3 ON t2.k3 = t3.k2 WHERE t1.a < 5 AND t1.b IN (1, 2)"

func TestAProgramEstimates(t *testing.T) {
	db, config := small(t, chainOfThree)
	config.Enumerators, config.Programs = enumerators("default"), []benchmarks.Program{behaving(benchmarks.Estimates, "count")}
	config.Estimators = []benchmarks.Estimator{}
	run := must(benchmarks.Run(t.Context(), db, config))
	want := map[string]results.Number{"t1": 102, "t2": 100, "t3": 100, "t1 t2": 212, "t2 t3": 210, "t1 t2 t3": 322}
	for _, p := range run.Queries[0].SubPlans {
		if p.Estimates[0] != want[p.Tables] {
			t.Errorf("%s is estimated at %v, want %v", p.Tables, p.Estimates[0], want[p.Tables])
		}
	}
	// Each answer takes a millisecond, which planning is charged though it does not ask again.
	if r := run.Results()[0]; r.Status != results.OK || r.PlanMS < 3 || run.Setup.Statistics[0].Bytes != 42 {
		t.Errorf("%+v, with the statistics %+v", r, run.Setup.Statistics)
	}
}

func TestTrainingIsNoPlanningTime(t *testing.T) {
	db, config := small(t, chainOfThree)
	slow := behaving(benchmarks.Estimates, "count")
	slow.Command = "sleep 2; " + slow.Command
	config.Estimators, config.Enumerators, config.Programs, config.Repeats = []benchmarks.Estimator{}, enumerators("default"), []benchmarks.Program{slow}, -1
	run := must(benchmarks.Run(t.Context(), db, config))
	if plan, estimate, build := run.Results()[0].PlanMS, run.Queries[0].EstimatorMS[0], run.Setup.Statistics[0].BuildMS; !(plan < 2000 && estimate < 2000 && build >= 2000) {
		t.Errorf("planning took %v ms, estimating %v and building %v", plan, estimate, build)
	}
}

func TestAProgramsFaultsAreRecorded(t *testing.T) {
	for how, want := range map[string]string{
		"die": "exit status 3", "stall": "gave no answer", "training…": "no answer in JSON", `{"rows": -1}`: "not negative", `{"rows": "many"}`: "must be a number",
		`{"rows": null}`: "must be a number", `{}`: `has no "rows"`, `{"id": "x", "rows": 1}`: "when it was asked about", `{"error": "no model"}`: "no model",
		`{"rows": NaN}`: `must be a number that is not negative, but is "NaN"`, `{"epoch": 1}`: "belongs on standard error", "{\"rows\": 1}\n{\"rows\": 2}": "more lines than",
	} {
		t.Run(how, func(t *testing.T) {
			t.Parallel()
			db, config := small(t, chainOfThree+";"+chainOfThree+" AND t3.a = 1")
			config.Estimators, config.Enumerators, config.Programs = named("default"), enumerators("default"), []benchmarks.Program{behaving(benchmarks.Estimates, how)}
			config.Timeout, config.Repeats = 2*time.Second, -1
			for _, r := range must(benchmarks.Run(t.Context(), db, config)).Results() {
				if isMine := r.Estimator == "mine"; isMine == (r.Status == results.OK) || isMine != strings.Contains(r.Error, want) {
					t.Errorf("%s under %s is %s: %s", r.Query, r.Label(), r.Status, r.Error)
				}
			}
		})
	}
}

func TestAProgramCosts(t *testing.T) {
	db, config := small(t, chainOfThree)
	config.Estimators, config.Enumerators, config.Repeats = named("true"), enumerators("dphyp"), -1
	config.CostModels, config.Programs = []benchmarks.CostModel{{Name: "cout", Cost: cost.COut}}, []benchmarks.Program{behaving(benchmarks.Costs, "cout")}
	if all := must(benchmarks.Run(t.Context(), db, config)).Results(); all[1].CostModel != "mine" || !(all[0].TrueCost > 1) || all[0].TrueCost != all[1].TrueCost {
		t.Errorf("%+v", all)
	}
}

func TestAProgramEnumerates(t *testing.T) {
	db, config := small(t, chainOfThree)
	config.Estimators, config.Enumerators, config.Programs = named("true"), enumerators("as-written"), []benchmarks.Program{behaving(benchmarks.Enumerates, "chain")}
	if all := must(benchmarks.Run(t.Context(), db, config)).Results(); all[1].Status != results.OK || all[0].Shape != all[1].Shape || all[0].Checksum != all[1].Checksum {
		t.Errorf("%+v", all)
	}
	config.Programs = []benchmarks.Program{behaving(benchmarks.Enumerates, "twice")}
	if all := must(benchmarks.Run(t.Context(), db, config)).Results(); !slices.ContainsFunc(all, func(r results.Result) bool { return strings.Contains(r.Error, "each input once") }) {
		t.Errorf("%+v", all)
	}
}
