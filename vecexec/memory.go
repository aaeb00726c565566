package vecexec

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

// Memory limits what the queries that share it hold: hash tables, sorted rows and the like,
// but not tables. It is safe for concurrent use. The zero Memory has the default limit.
//
// Operators count their state, and spill to temporary files once all of it passes a quarter
// of the limit. The rest is room to grow and merge that state, and for garbage.
type Memory struct {
	// Limit is in bytes. Zero stands for 60% of what the machine or its cgroup allows.
	// Whatever it is, queries get no more than half of what the process's resource limits leave.
	Limit int64

	used, traffic atomic.Int64
	// ceiling is that half, as it was when the last query started, or 0 if there are no such limits.
	ceiling atomic.Int64
}

// MemoryError is the error of an operator whose state passes the limit and cannot be spilled.
type MemoryError struct {
	Operator string
	Limit    int64
}

func (e *MemoryError) Error() string {
	return fmt.Sprintf("%s needs more memory than the memory_limit of %s allows, and cannot spill it", e.Operator, humanize.Bytes(uint64(e.Limit)))
}

// isOutOfMemory reports whether an error is of the limit, and so no fault of a row.
func isOutOfMemory(err error) bool {
	_, ok := errors.AsType[*MemoryError](err)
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

// share returns the limit divided by parts.
func (m *Memory) share(parts int64) int64 {
	limit := m.Limit
	if limit <= 0 {
		limit = defaultLimit()
	}
	return max(min(limit, cmp.Or(m.ceiling.Load(), limit))/parts, 1)
}

// isTight reports whether a setting or the process's resource limits may make the limit lower than the default.
func (m *Memory) isTight() bool { return m.Limit > 0 || m.ceiling.Load() > 0 }

// surelyFits is less than any default limit. Small queries thus never ask the system for that.
const surelyFits = 1 << 20

func (m *Memory) passes(bytes, parts int64) bool {
	return (bytes > surelyFits || m.isTight()) && bytes > m.share(parts)
}

// heedProcessLimits sets the ceiling. Go cannot recover from an allocation that a resource limit refuses, and
// its collector does not know of such limits, so it is told to keep the heap below them.
func (m *Memory) heedProcessLimits() {
	room, limited := heapRoom()
	if !limited {
		m.ceiling.Store(0)
		return
	}
	// The rest is for addresses that are free but too scattered to be used.
	debug.SetMemoryLimit(min(debug.SetMemoryLimit(-1), room/3*2))
	if runtimeBytes(allObjects)-m.used.Load() > room/8 { // Tables, or an earlier query's garbage?
		runtime.GC()
	}
	others := max(0, runtimeBytes(liveObjects)-m.used.Load())
	m.ceiling.Store(max(room-others, workingRoom) / 2)
}

const (
	allObjects  = "/memory/classes/heap/objects:bytes"
	liveObjects = "/gc/heap/live:bytes"
)

// runtimeBytes returns one of the Go runtime's measures of memory.
func runtimeBytes(name string) int64 {
	sample := []metrics.Sample{{Name: name}}
	metrics.Read(sample)
	return int64(sample[0].Value.Uint64())
}

// churn notes that some bytes were allocated. Go's collector waits until the heap has doubled,
// which beside large tables is far more than the limit, so it is called when garbage passes half of that.
func (m *Memory) churn(bytes int) {
	if traffic := m.traffic.Add(int64(bytes)); !m.passes(traffic, 64) || !m.traffic.CompareAndSwap(traffic, 0) {
		return
	}
	if m.passes(runtimeBytes(allObjects)-runtimeBytes(liveObjects), 2) {
		runtime.GC()
	}
}

// account is one operator's part of the memory.
type account struct {
	*Memory
	operator string
	held     atomic.Int64
}

func (e *executor) newAccount(operator string) *account {
	return &account{Memory: e.memory, operator: operator}
}

// add counts more bytes, and reports whether the operator should spill. A small one need not for the sake of others.
func (a *account) add(bytes int) (crowded bool) {
	a.churn(max(bytes, 0))
	held, used := a.held.Add(int64(bytes)), a.used.Add(int64(bytes))
	return a.passes(used, 4) && a.passes(held, 32)
}

// workingRoom is what an operator may always hold. Each thread takes a batch at a time, however low the limit is.
const workingRoom = 8 << 20

// require is add for state that cannot be spilled.
func (a *account) require(bytes int) error {
	if a.add(bytes) && a.passes(a.used.Load(), 1) && a.held.Load() > workingRoom {
		return &MemoryError{a.operator, a.share(1)}
	}
	return nil
}

func (a *account) release() { a.used.Add(-a.held.Swap(0)) }
