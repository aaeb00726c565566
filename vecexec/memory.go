package vecexec

import "github.com/rellab-db/rellab/vecexec/internal/memory"

// Memory limits what the queries that share it hold: hash tables, sorted rows and the like,
// but not tables. It is safe for concurrent use. The zero Memory has the default limit.
//
// Operators count their state, and spill to temporary files once the total exceeds a quarter
// of the limit. The rest is room to grow and merge that state, and for garbage.
type Memory struct {
	// Limit is in bytes. Zero stands for 60% of what the machine or its cgroup allows.
	// Whatever it is, queries get no more than half of what the process's resource limits leave.
	Limit int64

	usage memory.Usage
}

// MemoryError is the error of an operator whose state exceeds the limit and cannot be spilled.
// Its field Operator names the operator, as in "a sort", and Limit is the limit in bytes.
type MemoryError = memory.Error

func (m *Memory) pool() *memory.Pool { return memory.NewPool(m.Limit, &m.usage) }
