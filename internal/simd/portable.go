//go:build !amd64 || purego

package simd

func maskRangeFast[T Signed]([]uint64, []T, T, T) int { return 0 }

func maskCompareFast[T Signed]([]uint64, []T, []T, bool, uint64) int { return 0 }

func maskMembersFast[T Signed]([]uint64, []T, []uint32, int64, uint64) int { return 0 }

func maskRowsFast([]int32, []uint64) ([]int32, bool) { return nil, false }

func widenFast[T Signed]([]int64, []T) int { return 0 }

func arithmeticFast(Operation, []int64, []int64, []int64) int { return 0 }

func extremesFast(_ []int64, low, high int64) (int, int64, int64) { return 0, low, high }

func extremes32Fast(_ []int32, low, high int64) (int, int64, int64) { return 0, low, high }

func narrowFast(_ []int32, _ []int64, low, high int64) (int, int64, int64) { return 0, low, high }

func unpackFast[T Signed]([]T, []byte, uint, []T) int { return 0 }

func skipToPair([]byte, string) (int, bool) { return 0, false }

// HasSnappy reports whether [Snappy] has assembly on this processor.
func HasSnappy() bool { return false }

type snappyIndex struct{}

func (*snappyIndex) decode(_, _ []byte, written, read int) (int, int) { return written, read }
