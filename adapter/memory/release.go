package memory

import (
	"runtime/debug"
	"sync"
	"time"

	"github.com/rellab-db/rellab/vector"
)

// releaseLater gives back to the system the memory that loading some columns has left behind, if they are large. Go's
// collector would keep as much again as the tables take. It waits a moment, since the next table can use that memory.
func releaseLater(columns []*vector.Builder) {
	const large, moment = 64 << 20, 300 * time.Millisecond
	bytes := 0
	for _, column := range columns {
		bytes += column.Bytes()
	}
	if bytes >= large {
		release().Reset(moment)
	}
}

var release = sync.OnceValue(func() *time.Timer { return time.AfterFunc(time.Hour, debug.FreeOSMemory) })
