// Package spill keeps rows in temporary files when they do not fit in memory.
//
// An operator collects its input in a [Buffer], a spillable row buffer. If the rows fit, [Buffer.Rows] has them.
// Otherwise they are [Blocks] in a file, which the operator partitions by hash ([Buffer.Repartition]) or cuts into
// runs ([Blocks.Cut]), and loads a part at a time ([Buffer.WithLoaded]). A query has one [Manager], which makes its
// buffers and derives the sizes of blocks and partitions from the memory limit.
package spill
