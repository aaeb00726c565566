// Package datafile is what the file formats share: noticing that a file has changed, naming it in
// errors, and surviving a decoder that panics on corrupt bytes.
package datafile
