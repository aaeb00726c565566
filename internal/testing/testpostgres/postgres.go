//go:build unix

// Package testpostgres starts a PostgreSQL of its own for a test, on loopback.
package testpostgres

import (
	"context"
	"errors"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/rellab-db/rellab/internal/pgserver"
)

// Password is that of the user rellab.
const Password = "s3cr3t-Pa55"

// Program returns the path of one of PostgreSQL's programs, or an error if it is not installed beside the server.
func Program(name string) (string, error) {
	folder, err := pgserver.Programs()
	if err != nil {
		return "", err
	}
	return exec.LookPath(filepath.Join(folder, name))
}

// URL starts a server that lasts as long as the test, or skips the test if PostgreSQL is not installed.
func URL(t *testing.T) string {
	t.Helper()
	url, stop, err := Start(t.Context())
	if errors.Is(err, pgserver.ErrMissing) {
		t.Skip(err)
	} else if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(stop)
	return url
}

// Start starts a server, and returns its URL. Its texts are in an English order, not that of their bytes.
func Start(ctx context.Context) (url string, stop func(), err error) {
	return pgserver.Start(ctx, pgserver.Options{
		Password: Password, Locale: []string{"--locale", "C.UTF-8", "--locale-provider", "icu", "--icu-locale", "en-US"},
		Settings: []string{"jit=off", "work_mem=64MB"},
	})
}
