package frame_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/function/aggregate"
	"github.com/rellab-db/rellab/internal/eval"
	"github.com/rellab-db/rellab/vecexec/internal/exectest"
	"github.com/rellab-db/rellab/vecexec/internal/frame"
	"github.com/rellab-db/rellab/vecexec/internal/parallel"
	"github.com/rellab-db/rellab/vector"
)

// sortedRow is a row in window order. group counts the groups of peers, across partitions.
type sortedRow struct{ partition, group, value int64 }

// inFrame reports by the definition whether row j is in the frame of row i, which reaches from start to end.
func inFrame(rows []sortedRow, f algebra.Frame, start, end int64, i, j int) bool {
	distance, arePeers := int64(j-i), rows[i].group == rows[j].group
	if f.Unit == algebra.Groups {
		distance = rows[j].group - rows[i].group
	}
	excluded := f.Exclude == algebra.OwnRow && i == j || f.Exclude == algebra.OwnGroup && arePeers || f.Exclude == algebra.Ties && arePeers && i != j
	return rows[i].partition == rows[j].partition && start <= distance && distance <= end && !excluded
}

func boundAt(distance int64) algebra.FrameBound {
	switch {
	case distance == math.MinInt64:
		return algebra.FrameBound{Kind: algebra.UnboundedPreceding}
	case distance == math.MaxInt64:
		return algebra.FrameBound{Kind: algebra.UnboundedFollowing}
	case distance < 0:
		return algebra.FrameBound{Kind: algebra.Preceding, Offset: exectest.Literal(-distance)}
	case distance > 0:
		return algebra.FrameBound{Kind: algebra.Following, Offset: exectest.Literal(distance)}
	}
	return algebra.FrameBound{Kind: algebra.CurrentRow}
}

// compute returns count(value), max(value) and count(DISTINCT value) over a frame.
func compute(t *testing.T, rows []sortedRow, f algebra.Frame) ([]exectest.Row, error) {
	t.Helper()
	ids := new(algebra.IDs)
	key, value := ids.New("", "key", vector.BigInt), ids.New("", "value", vector.BigInt)
	keys, values, starts := vector.New(vector.BigInt, len(rows)), vector.New(vector.BigInt, len(rows)), make([]bool, len(rows))
	for i, row := range rows {
		keys.Ints()[i], values.Ints()[i], starts[i] = row.group, row.value, i == 0 || row.partition != rows[i-1].partition
	}
	spec := algebra.WindowSpec{Order: []algebra.SortKey{{Col: key}}}
	for _, call := range []algebra.AggregateCall{{Fn: aggregate.Count(vector.BigInt)}, {Fn: aggregate.Max(vector.BigInt)}, {Fn: aggregate.Count(vector.BigInt), Distinct: true}} {
		call.Args = []algebra.Expr{value}
		spec.Calls = append(spec.Calls, algebra.WindowCall{AggregateCall: call, Frame: f})
	}
	newBatch := func() *eval.Batch {
		batch := eval.NewBatch(nil)
		batch.Add(key, keys)
		batch.Add(value, values)
		batch.Range(0, len(rows))
		return batch
	}
	results, err := frame.Compute(parallel.Team{Context: t.Context(), Threads: 3}, spec, newBatch, starts, func(int) error { return nil })
	if err != nil {
		return nil, err
	}
	return exectest.RowsOf(&vector.Chunk{Len: len(rows), Columns: results}), nil
}

func TestAggregatesAgreeWithTheDefinitionOfAFrame(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	rows := []sortedRow{{}}
	for range 120 {
		last, newPartition := rows[len(rows)-1], random.IntN(40) == 0
		rows = append(rows, sortedRow{last.partition + vector.Bit(newPartition), last.group + vector.Bit(newPartition || random.IntN(3) == 0), random.Int64N(12)})
	}
	for _, reach := range [][2]int64{{math.MinInt64, 0}, {0, math.MaxInt64}, {math.MinInt64, math.MaxInt64}, {-3, 2}, {0, 0}, {-9, -2}, {4, 30}} {
		for _, unit := range []algebra.FrameUnit{algebra.Rows, algebra.Groups} {
			for exclude := algebra.NoOthers; exclude <= algebra.Ties; exclude++ {
				f := algebra.Frame{Unit: unit, Start: boundAt(reach[0]), End: boundAt(reach[1]), Exclude: exclude}
				got, err := compute(t, rows, f)
				if err != nil {
					t.Fatal(err)
				}
				for i := range rows {
					var values []int64
					for j, row := range rows {
						if inFrame(rows, f, reach[0], reach[1], i, j) {
							values = append(values, row.value)
						}
					}
					want := exectest.Row{0, exectest.Null, 0}
					if len(values) > 0 {
						slices.Sort(values)
						want = exectest.Row{int64(len(values)), slices.Max(values)}
						want[2] = int64(len(slices.Compact(values)))
					}
					if got[i] != want {
						t.Fatalf("frame %v, unit %v, exclusion %v: row %d has %v, want %v", reach, unit, exclude, i, got[i], want)
					}
				}
			}
		}
	}
}

func TestAnOffsetMustNotBeNegativeOrNull(t *testing.T) {
	for _, offset := range []algebra.Expr{exectest.Literal(-1), algebra.Null(vector.BigInt)} {
		f := algebra.Frame{Unit: algebra.Rows, Start: algebra.FrameBound{Kind: algebra.Preceding, Offset: offset}, End: boundAt(0)}
		if _, err := compute(t, make([]sortedRow, 3), f); err == nil || !strings.Contains(err.Error(), "offset") {
			t.Errorf("the offset %v gave %v", offset, err)
		}
	}
}
