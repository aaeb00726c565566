//go:build !js

package web

import (
	"embed"
	"fmt"
	"strings"
)

//go:embed assets
var assets embed.FS

// Assets returns the files of the page, by name.
func Assets() map[string][]byte {
	files := map[string][]byte{}
	entries, _ := assets.ReadDir("assets") // They are embedded, so reading cannot fail.
	for _, entry := range entries {
		files[entry.Name()], _ = assets.ReadFile("assets/" + entry.Name())
	}
	return files
}

// SiteFiles says where a static site has its parts. The paths are relative to its page.
type SiteFiles struct{ Assets, Engine, Course, ServiceWorker string }

// SitePage returns the index.html of a static site. A plain host sends no headers for it, so it has its policy within.
func SitePage(files SiteFiles) []byte {
	const nonce, charset = "rellab", `<meta charset="utf-8">`
	head := fmt.Sprintf(`%s
<meta http-equiv="Content-Security-Policy" content="%s">
<meta name="site" data-engine="%s" data-course="%s" data-worker="%s/worker.js" data-offline="%s">`,
		charset, policy("'self' 'wasm-unsafe-eval'; worker-src 'self' blob:", nonce), files.Engine, files.Course, files.Assets, files.ServiceWorker)
	const note = `<body>
<p id="unserved">The lab is loading. It needs JavaScript, and must come from a web server, not from a file.</p>`
	return []byte(strings.NewReplacer(charset, head, `"assets/`, `"`+files.Assets+"/", "<body>", note).Replace(pageWith(nonce)))
}

// pageWith returns the page, with the nonce of the style sheet that the editor writes.
func pageWith(nonce string) string {
	page, _ := assets.ReadFile("assets/index.html") // It is embedded.
	return strings.ReplaceAll(string(page), "{{.}}", nonce)
}

// policy returns the page's Content Security Policy, which lets it reach no other host. The browser writes style attributes as it edits.
func policy(scripts, nonce string) string {
	return "default-src 'none'; script-src " + scripts + "; connect-src 'self'; font-src 'self'; img-src 'self' data:; " +
		"style-src 'self' 'nonce-" + nonce + "'; style-src-attr 'unsafe-inline'; base-uri 'none'; form-action 'none'"
}
