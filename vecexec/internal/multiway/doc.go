// Package multiway runs a worst-case optimal join, which [joinmethod.Multiway] describes.
//
// The values of each variable are numbered (codes.go), and each input is sorted into a trie of those numbers (trie.go).
// A worker then binds one variable after another, by intersecting the children that its inputs have at that point
// (search.go), and pushes the rows under each complete binding (output.go).
package multiway
