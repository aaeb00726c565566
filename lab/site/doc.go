// Package site writes the lab as a static site, whose engine runs in the browser. docs/site.md is its manual.
//
// The site is the page of package web, the engine as WebAssembly, and an archive with the files of a [Course].
// The engine opens those files just as the command does, in a file system that the page's worker keeps in memory.
package site
