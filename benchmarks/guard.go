package benchmarks

import (
	"context"
	"errors"
	"fmt"
	"time"
)

// guarded runs work for a limited time. A panic, which may be one of a user's estimator, becomes an error.
func guarded(ctx context.Context, timeout time.Duration, work func(context.Context) error) (err error) {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	defer func() {
		caught := recover()
		if failure, ok := caught.(aborted); ok {
			err = failure.error
		} else if caught != nil {
			err = fmt.Errorf("panic: %v", caught)
		} else if errors.Is(err, context.DeadlineExceeded) {
			err = timeoutError(timeout)
		}
	}()
	return work(ctx)
}

// abort ends the work that [guarded] runs. It is for estimators, costs and enumerators, which cannot return an error.
func abort(err error) { panic(aborted{err}) }

type aborted struct{ error }

func orAbort[T any](value T, err error) T {
	if err != nil {
		abort(err)
	}
	return value
}

type timeoutError time.Duration

func (e timeoutError) Error() string { return fmt.Sprintf("it took over %v", time.Duration(e)) }
func (e timeoutError) Unwrap() error { return context.DeadlineExceeded }
