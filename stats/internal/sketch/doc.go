// Package sketch estimates joins on skewed integer keys. A [Sketch] has the exact frequencies of some values of a key.
// [Sketch.Weigh] turns it into the [Counts] that are left after filters, and [Counts.Join] joins two of those value by value.
package sketch
