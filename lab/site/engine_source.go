//go:build !release && !js

package site

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/rellab-db/rellab/internal/version"
	"github.com/rellab-db/rellab/lab/site/internal/build"
	"github.com/rellab-db/rellab/lab/web"
)

// engineFiles builds the engine from the source that the command was built from.
func engineFiles(ctx context.Context, messages io.Writer) (map[string][]byte, error) {
	if _, err := exec.LookPath("go"); err != nil {
		return nil, errors.New("this rellab has no engine for the browser in it, and finds no Go to build one; install Go, or use a released rellab")
	}
	source, err := findSource(ctx)
	if err != nil {
		return nil, err
	}
	_, _ = fmt.Fprintln(messages, "Building the engine for the browser, which takes a minute the first time.") // It is only a note.
	return build.Engine(ctx, source)
}

// findSource looks where this file was compiled, which is in a clone or in Go's cache of modules. After a build with -trimpath,
// or if that folder is gone, it looks at the module of the working folder, and then has Go fetch the command's own version.
func findSource(ctx context.Context) (string, error) {
	_, file, _, _ := runtime.Caller(0)
	if compiled := filepath.Join(file, "..", "..", ".."); filepath.IsAbs(compiled) && hasThisPage(compiled) {
		return compiled, nil
	}
	if used, err := build.Go(ctx, "", "list", "-m", "-f", "{{.Dir}}", build.Module); err == nil && hasThisPage(used) {
		return used, nil
	}
	err := errors.New("its source has changed or moved since it was built; build it again, or run it in its clone")
	if own := version.Module(); strings.HasPrefix(own, "v") && !strings.HasSuffix(own, "+dirty") {
		printed, failure := build.Go(ctx, os.TempDir(), "mod", "download", "-json", build.Module+"@"+own)
		var fetched struct{ Dir string }
		if failure == nil && json.Unmarshal([]byte(printed), &fetched) == nil && hasThisPage(fetched.Dir) {
			return fetched.Dir, nil
		}
		err = fmt.Errorf("%w; nor could Go fetch the version %s", err, own)
	}
	return "", fmt.Errorf("rellab cannot build the engine for the browser: %w", err)
}

// hasThisPage reports whether a folder has the source of the page that is in this command, so that an engine from there suits it.
func hasThisPage(source string) bool {
	theirs, err := os.ReadFile(filepath.Join(source, "lab", "web", "assets", "lab.js"))
	return err == nil && bytes.Equal(theirs, web.Assets()["lab.js"])
}
