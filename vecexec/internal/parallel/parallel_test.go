package parallel

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
)

func TestEachRangeRunsOnceAndAWorkerRunsOneAtATime(t *testing.T) {
	team := Team{t.Context(), 4}
	visits, busy := make([]int, 1003), make([]atomic.Bool, team.Threads)
	err := team.Ranges(len(visits), 10, func(worker, from, to int) error {
		if busy[worker].Swap(true) {
			return errors.New("two threads have the same index")
		}
		defer busy[worker].Store(false)
		for i := from; i < to; i++ {
			visits[i]++
		}
		return nil
	})
	if err != nil || slices.Min(visits) != 1 || slices.Max(visits) != 1 {
		t.Errorf("got %v, and from %d to %d visits", err, slices.Min(visits), slices.Max(visits))
	}
}

func TestTheLowestTaskGivesTheErrorEvenIfItFailsLast(t *testing.T) {
	laterFailed, first := make(chan struct{}), errors.New("first")
	err := Team{t.Context(), 2}.For(2, func(_, task int) error {
		if task == 1 {
			defer close(laterFailed)
			return errors.New("second")
		}
		<-laterFailed
		return first
	})
	if !errors.Is(err, first) {
		t.Errorf("got %v", err)
	}
}

func TestAPanicIsAnErrorAndNoTaskStartsAfterIt(t *testing.T) {
	started := 0
	err := Team{t.Context(), 1}.For(10, func(_, task int) error {
		started++
		if task == 2 {
			panic("broken function")
		}
		return nil
	})
	if err == nil || !strings.Contains(err.Error(), "broken function") || started != 3 {
		t.Errorf("got %v after %d tasks", err, started)
	}
}

func TestNoTaskStartsOnceTheQueryIsCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	err := Team{ctx, 3}.For(10, func(int, int) error { return errors.New("a task ran") })
	if !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}
