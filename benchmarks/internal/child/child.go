// Package child talks to another program, line by line, through its standard input and output.
package child

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"sync"
	"time"
)

// Process is a running program. It belongs to one goroutine.
type Process struct {
	input  io.WriteCloser
	output *bufio.Scanner
	// hasUnread is set if more than blanks had arrived behind the last line that was read.
	hasUnread bool
	// kill ends the program and all that it has started, and unblocks any read or write.
	kill func()
	// ended is closed once the program has ended, and status then says how.
	ended  chan struct{}
	status error
}

const longestLine = 64 << 20

// Start starts a command. If that has no Stderr, its errors are lines of its output.
func Start(command *exec.Cmd) (*Process, error) {
	reader, writer, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer func() { _ = writer.Close() }() // The program has its own copy.
	command.Stdout, command.SysProcAttr, command.WaitDelay = writer, ownGroup(), time.Second
	if command.Stderr == nil {
		command.Stderr = writer
	}
	p := &Process{output: bufio.NewScanner(reader), ended: make(chan struct{})}
	p.output.Buffer(nil, longestLine)
	p.output.Split(func(data []byte, atEnd bool) (advance int, line []byte, err error) {
		advance, line, err = bufio.ScanLines(data, atEnd)
		p.hasUnread = len(bytes.TrimSpace(data[advance:])) > 0
		return advance, line, err
	})
	if p.input, err = command.StdinPipe(); err == nil {
		err = command.Start()
	}
	if err != nil {
		return nil, errors.Join(err, reader.Close())
	}
	p.kill = sync.OnceFunc(func() {
		killGroup(command.Process)
		_, _ = p.input.Close(), reader.Close() // Nothing more is wanted of either.
	})
	go func() {
		p.status = command.Wait()
		close(p.ended)
	}()
	return p, nil
}

// Exchange writes a line, and passes the lines of the reply to read until that returns false. If ctx ends first, the
// program is killed, since its next line would be taken for the reply to another request.
func (p *Process) Exchange(ctx context.Context, request string, read func(line string) (wantsMore bool)) error {
	defer context.AfterFunc(ctx, p.kill)()
	_, _ = io.WriteString(p.input, request+"\n") // If the program has ended, reading tells how.
	for p.output.Scan() {
		if !read(p.output.Text()) {
			return nil
		}
	}
	p.Stop(ctx)
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case p.output.Err() != nil:
		return fmt.Errorf("its output cannot be read: %w", p.output.Err())
	case p.status != nil:
		return fmt.Errorf("it ended without an answer (%w)", p.status)
	}
	return errors.New("it ended without an answer")
}

// HasUnread reports whether the program is known to have printed more than the last reply.
func (p *Process) HasUnread() bool { return p.hasUnread }

// Stop closes the program's input, gives it a moment to end, and kills what is left of it.
func (p *Process) Stop(ctx context.Context) {
	const patience = 2 * time.Second
	_ = p.input.Close() // It may be closed already.
	select {
	case <-p.ended:
	case <-ctx.Done():
	case <-time.After(patience):
	}
	p.kill()
	<-p.ended
}
