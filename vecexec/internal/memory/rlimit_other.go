//go:build !linux

package memory

// heapRoom reports no resource limits: only Linux tells how much of them is taken.
func heapRoom() (room int64, limited bool) { return 0, false }
