package results

import (
	"math"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"
)

// Comparison is what changed from one run to another.
type Comparison struct {
	// Differences are those of the setups, which may explain the others.
	Differences []string
	Variants    []VariantChange
	// Changes has the results with another plan, status, rows or p-error, or with a time that differs beyond noise.
	Changes []Change
	// OnlyBefore and OnlyAfter count the results that the other run lacks.
	OnlyBefore, OnlyAfter int
}

// VariantChange compares a variant over the queries that both runs have.
type VariantChange struct {
	Variant
	Queries, NewPlans int
	Exec, Plan        Ratio
	// PError and QErrorMax have the quantiles before and after.
	PError, QErrorMax [2]Quantiles
}

// Ratio is the geometric mean of times after over times before, with its 99% confidence interval.
type Ratio struct {
	Mean, Low, High Number
}

// Change is one result before and after.
type Change struct {
	Before, After Result
	// BeyondNoise is set if the execution times differ by more than noise.
	BeyondNoise bool
}

// Two runs differ by more than the repeats within one do, so a difference must be large as well as significant.
const (
	significance = 0.01
	// minOverallRatio is for a workload, and minRatio and minMS are for one query.
	minOverallRatio = 1.15
	minRatio        = 1.5
	minMS           = 2
)

// BeyondNoise reports whether the whole interval is at least 15% away from no change.
func (r Ratio) BeyondNoise() bool { return r.Low > minOverallRatio || r.High < 1/minOverallRatio }

// NewPlan reports whether the plan has another shape.
func (c Change) NewPlan() bool { return c.Before.Shape != c.After.Shape }

// OtherRows reports whether both plans ran, and gave different rows.
func (c Change) OtherRows() bool {
	return c.Before.Rows.Known() && c.After.Rows.Known() && (c.Before.Rows != c.After.Rows || c.Before.Checksum != c.After.Checksum)
}

// Compare pairs the results of two runs by query and variant. Two runs of one variant each are paired by query alone.
func Compare(beforeSetup, afterSetup Setup, before, after []Result) Comparison {
	c := Comparison{Differences: differences(beforeSetup, afterSetup)}
	variantOf := func(r Result) Variant { return r.Variant }
	old, _ := groupByVariant(before, variantOf)
	if current, _ := groupByVariant(after, variantOf); len(old) == 1 && len(current) == 1 && old[0] != current[0] {
		variantOf = func(Result) Variant { return current[0] }
		c.Differences = append(c.Differences, "variant: "+old[0].Label()+" → "+current[0].Label())
	}
	type key struct {
		query   string
		variant Variant
	}
	earlier := make(map[key]Result)
	for _, r := range before {
		earlier[key{r.Query, variantOf(r)}] = r
	}
	var pairs []Change
	for _, r := range after {
		if match, ok := earlier[key{r.Query, variantOf(r)}]; ok {
			pairs = append(pairs, Change{Before: match, After: r})
		}
	}
	c.OnlyBefore, c.OnlyAfter = len(before)-len(pairs), len(after)-len(pairs)
	for _, p := range pairs {
		p.BeyondNoise = timesDiffer(p.Before, p.After, significance/float64(len(pairs)))
		if p.BeyondNoise || p.NewPlan() || p.OtherRows() || p.Before.Status != p.After.Status || p.Before.PError.String() != p.After.PError.String() {
			c.Changes = append(c.Changes, p)
		}
	}
	variants, byVariant := groupByVariant(pairs, func(p Change) Variant { return p.After.Variant })
	for _, v := range variants {
		c.Variants = append(c.Variants, compareVariant(v, byVariant[v]))
	}
	return c
}

func differences(before, after Setup) (found []string) {
	for _, field := range [][3]string{
		{"version", before.Version, after.Version},
		{"data", before.Fingerprint, after.Fingerprint},
		{"processor", before.Hardware.CPU, after.Hardware.CPU},
		{"threads", Number(before.Threads).Exact(), Number(after.Threads).Exact()},
		{"seed", Number(before.Seed).Exact(), Number(after.Seed).Exact()},
		{"aggregates", before.Aggregates, after.Aggregates},
	} {
		if field[1] != field[2] {
			found = append(found, field[0]+": "+field[1]+" → "+field[2])
		}
	}
	return found
}

func compareVariant(v Variant, pairs []Change) VariantChange {
	both := func(measure func(Result) Number) [2]Quantiles {
		return [2]Quantiles{
			SampleOf(pairs, func(p Change) Number { return measure(p.Before) }).Quantiles(),
			SampleOf(pairs, func(p Change) Number { return measure(p.After) }).Quantiles(),
		}
	}
	change := VariantChange{
		Variant: v, Queries: len(pairs),
		Exec: ratioOf(pairs, func(r Result) Number { return r.ExecMS }), Plan: ratioOf(pairs, func(r Result) Number { return r.PlanMS }),
		PError: both(func(r Result) Number { return r.PError }), QErrorMax: both(func(r Result) Number { return r.QErrorMax }),
	}
	for _, p := range pairs {
		if p.NewPlan() {
			change.NewPlans++
		}
	}
	return change
}

func ratioOf(pairs []Change, time func(Result) Number) Ratio {
	logs := SampleOf(pairs, func(p Change) Number { return Number(math.Log(float64(time(p.After) / time(p.Before)))) })
	if len(logs) < 2 {
		return Ratio{Number(math.Exp(float64(logs.Quantile(0.5)))), None(), None()}
	}
	mean, deviation := stat.MeanStdDev(logs, nil)
	n := float64(len(logs))
	margin := distuv.StudentsT{Sigma: 1, Nu: n - 1}.Quantile(1-significance/2) * stat.StdErr(deviation, n)
	return Ratio{Number(math.Exp(mean)), Number(math.Exp(mean - margin)), Number(math.Exp(mean + margin))}
}

// timesDiffer is Student's t-test on the logarithms of the times, with the variance of the repeats. A difference that is tenfold needs none.
func timesDiffer(before, after Result, level float64) bool {
	const plain = 10
	a, b := float64(before.ExecMS), float64(after.ExecMS)
	ratio := max(a/b, b/a)
	if !(ratio >= minRatio && math.Abs(a-b) >= minMS) {
		return false
	}
	if len(before.RunsMS) < 2 || len(after.RunsMS) < 2 {
		return ratio >= plain
	}
	var squares, freedom, weight float64
	for _, runs := range [][]float64{before.RunsMS, after.RunsMS} {
		variance := stat.Variance(SampleOf(runs, func(ms float64) Number { return Number(math.Log(ms)) }), nil)
		n := float64(len(runs))
		squares, freedom, weight = squares+variance*(n-1), freedom+n-1, weight+1/n
	}
	t := math.Log(ratio) / math.Sqrt(squares/freedom*weight)
	return ratio >= plain || math.IsInf(t, 1) || t > 0 && 2*distuv.StudentsT{Sigma: 1, Nu: freedom}.Survival(t) < level
}
