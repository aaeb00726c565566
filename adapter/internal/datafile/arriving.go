package datafile

import (
	"context"
	"io"
	"sync"
)

// Arriving reads ahead of its reader, by a bounded amount. Read returns all that has arrived, waits
// only if nothing has, and stops waiting when the context ends, as a read of a pipe would not.
type Arriving struct {
	mutex   sync.Mutex
	changed sync.Cond
	buffer  []byte
	err     error
	stop    func() bool
}

// NewArriving starts to read what open returns. The caller must Close it. A read of in that is
// then under way may go on until it returns, and what it has read is lost.
func NewArriving(ctx context.Context, open func() (io.Reader, error)) *Arriving {
	a := new(Arriving)
	a.changed.L = &a.mutex
	a.stop = context.AfterFunc(ctx, func() { a.add(nil, ctx.Err()) })
	go func() {
		in, err := open()
		block := make([]byte, 64<<10)
		for n := 0; a.add(block[:n], err); {
			n, err = in.Read(block)
		}
	}()
	return a
}

// add reports whether more is wanted, once there is room for it.
func (a *Arriving) add(text []byte, err error) bool {
	const ahead = 256 << 10
	a.mutex.Lock()
	defer a.mutex.Unlock()
	if a.err == nil {
		a.buffer, a.err = append(a.buffer, text...), err
	}
	a.changed.Broadcast()
	for len(a.buffer) >= ahead && a.err == nil {
		a.changed.Wait()
	}
	return a.err == nil
}

// Read implements [io.Reader].
func (a *Arriving) Read(into []byte) (int, error) {
	a.mutex.Lock()
	defer a.mutex.Unlock()
	for len(a.buffer) == 0 && a.err == nil {
		a.changed.Wait()
	}
	if len(a.buffer) == 0 {
		return 0, a.err
	}
	n := copy(into, a.buffer)
	a.buffer = a.buffer[:copy(a.buffer, a.buffer[n:])]
	a.changed.Broadcast()
	return n, nil
}

// Close stops the reading ahead.
func (a *Arriving) Close() {
	a.stop()
	a.add(nil, io.ErrClosedPipe)
}
