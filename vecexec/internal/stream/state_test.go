package stream

import (
	"cmp"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/vecexec/internal/exectest"
	"github.com/rellab-db/rellab/vector"
)

func TestTheQueueReleasesRowsBeforeABoundInOrderOfTimeAndArrival(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	var queue timeQueue
	var times []int64
	var waiting []int32
	for bound := int64(0); bound < 500; bound += 10 {
		for range 30 {
			row := int32(len(times))
			times, waiting = append(times, bound+random.Int64N(40)), append(waiting, row)
			queue.push(timedRow{time: times[row], row: row})
		}
		slices.SortStableFunc(waiting, func(a, b int32) int { return cmp.Compare(times[a], times[b]) })
		due := slices.IndexFunc(waiting, func(row int32) bool { return times[row] >= bound })
		if got := queue.popBefore(bound); !slices.Equal(got, waiting[:due]) {
			t.Fatalf("before %d: got %v, want %v", bound, got, waiting[:due])
		}
		waiting = waiting[due:]
	}
}

func TestCompactionKeepsTheRowsThatAreReferredTo(t *testing.T) {
	rows := newBacklog([]*algebra.Column{new(algebra.IDs).New("", "x", vector.BigInt)})
	rows.rows.AppendChunk(&vector.Chunk{Len: 5, Columns: []*vector.Vector{vector.Wrap(vector.BigInt, vector.Ints, []int64{10, 11, 12, 13, 14})}})
	references := []int32{4, 1, 4}
	rows.compact(func(visit func(*int32)) {
		for i := range references {
			visit(&references[i])
		}
	})
	if got := exectest.RowsOf(rows.take(references).Chunk); rows.all().Len != 2 || !slices.Equal(got, []exectest.Row{{14}, {11}, {14}}) {
		t.Errorf("%d rows are left, and the references lead to %v", rows.all().Len, got)
	}
}

func TestARowMergesTheSessionsThatItConnects(t *testing.T) {
	s := &sessionState{open: make(map[string][]*session), gap: 10}
	for row, time := range []int64{0, 20, 50, 10} {
		if !s.assign([]byte("key"), int32(row), time, time-1) {
			t.Fatalf("the row at %d was late", time)
		}
	}
	var got [][3]int64
	for _, open := range s.open["key"] {
		got = append(got, [3]int64{open.start, open.end, int64(len(open.rows))})
	}
	if want := [][3]int64{{0, 30, 3}, {50, 60, 1}}; !slices.Equal(got, want) {
		t.Errorf("the sessions' starts, ends and sizes are %v, want %v", got, want)
	}
	const closed = 48
	if s.assign([]byte("key"), 4, 35, closed) {
		t.Error("a row whose session has closed was not late")
	}
	if !s.assign([]byte("other"), 5, 45, closed) {
		t.Error("a row whose session is still open was late")
	}
}
