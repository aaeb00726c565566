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

// get returns the result for an address, whichever of its plans and operators is shown, and however.
func (l *latest[T]) get(ctx context.Context, at address, compute func() (T, error)) (T, error) {
	at.Step, at.Pinned, at.Node, at.Sets, at.Opened = 0, 0, 0, false, false
	if kept := l.kept.Load(); kept != nil && reflect.DeepEqual(kept.to, at) {
		return kept.value, nil
	}
	value, err := compute()
	if err == nil && ctx.Err() == nil {
		l.kept.Store(&answer[T]{at, value})
	}
	return value, err
}
