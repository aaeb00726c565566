package rellab_test

import (
	"runtime"
	"testing"

	"github.com/rellab-db/rellab"
)

// Each collection reads all of a program's pointers, so a small limit must not cause one for every megabyte.
func TestASmallLimitSeldomCollectsALargeHeap(t *testing.T) {
	pointers := make([]*int, 16<<20)
	db := check(rellab.Open())
	check(db.Exec(ctx, "SET memory_limit = '1MB'"))
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	groups := check(rellab.Collect[int](ctx, db, db.SQL("SELECT count(*) FROM (SELECT DISTINCT n * 7919 FROM generate_series(1, 500000) s(n)) d")))
	runtime.ReadMemStats(&after)
	runtime.KeepAlive(pointers)
	const leastFreed = 32 << 20
	if forced, allocated := uint64(after.NumForcedGC-before.NumForcedGC), after.TotalAlloc-before.TotalAlloc; groups[0] != 500_000 || forced > 2+allocated/leastFreed {
		t.Errorf("%d groups, with %d collections for %d bytes", groups[0], forced, allocated)
	}
}
