//go:build !js

package web

import (
	"embed"
	"strings"
)

//go:embed assets
var assets embed.FS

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
