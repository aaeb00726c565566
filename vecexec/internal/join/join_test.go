package join_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/function"
	"github.com/rellab-db/rellab/vecexec/internal/exectest"
	"github.com/rellab-db/rellab/vecexec/internal/join"
	"github.com/rellab-db/rellab/vecexec/internal/pipeline"
)

const null = exectest.Null

// side returns rows of a key, which repeats and is sometimes NULL, and a number.
func side(n int, keys int64) []exectest.Row {
	return exectest.Generate(n, func(i int64) exectest.Row {
		if i%13 == 0 {
			return exectest.Row{null, i}
		}
		return exectest.Row{i * 31 % keys, i}
	})
}

// nestedLoops joins by the definition.
func nestedLoops(kind algebra.JoinKind, left, right []exectest.Row, matches func(l, r exectest.Row) bool) (rows []exectest.Row) {
	rightMatched := make([]bool, len(right))
	for _, l := range left {
		matched := false
		for i, r := range right {
			if l[0] != null && r[0] != null && matches(l, r) {
				matched, rightMatched[i] = true, true
				if kind.OutputsRight() {
					rows = append(rows, exectest.Row{l[0], l[1], r[0], r[1]})
				}
			}
		}
		switch {
		case kind == algebra.SemiJoin && matched, kind == algebra.AntiJoin && !matched:
			rows = append(rows, l)
		case (kind == algebra.LeftJoin || kind == algebra.FullJoin) && !matched:
			rows = append(rows, exectest.Row{l[0], l[1], null, null})
		}
	}
	for i, r := range right {
		if (kind == algebra.RightJoin || kind == algebra.FullJoin) && !rightMatched[i] {
			rows = append(rows, exectest.Row{null, null, r[0], r[1]})
		}
	}
	return rows
}

func executor(h *exectest.Harness, inputs pipeline.Runner) *join.Executor {
	return &join.Executor{Runtime: h.Runtime, Spills: h.Spills, Inputs: inputs, LargestTable: 1000}
}

func TestEachKindAgreesWithNestedLoops(t *testing.T) {
	left, right := side(700, 450), side(500, 600)
	for name, c := range map[string]struct {
		on      func(l, r []*algebra.Column) algebra.Conjuncts
		matches func(l, r exectest.Row) bool
	}{
		"equality and residual": {
			func(l, r []*algebra.Column) algebra.Conjuncts {
				return algebra.Conjuncts{algebra.Compare(function.OpEq, l[0], r[0]), algebra.Compare(function.OpLt, l[1], r[1])}
			},
			func(l, r exectest.Row) bool { return l[0] == r[0] && l[1] < r[1] },
		},
		"range": {
			func(l, r []*algebra.Column) algebra.Conjuncts {
				return algebra.Conjuncts{algebra.Compare(function.OpGe, l[0], r[0]), algebra.Compare(function.OpLe, l[0], r[0])}
			},
			func(l, r exectest.Row) bool { return l[0] == r[0] },
		},
	} {
		for kind := algebra.InnerJoin; kind <= algebra.AntiJoin; kind++ {
			want := nestedLoops(kind, left, right, c.matches)
			for _, build := range []algebra.Side{algebra.Left, algebra.Right} {
				for _, limit := range []int64{0, 60_000} {
					t.Run(fmt.Sprint(name, ", ", kind, ", build side ", build, ", limit ", limit), func(t *testing.T) {
						h := exectest.New(t, limit)
						leftTable, l := h.Table(2, left)
						rightTable, r := h.Table(2, right)
						j := algebra.NewJoin(algebra.JoinSpec{Kind: kind, On: c.on(l, r), Build: build}, leftTable, rightTable)
						h.Want(j.Props().Output, want, func(d pipeline.Demand, out pipeline.Output) error { return executor(h, h).Run(j, d, out) })
						if h.Spilled() != (limit > 0) {
							t.Errorf("Spilled is %t", h.Spilled())
						}
					})
				}
			}
		}
	}
}

// spy records the demand of each run of an input.
type spy struct {
	*exectest.Harness
	demands map[algebra.Rel][]pipeline.Demand
}

func (s spy) Run(r algebra.Rel, d pipeline.Demand, out pipeline.Output) error {
	s.demands[r] = append(s.demands[r], d)
	return s.Harness.Run(r, d, out)
}

func TestOnlyAProbeSideThatIsNotPreservedGetsARuntimeFilter(t *testing.T) {
	for kind, want := range map[algebra.JoinKind]int{algebra.InnerJoin: 1, algebra.SemiJoin: 1, algebra.RightJoin: 1, algebra.LeftJoin: 0, algebra.AntiJoin: 0} {
		h := exectest.New(t, 0)
		probe, l := h.Table(2, side(100, 50))
		build, r := h.Table(2, side(10, 5))
		j := algebra.NewJoin(algebra.JoinSpec{Kind: kind, On: algebra.Conjuncts{algebra.Compare(function.OpEq, l[0], r[0])}}, probe, build)
		inputs := spy{h, make(map[algebra.Rel][]pipeline.Demand)}
		if _, err := h.Collect(l, func(d pipeline.Demand, out pipeline.Output) error { return executor(h, inputs).Run(j, d, out) }); err != nil {
			t.Fatal(err)
		}
		if got := len(inputs.demands[probe][0].Filters); got != want {
			t.Errorf("the probe side of a %v join got %d runtime filters, want %d", kind, got, want)
		}
	}
}

func TestASingleJoinRefusesASecondMatch(t *testing.T) {
	for _, build := range []algebra.Side{algebra.Left, algebra.Right} {
		h := exectest.New(t, 0)
		left, l := h.Table(1, []exectest.Row{{1}, {2}})
		right, r := h.Table(1, []exectest.Row{{2}, {2}})
		j := algebra.NewJoin(algebra.JoinSpec{Kind: algebra.SingleJoin, On: algebra.Conjuncts{algebra.Compare(function.OpEq, l[0], r[0])}, Build: build}, left, right)
		_, err := h.Collect(l, func(d pipeline.Demand, out pipeline.Output) error { return executor(h, h).Run(j, d, out) })
		if err == nil || !strings.Contains(err.Error(), "more than one row") {
			t.Errorf("with the build side %v: %v", build, err)
		}
	}
}
