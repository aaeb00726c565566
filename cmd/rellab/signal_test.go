//go:build unix

package main

import (
	"os"
	"os/exec"
	"os/signal"
	"syscall"
	"testing"
	"time"
)

// The test starts itself as the command, which then writes partitions from an input that never ends.
func TestASignalLeavesNothingBehind(t *testing.T) {
	const asCommand = "RELLAB_TEST_AS_COMMAND"
	if os.Getenv(asCommand) != "" {
		os.Args = []string{"rellab", "query", "CREATE TABLE t (k INT, n INT) WITH ('path' = '-'); COPY t TO 'out' (partition_by (k))"}
		main()
	}
	program, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	for _, sent := range []os.Signal{syscall.SIGHUP, syscall.SIGINT, syscall.SIGQUIT, syscall.SIGTERM} {
		if sent == syscall.SIGHUP && signal.Ignored(sent) {
			continue // The tests run under nohup.
		}
		command := exec.CommandContext(t.Context(), program, "-test.run="+t.Name())
		command.Dir, command.Env, command.Stderr = t.TempDir(), append(os.Environ(), asCommand+"=1"), t.Output()
		if _, err := command.StdinPipe(); err != nil {
			t.Fatal(err)
		}
		if err := command.Start(); err != nil {
			t.Fatal(err)
		}
		var left []os.DirEntry
		for start := time.Now(); len(left) == 0; left, _ = os.ReadDir(command.Dir) {
			time.Sleep(10 * time.Millisecond)
			if time.Since(start) > 20*time.Second {
				t.Fatal("the command has not begun to write")
			}
		}
		if err := command.Process.Signal(sent); err != nil {
			t.Fatal(err)
		}
		err := command.Wait()
		left, _ = os.ReadDir(command.Dir)
		if len(left) > 0 || command.ProcessState.ExitCode() != exitError {
			t.Errorf("%s: the command ends with %v, and leaves %v", sent, err, left)
		}
	}
}
