package results

import (
	"encoding/json"
	"math"
	"strconv"
	"time"
)

// Run is all that one run has measured.
type Run struct {
	Setup   Setup
	Queries []*Query
	Diagram *Diagram
	// AfterInserts has the estimates that were measured after the script of inserts, if there was one.
	AfterInserts *Run
}

// Setup is what a run was made with.
type Setup struct {
	Seed    uint64 `json:"seed"`
	Version string `json:"version"`
	Go      string `json:"go"`
	// Hardware is the machine.
	Hardware Hardware `json:"hardware"`
	// Data says where the rows are from, and Fingerprint is a hash of them.
	Data        string `json:"data"`
	Generated   bool   `json:"generated"`
	Fingerprint string `json:"fingerprint"`

	Estimators  []string `json:"estimators"`
	Enumerators []string `json:"enumerators"`
	CostModels  []string `json:"cost_models"`
	RuleSets    []string `json:"rule_sets"`
	// RunOn names the other systems that ran the plans. Systems describes all that took part.
	RunOn   []string `json:"run_on,omitempty"`
	Systems []string `json:"systems,omitempty"`
	// Statistics are in the order of the estimators.
	Statistics  []Statistics `json:"statistics,omitempty"`
	Aggregates  string       `json:"aggregates"`
	Warmup      int          `json:"warmup"`
	Repeats     int          `json:"repeats"`
	Samples     int          `json:"samples"`
	Threads     int          `json:"threads"`
	TimeoutMS   float64      `json:"timeout_ms"`
	MemoryLimit int64        `json:"memory_limit"`
	// Laws has the laws that were added to the rules, as a .laws file has them.
	Laws string `json:"laws,omitempty"`

	// Notes are what a reader of the figures should know.
	Notes   []string  `json:"notes"`
	Started time.Time `json:"started"`
	Seconds float64   `json:"seconds"`
}

// Statistics is what an estimator's statistics, or its model, take to build and to keep.
type Statistics struct {
	Estimator string `json:"estimator"`
	BuildMS   Number `json:"build_ms"`
	Bytes     Number `json:"bytes"`
}

// Hardware describes a machine.
type Hardware struct {
	CPU         string `json:"cpu"`
	Cores       int    `json:"cores"`
	MemoryBytes uint64 `json:"memory_bytes"`
	System      string `json:"system"`
}

// Variant is one way to plan.
type Variant struct {
	Estimator  string `json:"estimator"`
	Enumerator string `json:"enumerator"`
	CostModel  string `json:"cost_model"`
	Rules      string `json:"rules"`
}

// Status says whether a plan ran and gave the right rows.
type Status string

// The statuses.
const (
	OK Status = "ok"
	// TimedOut is for planning or running. If the plan ran, its time is at least the one that is given.
	TimedOut    Status = "timeout"
	OutOfMemory Status = "memory"
	Failed      Status = "error"
	// WrongRows is for a plan whose rows are not those of the query's other plans.
	WrongRows Status = "wrong rows"
)

// Result is the measures of one query under one variant. docs/benchmarking.md defines them.
type Result struct {
	Query string `json:"query"`
	Variant
	PlanMS    Number `json:"plan_ms"`
	ExecMS    Number `json:"exec_ms"`
	Rows      Number `json:"rows"`
	QErrorMax Number `json:"q_error_max"`
	PError    Number `json:"p_error"`

	QErrorMedian  Number `json:"q_error_median"`
	Regret        Number `json:"regret"`
	Slowdown      Number `json:"slowdown"`
	ExecSpread    Number `json:"exec_spread"`
	EstimatedCost Number `json:"estimated_cost"`
	TrueCost      Number `json:"true_cost"`
	Rank          Number `json:"rank"`
	Pairs         int    `json:"pairs"`
	Groups        int    `json:"groups"`
	Joins         int    `json:"joins"`
	JoinRows      Number `json:"join_rows"`
	Pushed        bool   `json:"aggregates_pushed"`
	Shape         string `json:"shape"`
	Checksum      string `json:"checksum"`
	Status        Status `json:"status"`
	Error         string `json:"error,omitempty"`
	// RunsMS has the time of each repeat.
	RunsMS []float64 `json:"exec_runs_ms"`
	// ExecLowMS and ExecHighMS bound the 95% confidence interval of ExecMS. They are 0 in a stored run that has none.
	ExecLowMS  Number `json:"exec_low_ms,omitzero"`
	ExecHighMS Number `json:"exec_high_ms,omitzero"`
	// RandomPlans is the number of different ones that Rank is among.
	RandomPlans int `json:"random_plans,omitzero"`
	// Fired counts the firings of each rule, in a run that has several rule sets.
	Fired map[string]int `json:"fired,omitempty"`
	// Elsewhere has the plan's times on the other systems.
	Elsewhere []Timing `json:"elsewhere,omitempty"`
}

// Timing is the measures of a plan on one system.
type Timing struct {
	System string `json:"system"`
	// PlanMS is the time to choose the plan. It is 0 for a system's own, where that is part of ExecMS.
	PlanMS   Number    `json:"plan_ms"`
	ExecMS   Number    `json:"exec_ms"`
	RunsMS   []float64 `json:"exec_runs_ms"`
	Slowdown Number    `json:"slowdown"`
	// OtherOrder is set if the system's EXPLAIN shows another join order than the plan's.
	OtherOrder bool   `json:"other_order"`
	Status     Status `json:"status"`
	Error      string `json:"error,omitempty"`
}

// Timings returns the plan's measures on rellab, and then those on the other systems.
func (r Result) Timings() []Timing {
	own := Timing{System: Rellab, PlanMS: r.PlanMS, ExecMS: r.ExecMS, RunsMS: r.RunsMS, Slowdown: r.Slowdown, Status: r.Status, Error: r.Error}
	return append([]Timing{own}, r.Elsewhere...)
}

// Query is the measures of one query.
type Query struct {
	Name, SQL string
	Joins     int
	// Notes say what could not be measured, or does not agree with the workload's file.
	Notes   []string
	Results []Result
	// Plans has the text of each result's plan.
	Plans []string
	// Hinted has, if they were asked for, each result's query with the hints of pg_hint_plan.
	Hinted   []string
	SubPlans []SubPlan
	// EstimatorMS has the time of each estimator for all of SubPlans.
	EstimatorMS []float64
	// Sampled has the true costs of random plans, divided by that of the cheapest plan known, for the first cost model and rule set.
	Sampled []float64
	// Timed has each different plan that ran to its end.
	Timed []Timed
}

// SubPlan is a connected sub-plan with its true cardinality, and with the estimates in the order of the estimators.
type SubPlan struct {
	Tables    string
	Joins     int
	Rows      float64
	Estimates []Number
}

// Timed is a plan's time, with its true cost by each cost model.
type Timed struct {
	MS    float64
	Costs []float64
	// Random is set for a plan that no variant chose.
	Random bool
}

// Diagram shows which plan is chosen for each pair of selectivities of two tables. See Reddy and
// Haritsa, "Analyzing Plan Diagrams of Database Query Optimizers".
type Diagram struct {
	Query   string
	Variant Variant
	Tables  [2]string
	// Selectivities has the values along each axis. Cells[x][y] is a position in Shapes, which has the most frequent first.
	Selectivities [2][]float64
	Cells         [][]int
	Shapes        []string
}

// Results returns the results of all queries.
func (r *Run) Results() []Result {
	all := []Result{}
	for _, q := range r.Queries {
		all = append(all, q.Results...)
	}
	return all
}

// Number is a measure that may be missing. It is then NaN, null in JSON, and an empty cell in CSV.
type Number float64

// None returns the missing number.
func None() Number { return Number(math.NaN()) }

// Known reports whether the number was measured.
func (n Number) Known() bool { return !math.IsNaN(float64(n)) && !math.IsInf(float64(n), 0) }

// MarshalJSON implements [json.Marshaler].
func (n Number) MarshalJSON() ([]byte, error) {
	if !n.Known() {
		return []byte("null"), nil
	}
	return json.Marshal(float64(n))
}

// UnmarshalJSON implements [json.Unmarshaler].
func (n *Number) UnmarshalJSON(text []byte) error {
	*n = None()
	return json.Unmarshal(text, (*float64)(n))
}

// String returns three digits, or a dash.
func (n Number) String() string {
	switch size := math.Abs(float64(n)); {
	case !n.Known():
		return "–"
	case size >= 100 && size < 1e7:
		return strconv.FormatFloat(float64(n), 'f', 0, 64)
	}
	return strconv.FormatFloat(float64(n), 'g', 3, 64)
}
