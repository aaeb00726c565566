// Package joins has the rules that turn a join into a simpler kind of join.
package joins
