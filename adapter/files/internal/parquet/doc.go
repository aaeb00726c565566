// Package parquet reads and writes Parquet files.
//
// Each row group is a part of a scan. A scan skips the row groups and pages that statistics, Bloom filters or page
// indexes show to be outside its ranges. Of the others it decodes only the pages that its caller loads, and it keeps
// the dictionaries of text columns.
//
// The Thrift structures of the footer and the page headers come from parquet-go. Pages are decoded and
// encoded here, straight from and to vectors.
package parquet
