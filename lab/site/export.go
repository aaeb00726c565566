//go:build !js

package site

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"slices"

	"github.com/dustin/go-humanize"

	"github.com/rellab-db/rellab/lab/site/internal/build"
	"github.com/rellab-db/rellab/lab/web"
)

// Export writes a site with the course into a folder, and tells messages what it has put in. It replaces only files
// that an earlier export has written there. While it tries the course as a browser will, it changes the process's working folder.
func (c Course) Export(ctx context.Context, folder string, messages io.Writer) error {
	target, err := openFolder(folder)
	if err != nil {
		return err
	}
	archive, carried, err := c.pack(ctx)
	if err != nil {
		return err
	}
	engine, err := engineFiles(ctx, messages)
	if err != nil {
		return err
	}
	files := assemble(engine, archive)
	if err := target.replace(files); err != nil {
		return err
	}
	size := 0
	for _, content := range files {
		size += len(content)
	}
	report := fmt.Sprintf("Wrote a site of %s to %s.\n", humanize.Bytes(uint64(size)), folder)
	if len(carried) > 0 {
		report += "Anyone who can open it can read:\n"
	}
	for _, name := range carried {
		report += "  " + name + "\n"
	}
	if c.Exercises != "" {
		report += "A static site cannot keep solutions secret. Use it for practice, and other questions for marks.\n"
	}
	_, err = io.WriteString(messages, report)
	return err
}

// The files whose names stay the same. Each other name has a digest of the content, so no cache can mix two exports.
const (
	indexFile         = "index.html"
	serviceWorkerFile = "rellab-offline.js"
)

// assemble returns the files of a site by their paths.
func assemble(engine map[string][]byte, archive []byte) map[string][]byte {
	assets := web.Assets()
	serviceWorker := assets["offline.js"]
	assets["worker.js"] = slices.Concat(engine[build.Support], []byte("\n"), assets["worker.js"])
	assets["licenses.txt"] = slices.Concat(assets["licenses.txt"], engine[build.Licenses])
	delete(assets, "offline.js")
	delete(assets, indexFile)
	var page [][]byte
	for _, name := range slices.Sorted(maps.Keys(assets)) {
		page = append(page, assets[name])
	}
	names := web.SiteFiles{
		Assets: "page-" + digest(page...), Engine: "engine-" + digest(engine[build.Program]) + ".wasm.gz",
		Course: "course-" + digest(archive) + ".zip", ServiceWorker: serviceWorkerFile,
	}
	files := map[string][]byte{names.Engine: engine[build.Program], names.Course: archive}
	for name, content := range assets {
		files[names.Assets+"/"+name] = content
	}
	list, _ := json.Marshal(slices.Sorted(maps.Keys(files))) // Any texts have a form in JSON.
	files[indexFile] = web.SitePage(names)
	files[serviceWorkerFile] = fmt.Appendf(nil, "const siteFiles = %s;\n%s", list, serviceWorker)
	return files
}

func digest(contents ...[]byte) string {
	sum := sha256.Sum256(slices.Concat(contents...))
	return fmt.Sprintf("%x", sum[:8])
}
