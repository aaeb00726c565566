// Package hashing has the hash functions that values, plans and hash tables share. Each gives the same result in every process.
package hashing

import "github.com/zeebo/xxh3"

// Text returns a hash of text that is the same in every process.
func Text(text string) uint64 { return xxh3.HashString(text) }

// Mix adds a word to a hash.
func Mix(hash, word uint64) uint64 {
	hash = (hash*0x9e3779b97f4a7c15 + word + 1) * 0xd6e8feb86659fd93
	return hash ^ hash>>32
}
