package slice

// Sized returns buffer with length n, or a larger one in its place. The content is unspecified.
func Sized[T any](buffer []T, n int) []T {
	if cap(buffer) < n {
		return make([]T, n, max(n, 2*cap(buffer)))
	}
	return buffer[:n]
}

// Grown returns values with length n, keeping its content and adding zeros.
// It must never have been longer.
func Grown[T any](values []T, n int) []T {
	if n <= cap(values) {
		return values[:n]
	}
	grown := make([]T, n, max(n, 2*cap(values)))
	copy(grown, values)
	return grown
}
