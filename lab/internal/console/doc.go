// Package console interprets what is typed into the shell or a notebook: SQL, algebra,
// and commands such as !tables and !steps.
package console
