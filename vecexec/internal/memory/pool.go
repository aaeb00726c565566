package memory

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync"
	"sync/atomic"

	"github.com/KimMachineGun/automemlimit/memlimit"
	"github.com/dustin/go-humanize"

	"github.com/rellab-db/rellab/vector"
)

// Pool is the memory that some queries share. It is safe for concurrent use.
type Pool struct {
	limit int64
	usage *Usage
}

// Usage is what the queries of a pool hold at present. The zero Usage is ready.
type Usage struct {
	// used is the sum of all accounts, and allocated the bytes allocated since garbage was last measured.
	used, allocated atomic.Int64
	// everAllocated is all that has been taken from allocated.
	everAllocated atomic.Int64
	// ceiling is half of what the process's resource limits left when the last query started, or 0 if there are none.
	ceiling atomic.Int64
}

// NewPool returns a pool with a limit in bytes, or with the default limit if that is 0. Pools with the same usage share their memory.
func NewPool(limit int64, usage *Usage) *Pool { return &Pool{limit, usage} }

// Error is the error of an operator whose state exceeds the limit and cannot be spilled.
type Error struct {
	Operator string
	Limit    int64
}

// Error names the operator and the limit.
func (e *Error) Error() string {
	return fmt.Sprintf("%s needs more memory than the memory_limit of %s allows, and cannot spill it", e.Operator, humanize.Bytes(uint64(e.Limit)))
}

// IsOutOfMemory reports whether an error comes from the memory limit, and not from the values of a row.
func IsOutOfMemory(err error) bool {
	_, ok := errors.AsType[*Error](err)
	return ok || errors.Is(err, vector.ErrBatchTooLong)
}

var defaultLimit = sync.OnceValue(func() int64 {
	least := uint64(math.MaxInt64)
	for _, provider := range []memlimit.Provider{memlimit.FromSystem, memlimit.FromCgroup} {
		if size, err := provider(); err == nil {
			least = min(least, size)
		}
	}
	return int64(least / 10 * 6)
})

// Quota returns the limit divided by parts, in bytes.
func (p *Pool) Quota(parts int64) int64 {
	limit := p.limit
	if limit <= 0 {
		limit = defaultLimit()
	}
	return max(min(limit, cmp.Or(p.usage.ceiling.Load(), limit))/parts, 1)
}

// IsRestricted reports whether a setting or the process's resource limits may make the limit lower than the default.
func (p *Pool) IsRestricted() bool { return p.limit > 0 || p.usage.ceiling.Load() > 0 }

// surelyFits is less than any default limit, so that small queries never have to ask the system how much memory it
// has.
const surelyFits = 1 << 20

// Exceeds reports whether bytes is more than the limit divided by parts.
func (p *Pool) Exceeds(bytes, parts int64) bool {
	return (bytes > surelyFits || p.IsRestricted()) && bytes > p.Quota(parts)
}

// ApplyProcessLimits lowers the limit to fit the process's resource limits (ulimit), and tells the garbage collector
// of them. Go cannot recover from an allocation that such a limit refuses.
func (p *Pool) ApplyProcessLimits() {
	room, limited := heapRoom()
	if !limited {
		p.usage.ceiling.Store(0)
		return
	}
	// A third is left for address space that is free but too fragmented to be used.
	debug.SetMemoryLimit(min(debug.SetMemoryLimit(-1), room/3*2))
	if runtimeBytes(allObjects)-p.usage.used.Load() > room/8 { // Tables, or an earlier query's garbage?
		runtime.GC()
	}
	others := max(0, runtimeBytes(liveObjects)-p.usage.used.Load())
	p.usage.ceiling.Store(max(room-others, MinimumReservation) / 2)
}

const (
	allObjects  = "/memory/classes/heap/objects:bytes"
	liveObjects = "/gc/heap/live:bytes"
	// scannedObjects are those with pointers, which a collection must read. Tables have none.
	scannedObjects = "/gc/scan/heap:bytes"
)

// runtimeBytes returns one of the Go runtime's measures of memory.
func runtimeBytes(name string) int64 {
	sample := []metrics.Sample{{Name: name}}
	metrics.Read(sample)
	return int64(sample[0].Value.Uint64())
}

// NoteAllocation records that some bytes were allocated, and runs the garbage collector once garbage exceeds half of
// the limit. Left alone, the collector waits until the heap has doubled, which beside large tables is far more than
// the limit. A collection must also free enough to be worth its time, which is long in a program that holds many
// pointers of its own, and adds up under a very low limit.
func (p *Pool) NoteAllocation(bytes int) {
	traffic := p.usage.allocated.Add(int64(bytes))
	if !p.Exceeds(traffic, 64) || !p.usage.allocated.CompareAndSwap(traffic, 0) {
		return
	} else if !p.Exceeds(p.usage.everAllocated.Add(traffic), 4) { // Any garbage is then the program's own.
		return
	}
	garbage := runtimeBytes(allObjects) - runtimeBytes(liveObjects)
	if p.Exceeds(garbage, 2) && garbage > max(runtimeBytes(scannedObjects)/2, MinimumReservation) {
		runtime.GC()
	}
}

// ProcessCeiling returns the most that the process's resource limits leave for queries, or 0 if it has none.
func (p *Pool) ProcessCeiling() int64 { return p.usage.ceiling.Load() }

// Exhausted returns the error of an operator that needs more than the limit.
func (p *Pool) Exhausted(operator string) error { return &Error{operator, p.Quota(1)} }
