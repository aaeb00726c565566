package memory_test

import (
	"runtime"
	"testing"
	"time"

	"github.com/rellab-db/rellab/adapter/memory"
	at "github.com/rellab-db/rellab/internal/testing/adaptertest"
	"github.com/rellab-db/rellab/vector"
)

func TestALargeLoadGivesItsGarbageBack(t *testing.T) {
	const rows = 9 << 20
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	column := vector.Wrap(vector.Double, vector.Floats, make([]float64, rows))
	table, err := memory.FromChunks("large", []vector.Field{{Name: "x", Type: vector.Double}}, &vector.Chunk{Len: rows, Columns: []*vector.Vector{column}})
	at.Must(t, err)
	for deadline := time.Now().Add(time.Minute); after.NumForcedGC <= before.NumForcedGC || after.HeapReleased < before.HeapReleased+4*rows; runtime.ReadMemStats(&after) {
		if time.Now().After(deadline) {
			t.Fatalf("%d bytes were given back before the load, and %d after it", before.HeapReleased, after.HeapReleased)
		}
		time.Sleep(20 * time.Millisecond)
	}
	runtime.KeepAlive(table)
}
