// Package simd has the innermost loops of the executor and of file readers, which Go's compiler
// does not vectorize. Each is written in Go; on amd64 with AVX2, assembly does all whole
// groups of rows, and the Go loop does the rest.
//
// A mask has one bit for each row: bit i%64 of word i/64.
package simd
