//go:build release && !js

package site

import (
	"context"
	"embed"
	"io"

	"github.com/rellab-db/rellab/lab/site/internal/build"
)

// prebuilt is written by internal/prebuild, and is not committed.
//
//go:embed prebuilt/engine.wasm.gz prebuilt/wasm_exec.js prebuilt/engine-licenses.txt
var prebuilt embed.FS

// engineFiles returns the engine that a released command has in it.
func engineFiles(context.Context, io.Writer) (_ map[string][]byte, err error) {
	files := map[string][]byte{}
	for _, name := range []string{build.Program, build.Support, build.Licenses} {
		if files[name], err = prebuilt.ReadFile("prebuilt/" + name); err != nil {
			return nil, err
		}
	}
	return files, nil
}
