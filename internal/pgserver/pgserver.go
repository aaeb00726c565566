// Package pgserver starts a private PostgreSQL on loopback, for benchmarks and tests.
package pgserver

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// ErrMissing says that PostgreSQL is not installed.
var ErrMissing = errors.New("no PostgreSQL was found; RELLAB_POSTGRES may name the folder of its programs")

// Programs returns the folder of PostgreSQL's programs.
func Programs() (string, error) {
	if folder := os.Getenv("RELLAB_POSTGRES"); folder != "" {
		return folder, nil
	}
	if path, err := exec.LookPath("initdb"); err == nil {
		// The path may be a link from a folder that lacks the other programs.
		path, err = filepath.EvalSymlinks(path)
		return filepath.Dir(path), err
	}
	if found, _ := filepath.Glob("/usr/lib/postgresql/*/bin/initdb"); len(found) > 0 {
		return filepath.Dir(found[len(found)-1]), nil
	}
	return "", ErrMissing
}

// Options say how a server is set up.
type Options struct {
	// Password is that of the user rellab. It must need no escaping in a URL.
	Password string
	// Locale has the arguments of initdb that choose one.
	Locale []string
	// Settings have the form name=value.
	Settings []string
}

// Start starts a server, and returns its URL. stop ends it and deletes its files.
func Start(ctx context.Context, options Options) (url string, stop func(), err error) {
	programs, err := Programs()
	if err != nil {
		return "", nil, err
	}
	folder, err := os.MkdirTemp("", "rellab-postgres")
	if err != nil {
		return "", nil, err
	}
	data, passwordFile := filepath.Join(folder, "data"), filepath.Join(folder, "password")
	err = os.WriteFile(passwordFile, []byte(options.Password), 0o600)
	user, userErr := userFor(folder, passwordFile)
	run := func(ctx context.Context, program string, args ...string) error {
		command := exec.CommandContext(ctx, filepath.Join(programs, program), append([]string{"-D", data}, args...)...) //nolint:gosec // The user names the folder.
		command.Dir, command.SysProcAttr = folder, user
		if output, err := command.CombinedOutput(); err != nil {
			return fmt.Errorf("%s: %w\n%s", program, err, output)
		}
		return nil
	}
	lasting := context.WithoutCancel(ctx)
	stop = func() {
		_ = run(lasting, "pg_ctl", "stop", "-m", "immediate") // It may not have started.
		_ = os.RemoveAll(folder)
	}
	port, portErr := FreePort()
	if err = errors.Join(err, userErr, portErr); err == nil {
		err = run(ctx, "initdb", append([]string{"-U", "rellab", "-A", "scram-sha-256", "--pwfile", passwordFile, "--no-sync", "-E", "UTF8"}, options.Locale...)...)
	}
	if err == nil {
		settings := slices.Concat([]string{"fsync=off", "timezone=UTC", "unix_socket_directories="}, options.Settings)
		// A start that was cut short would leave a server behind that stop does not yet see.
		err = run(lasting, "pg_ctl", "start", "-w", "-l", filepath.Join(folder, "log"), "-o", fmt.Sprintf("-p %d -h 127.0.0.1 -c %s", port, strings.Join(settings, " -c ")))
	}
	if err != nil {
		stop()
		return "", nil, err
	}
	return fmt.Sprintf("postgres://rellab:%s@127.0.0.1:%d/postgres?sslmode=disable", options.Password, port), stop, nil
}

// FreePort returns a port on loopback that nothing listens on.
func FreePort() (int, error) {
	listener, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	if err != nil {
		return 0, err
	}
	return listener.Addr().(*net.TCPAddr).Port, listener.Close()
}
