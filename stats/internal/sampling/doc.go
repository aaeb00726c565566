// Package sampling picks the rows of a table's sample. [Draw] picks them, and its [Design] says how many rows of the
// table each one represents.
package sampling
