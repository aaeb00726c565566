// Package ipc reads and writes Arrow's own format, in its file form (also known as Feather 2) and its
// stream form. A file is scanned in parallel, a run of record batches a part; a stream is one part.
package ipc
