// Package present shows rows, derivations and verdicts: for the command, the shell and notebooks alike.
package present
