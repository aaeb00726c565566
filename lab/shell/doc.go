// Package shell is `rellab shell` for a program's own DB: it reads SQL, algebra and commands such as !steps
// from a terminal or a pipe, and prints their results.
package shell
