package smalldb

import (
	"github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/internal/civil"
	"github.com/rellab-db/rellab/internal/logical"
	"github.com/rellab-db/rellab/vector"
)

// suggestWindow gives columns the times at the edges of a window.
func suggestWindow(domains []*domain, w algebra.TimeWindowSpec) {
	if w.Kind == algebra.Session {
		suggestTimes(domains, 0, w.Size)
		return
	}
	origin := plainTime()
	end := w.FirstEnd(origin)
	suggestTimes(domains, end-origin, w.StartOf(end)-origin)
}

// suggestIntervals gives columns times that are as far apart as the intervals among some constants.
// Whole days are left to a domain's steps.
func suggestIntervals(domains []*domain, constants []vector.Value) {
	for _, constant := range constants {
		if micros, ok := logical.Micros(constant); ok && micros%civil.MicrosPerDay != 0 {
			suggestTimes(domains, 0, micros)
		}
	}
}

// suggestTimes gives the columns of timestamps the times at some distances from a plain one, and those beside them.
func suggestTimes(domains []*domain, distances ...int64) {
	for _, d := range domains {
		t := d.valueType()
		for i := 0; i < len(distances) && t.IsTimestamp(); i++ {
			for _, beside := range [...]int64{0, -algebra.Millisecond, algebra.Millisecond} {
				d.add(vector.IntValue(t, plainTime()+distances[i]+beside))
			}
		}
	}
}

// plainTime returns a time that every column of timestamps is tried with.
func plainTime() int64 {
	value, _ := plainValue(vector.Timestamp, 0)
	return value.Int()
}
