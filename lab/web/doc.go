// Package web is the page of rellab lab, and the server behind it. docs/web.md is its manual.
//
// A [Lab] answers the page's requests: over HTTP, or in the browser for package site. Each dropped file has a DB
// of its own, and queries see those combined with the lab's.
//
// The server has no sessions. Each request holds a query and the rules applied to it
// so far, from which the plan follows, so a link can hold all that the page shows.
//
// The page's source is in _ui. What esbuild makes of it is in assets, and is embedded.
package web
