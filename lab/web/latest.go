package web

import (
	"context"
	"reflect"
	"sync/atomic"
)

// latest keeps the last result of work that can take seconds, and is asked for again at every click.
type latest[T any] struct{ kept atomic.Pointer[answer[T]] }

type answer[T any] struct {
	to    address
	value T
}

// get returns the result for an address, whatever its step and operator.
func (l *latest[T]) get(ctx context.Context, at address, compute func() (T, error)) (T, error) {
	at.Step, at.Node = 0, 0
	if kept := l.kept.Load(); kept != nil && reflect.DeepEqual(kept.to, at) {
		return kept.value, nil
	}
	value, err := compute()
	if err == nil && ctx.Err() == nil {
		l.kept.Store(&answer[T]{at, value})
	}
	return value, err
}
