package memory

import (
	"fmt"
	"math"
	"os"
	"syscall"
)

// heapRoom returns how large Go's heap can grow under the process's limits on its address space and on its data
// (ulimit -v and -d), if it has either. Go reserves over a gigabyte of addresses for other ends when it starts.
func heapRoom() (room int64, limited bool) {
	addresses, data := resourceLimit(syscall.RLIMIT_AS), resourceLimit(syscall.RLIMIT_DATA)
	if min(addresses, data) == math.MaxInt64 {
		return 0, false
	}
	var mappedPages, dataPages, other int64
	statm, _ := os.ReadFile("/proc/self/statm") // Without it, nothing is known to be taken.
	_, _ = fmt.Sscan(string(statm), &mappedPages, &other, &other, &other, &other, &dataPages)
	heap, page := runtimeBytes("/memory/classes/total:bytes"), int64(os.Getpagesize())
	return min(addresses-max(0, mappedPages*page-heap), data-max(0, dataPages*page-heap)), true
}

func resourceLimit(resource int) int64 {
	var limit syscall.Rlimit
	if err := syscall.Getrlimit(resource, &limit); err != nil {
		return math.MaxInt64
	}
	return int64(min(limit.Cur, math.MaxInt64))
}
