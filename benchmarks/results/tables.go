package results

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize"

	"github.com/rellab-db/rellab/internal/slice"
)

// Tables returns those that a paper would print: of the estimators, of the times on each system, and of any ablations.
func (r *Run) Tables() []Table {
	tables := []Table{r.estimatorTable("estimators", "Estimators")}
	if r.AfterInserts != nil {
		tables = append(tables, r.AfterInserts.estimatorTable("estimators-after-inserts", "Estimators after the inserts"))
	}
	for i, system := range append([]string{Rellab}, r.Setup.RunOn...) {
		if r.Setup.Repeats > 0 {
			tables = append(tables, r.slowdownTable(i, system), r.endToEndTable(i, system))
		}
	}
	if len(r.Setup.RuleSets) > 1 {
		tables = append(tables, r.ablationTable())
	}
	return tables
}

func (r *Run) byVariant() ([]Variant, map[Variant][]Result) {
	return groupByVariant(r.Results(), func(result Result) Variant { return result.Variant })
}

func (r *Run) estimatorTable(name, title string) Table {
	t := Table{
		Name: name, Title: title, Head: []string{"estimator", "sub-plans", "q-error 50%", "90%", "95%", "99%", "max", "ms each", "build ms", "size"},
		Caption: "The q-errors are of all connected sub-plans with a join. The last two columns are of the statistics or the model.",
	}
	for i, statistics := range r.Setup.Statistics {
		var ms, asked Number
		for _, q := range r.Queries {
			if i < len(q.EstimatorMS) {
				ms, asked = ms+Number(q.EstimatorMS[i]), asked+Number(len(q.SubPlans))
			}
		}
		sample, size := r.QErrors(statistics.Estimator, func(joins int) bool { return joins > 0 }), None().String()
		if statistics.Bytes.Known() {
			size = humanize.Bytes(uint64(min(max(0, statistics.Bytes), 1e18)))
		}
		e := sample.Quantiles()
		numbers := slice.Map([]Number{e.Median, e.P90, e.P95, e.P99, e.Max, ms / asked, statistics.BuildMS}, Number.String)
		t.Rows = append(t.Rows, slices.Concat([]string{statistics.Estimator, strconv.Itoa(len(sample))}, numbers, []string{size}))
	}
	return t
}

// SlowdownGroups are those of Leis et al., "How Good Are Query Optimizers, Really?".
var SlowdownGroups = []string{"under 0.9", "0.9 to 1.1", "1.1 to 2", "2 to 10", "10 to 100", "over 100"}

// PercentagesOfSlowdowns returns how much of a sample is in each of the [SlowdownGroups].
func (s Sample) PercentagesOfSlowdowns() []float64 {
	percentages := make([]float64, len(SlowdownGroups))
	for _, slowdown := range s {
		group, _ := slices.BinarySearch([]float64{0.9, 1.1, 2, 10, 100}, slowdown)
		percentages[group] += 100 / float64(len(s))
	}
	return percentages
}

// ownPlanningNote explains the times on another system.
func ownPlanningNote(system string) string {
	if system == Rellab {
		return ""
	}
	return fmt.Sprintf(" Execution includes the planning that %s does, and so for %[1]s / %s its search for a join order.", system, OwnPlan)
}

// slowdownTable is for the system at a position of [Result.Timings].
func (r *Run) slowdownTable(position int, system string) Table {
	t := Table{
		Name: "slowdown-" + system, Title: "Slowdown on " + system, Head: slices.Concat([]string{"variant"}, SlowdownGroups),
		Caption: "The percentage of the queries in each range of slowdown, which is a plan's time over that of the plan from true counts. " +
			"A plan that timed out counts with its timeout, and one that failed is left out." + ownPlanningNote(system),
	}
	variants, results := r.byVariant()
	for _, v := range variants {
		sample := SampleOf(results[v], func(result Result) Number { return result.Timings()[position].Slowdown })
		if v.Estimator != "true" && len(sample) > 0 {
			t.Rows = append(t.Rows, append([]string{v.Label()}, slice.Map(sample.PercentagesOfSlowdowns(), func(p float64) string { return fmt.Sprintf("%.1f", p) })...))
		}
	}
	return t
}

// endToEndTable is that of Han et al., "Cardinality Estimation in DBMS", for the system at a position of [Result.Timings].
func (r *Run) endToEndTable(position int, system string) Table {
	const second = 1000
	variants, results := r.byVariant()
	timing := func(result Result) Timing { return result.Timings()[position] }
	endToEnd := func(result Result) Number { return timing(result).PlanMS + timing(result).ExecMS }
	common := r.commonTo(endToEnd)
	variants = slices.DeleteFunc(variants, func(v Variant) bool { return len(SampleOf(results[v], endToEnd)) == 0 })
	t := Table{Name: "end-to-end-" + system, Title: "End-to-end time on " + system}
	t.Head = []string{"variant", "total s", "95% interval", "execution s", "planning s", "improvement", "timeouts", "failed", "other order"}
	if len(variants) == 0 {
		return t
	}
	isOwn := func(v Variant) bool { return v.Enumerator == OwnPlan && (v.Estimator == system || system == Rellab) }
	base := variants[max(0, slices.IndexFunc(variants, isOwn))]
	t.Caption = fmt.Sprintf("Totals over the %d queries that each variant has a time for. Planning includes the estimator's time. The improvement is over %s. "+
		"A plan that timed out counts with its timeout. The interval is a bootstrap over each plan's runs.", len(common[base]), base.Label()) + ownPlanningNote(system)
	if len(r.Setup.Systems) > 0 {
		t.Caption += " Another system's estimates take one EXPLAIN for each sub-plan, which is far more than it spends itself."
	}
	for _, v := range variants {
		total, planning := sum(common[v], endToEnd), sum(common[v], func(result Result) Number { return timing(result).PlanMS })
		interval := None().String()
		if low, high := IntervalOfTotal(slice.Map(common[v], func(result Result) []float64 { return timing(result).RunsMS })); low.Known() {
			interval = fmt.Sprintf("%v to %v", (planning+low)/second, (planning+high)/second)
		}
		count := func(test func(Timing) bool) string {
			chosen, _ := slice.Partition(slice.Map(results[v], timing), test)
			return strconv.Itoa(len(chosen))
		}
		t.Rows = append(t.Rows, []string{
			v.Label(), (total / second).String(), interval, ((total - planning) / second).String(), (planning / second).String(),
			fmt.Sprintf("%.1f%%", 100*float64(1-total/sum(common[base], endToEnd))),
			count(func(t Timing) bool { return t.Status == TimedOut }),
			count(func(t Timing) bool { return t.Status != TimedOut && t.Status != OK }),
			count(func(t Timing) bool { return t.OtherOrder }),
		})
	}
	return t
}

func sum(results []Result, measure func(Result) Number) (total Number) {
	for _, result := range results {
		total += measure(result)
	}
	return total
}

// ablationTable compares each variant with the same under the first rule set.
func (r *Run) ablationTable() Table {
	t := Table{
		Name: "ablation", Title: "Ablation", EndsInText: true, Head: []string{"variant", "other plans", "true cost", "time", "firings lost", "fired instead"},
		Caption: "Each variant against the same with the rule set " + r.Setup.RuleSets[0] + ". Cost and time are ratios of totals. " +
			"Firings are lost by the rules that fire no more. Where no plan changes, the rules in the last column have done their work.",
	}
	trueCost, execMS := r.totalOf(func(r Result) Number { return r.TrueCost }), r.totalOf(func(r Result) Number { return r.ExecMS })
	variants, results := r.byVariant()
	for i, v := range variants {
		base := v
		if base.Rules = r.Setup.RuleSets[0]; base == v {
			continue
		}
		changed := 0
		for _, q := range r.Queries {
			if q.Plans[i] != q.Plans[slices.Index(variants, base)] {
				changed++
			}
		}
		lost, instead := compareFirings(firingsOf(results[base]), firingsOf(results[v]))
		if instead == "" && lost > 0 && changed == 0 {
			instead = "none more often; these sufficed: " + strings.Join(slices.Sorted(maps.Keys(firingsOf(results[v]))), ", ")
		}
		instead = cmp.Or(instead, "nothing")
		t.Rows = append(t.Rows, []string{v.Label(), strconv.Itoa(changed), (trueCost[v] / trueCost[base]).String(), (execMS[v] / execMS[base]).String(), strconv.Itoa(lost), instead})
	}
	return t
}

func firingsOf(results []Result) map[string]int {
	total := make(map[string]int)
	for _, result := range results {
		for rule, count := range result.Fired {
			total[rule] += count
		}
	}
	return total
}

// compareFirings counts the firings of the rules that fire no more, and lists the rules that have gained the most.
func compareFirings(before, after map[string]int) (lost int, instead string) {
	const listed = 3
	for rule, count := range before {
		if after[rule] == 0 {
			lost += count
		}
	}
	gain := func(rule string) int { return after[rule] - before[rule] }
	rules := slices.DeleteFunc(slices.Collect(maps.Keys(after)), func(rule string) bool { return gain(rule) <= 0 })
	slices.SortFunc(rules, func(a, b string) int { return cmp.Or(gain(b)-gain(a), cmp.Compare(a, b)) })
	return lost, slice.Join(rules[:min(listed, len(rules))], ", ", func(rule string) string { return fmt.Sprintf("%s (+%d)", rule, gain(rule)) })
}
